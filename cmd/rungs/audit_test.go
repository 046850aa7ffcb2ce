package main

import (
	"bytes"
	"database/sql"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rungs/rungs/internal/state"
	"github.com/rungs/rungs/ladder"
)

// An auditedStore has three signed records, and files with its keys and a checkpoint.
type auditedStore struct{ path, address, keys, checkpoint string }

func newAuditedStore(t *testing.T) auditedStore {
	path := filepath.Join(t.TempDir(), "a #1.db")
	policy, parsing := ladder.Parse([]byte(capPolicy))
	engine, starting := state.Start(t.Context(), policy, state.Config{Store: "sqlite:" + path, Sign: true})
	if err := errors.Join(parsing, starting); err != nil {
		t.Fatal(err)
	}
	defer engine.Store.Close()
	for amount := range 3 {
		if _, err := engine.Decide(t.Context(), ladder.Action{Name: "pay", Principal: ladder.Principal{ID: "<me>"}, Args: map[string]any{"amount": amount}}); err != nil {
			t.Fatal(err)
		}
	}
	checkpoint, err := engine.Checkpoint(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	keys := rungs(t, "", "jwks", path+".signing-key").stdout
	return auditedStore{path, "sqlite:" + path, write(t, "keys.json", keys), write(t, "kept.json", "\ufeff"+jsonText(checkpoint)+"\r\n")}
}

func (s auditedStore) execute(t *testing.T, statement string) {
	db, err := sql.Open("sqlite", s.path)
	if err == nil {
		_, err = db.ExecContext(t.Context(), statement)
	}
	if err := errors.Join(err, db.Close()); err != nil {
		t.Fatal(err)
	}
}

func TestAuditOfAStore(t *testing.T) {
	s := newAuditedStore(t)
	audit := func(args ...string) result {
		return rungs(t, "", append([]string{"audit", "-store", s.address}, args...)...)
	}
	before, _ := os.ReadFile(s.path)
	audit("-jwks", s.keys).expect(exitOK, "till: intact, with 3 records", "No kept checkpoint")
	audit("-jwks", s.keys, "-checkpoint", s.checkpoint).expect(exitOK, "covers 3 of its 3 entries")
	audit("-hash-only").expect(exitOK, "No signature was checked")
	if after, err := os.ReadFile(s.path); err != nil || !bytes.Equal(before, after) {
		t.Errorf("the audit changed the file, or: %v", err)
	}

	other := newAuditedStore(t)
	audit().expect(exitTrouble, "-jwks")
	audit("-jwks", s.keys, "-namespace", "tlil").expect(exitTrouble, `no namespace "tlil"`)
	audit("-jwks", s.keys, "-checkpoint", other.checkpoint).expect(exitTrouble, "cannot be trusted")
	audit("-jwks", s.keys, "-checkpoint", s.keys).expect(exitTrouble, "is not a checkpoint")
	audit("-jwks", s.keys, "-checkpoint", write(t, "empty", "")).expect(exitTrouble, "is not a checkpoint")
	audit("-jwks", other.keys).expect(exitFound, "the key set has no key")
	rungs(t, "", "audit", "-hash-only", "-store", s.address+".absent").expect(exitTrouble, "no such file")

	s.execute(t, "DELETE FROM rungs_journal WHERE position = 1")
	audit("-jwks", s.keys).expect(exitFound, "till: entry 1 (after cns-", "was removed")
	s.execute(t, "DELETE FROM rungs_journal; DELETE FROM rungs_leaves")
	audit("-jwks", s.keys).expect(exitFound, "entry 0 was removed, since the journal's own checkpoint")
	s.execute(t, "DELETE FROM rungs_items")
	audit("-jwks", s.keys).expect(exitTrouble, "no journal")
	audit("-jwks", s.keys, "-checkpoint", s.checkpoint).expect(exitFound, "the end was cut off: entry 0")
}

func TestAuditOfAnExport(t *testing.T) {
	s, file := newAuditedStore(t), filepath.Join(t.TempDir(), "journal.jsonl")
	rungs(t, "", "journal", "-store", s.address, "-export", file, "-n", "2").expect(exitTrouble, "the whole journal")
	rungs(t, "", "journal", "-store", s.address, "-export", file).expect(exitOK, "Entries: 3")
	rungs(t, "", "journal", "-store", s.address, "-export", file).expect(exitTrouble, "exists")
	text, _ := os.ReadFile(file)
	lines := slices.Collect(strings.Lines(string(text)))
	audit := func(lines ...string) result {
		return rungs(t, "", "audit", "-jwks", s.keys, "-checkpoint", s.checkpoint, write(t, "copy", strings.Join(lines, "")))
	}
	audit(lines...).expect(exitOK, "intact, with 3 records")
	audit("\ufeff", strings.NewReplacer("\n", "\r\n\r\n", "<", `\u003c`, `,"`, `, "`).Replace(string(text))).expect(exitOK)
	audit(lines[0], lines[1], lines[3]).expect(exitFound, "entry 1", "was removed")
	audit(lines[0], lines[2], lines[1], lines[3]).expect(exitFound, "entry 0", "reordered")
	audit(lines[:3]...).expect(exitFound, "entry 2", "was removed")
	audit(lines[0], lines[1], lines[2][:100]).expect(exitFound, "entry 1", "cut short")
	audit(append(lines, lines[3])...).expect(exitFound, "was added")
	audit(lines[1:]...).expect(exitTrouble, "does not start with")
}

func TestACopyWithNewKeysIsRefusedUntilItIsRekeyed(t *testing.T) {
	s := newAuditedStore(t)
	if err := os.Remove(s.path + ".digest-key"); err != nil {
		t.Fatal(err)
	}
	on := func(args ...string) result {
		return rungs(t, "", append(args, "-store", s.address, "-policy", write(t, "p.yaml", capPolicy))...)
	}
	on("answer", "rev-1", "approve").expect(exitTrouble, "the digest key is not the one", "rungs rekey")
	on("rekey").expect(exitTrouble, "-reason")
	on("rekey", "-by", "ops", "-reason", "The key was lost.").expect(exitOK)
	on("answer", "rev-1", "approve").expect(exitTrouble).without("digest key")
	on("journal").expect(exitOK, "digest_key", "ops")
	rungs(t, "", "audit", "-store", s.address, "-jwks", s.keys).expect(exitOK, "3 records, 1 event")
}
