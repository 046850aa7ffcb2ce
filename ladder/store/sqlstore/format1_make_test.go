package sqlstore_test

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"flag"
	"os"
	"path/filepath"
	"strconv"
	"testing"
	"time"

	"github.com/rungs/rungs/ladder"
	"github.com/rungs/rungs/ladder/store"
	"github.com/rungs/rungs/record"
)

var replaceFormat1 = flag.Bool("replace-format1", false, "write testdata/format1 anew; never do so once format 1 is released")

func firstRefund() ladder.Action {
	a := inSession("refund", "amount", 60.25)
	a.ID = "call-1"
	return a
}

// TestMakeFormat1 leaves every kind of state live in a database. It writes to a
// temporary folder, unless it is given -replace-format1. The key is thrown away.
func TestMakeFormat1(t *testing.T) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	check(t, err)
	d := newSQLite(t)
	db := d.open(t)
	s := storeIn(t, db)
	engine, err := newEngine(string(fixture(t, "policy.yaml")), s, ladder.WithSigner(key))
	check(t, err)
	// SQLite indexes 128 entries at a time. These leave some of the engine's
	// in the indexes, and some not yet.
	for i := range 115 {
		check(t, s.Commit(t.Context(), "another", store.Commit{Entry: entry(strconv.Itoa(i))}))
	}
	makeState(t, engine)

	var journal []byte
	for _, sealed := range records(t, s, store.Query{}) {
		journal = append(append(journal, sealed...), '\n')
	}
	jwks, err := record.JWKS(key.Public())
	check(t, err)
	check(t, db.Close())
	file, err := os.ReadFile(d.Source)
	check(t, err)

	folder := t.TempDir()
	if *replaceFormat1 {
		folder = format1
	}
	for name, data := range map[string][]byte{"rungs.db": file, "records.jsonl": journal, "jwks.json": jwks} {
		check(t, os.WriteFile(filepath.Join(folder, name), data, 0o644))
	}
}

func makeState(t *testing.T, engine *ladder.Engine) {
	answer := func(held ladder.Decision, approve bool) {
		check(t, engine.Answer(t.Context(), held.Review, ladder.Answer{By: lead, Approve: approve, Reason: "Looked into it."}))
	}
	done := func(ran ladder.Decision, result any) {
		check(t, engine.Report(t.Context(), ladder.Report{Decision: ran.ID, Outcome: ladder.Done, Result: result}))
	}

	decide(t, engine, firstRefund(), ladder.Run)

	decide(t, engine, inSession("close_account", "id", "open"), ladder.Wait)
	answer(decide(t, engine, inSession("close_account", "id", "approved"), ladder.Wait), true)
	answer(decide(t, engine, inSession("close_account", "id", "denied"), ladder.Wait), false)

	decide(t, engine, inSession("write_note", "text", "hello"), ladder.Refuse)
	answer(decide(t, engine, inSession("write_note", "text", "hello"), ladder.Wait), true)

	_, err := engine.Override(t.Context(), ladder.Override{
		Rules: []string{"no-exports"}, Principal: "agent-7", For: time.Hour, By: "owner-1", Reason: "An audit.",
	})
	check(t, err)
	decide(t, engine, inSession("export", "table", "orders"), ladder.Run)

	done(decide(t, engine, inSession("get_ticket", "id", "T-1"), ladder.Run), map[string]any{"approved": true})
	decide(t, engine, inSession("deploy", "ticket", "T-1"), ladder.Refuse)

	decide(t, engine, task("print_label"), ladder.Refuse)
	done(decide(t, engine, task("find_customer"), ladder.Run), nil)
}
