package sqlstore_test

import (
	"bytes"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"database/sql"
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/rungs/rungs/internal/audit"
	"github.com/rungs/rungs/ladder"
	"github.com/rungs/rungs/ladder/store"
	"github.com/rungs/rungs/ladder/store/sqlstore"
	"github.com/rungs/rungs/record"
)

// A signedShop is an engine that signs, on a clock that moves a minute at each call.
type signedShop struct {
	*ladder.Engine
	store    *sqlstore.Store
	db       *sql.DB
	verifier *record.Verifier
	now      time.Time
}

func newKey(t testing.TB) (*ecdsa.PrivateKey, *record.Verifier) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	check(t, err)
	jwks, err := record.JWKS(key.Public())
	check(t, err)
	verifier, err := record.NewVerifier(jwks)
	check(t, err)
	return key, verifier
}

func newSignedShop(t testing.TB, d database) *signedShop {
	key, verifier := newKey(t)
	s := &signedShop{db: d.open(t), verifier: verifier, now: start}
	s.store = storeIn(t, s.db)
	s.Engine = engineIn(t, stateless, s.store, ladder.WithSigner(key), ladder.WithClock(ladder.ClockFunc(func() time.Time { return s.now })))
	return s
}

// write adds n entries, of which every fifth is an event.
func (s *signedShop) write(t testing.TB, n int) {
	var last ladder.Decision
	for i := range n {
		s.now = s.now.Add(time.Minute)
		if i%5 == 4 {
			check(t, s.Report(t.Context(), ladder.Report{Decision: last.ID, Outcome: ladder.Done}))
			continue
		}
		a := inSession("get_orders", "count", i%100)
		a.Resource = fmt.Sprint("<order ", i, ">")
		last = decide(t, s.Engine, a, ladder.Run)
	}
}

// audit checks the store and its export, which must agree. It returns nil if they pass.
func (s *signedShop) audit(t *testing.T, kept ...record.Checkpoint) *audit.Finding {
	t.Helper()
	options := audit.Options{Verifier: s.verifier, Kept: kept}
	_, stored := audit.Store(t.Context(), s.store, zone, options)
	var export bytes.Buffer
	_, err := audit.Export(t.Context(), s.store, zone, &export)
	check(t, err)
	_, exported := audit.File(&export, options)
	inStore, _ := errors.AsType[*audit.Finding](stored)
	inFile, _ := errors.AsType[*audit.Finding](exported)
	if (stored != nil || exported != nil) && (inStore == nil || inFile == nil || inStore.Position != inFile.Position) {
		t.Fatalf("the store's audit returned %v, and the export's %v", stored, exported)
	}
	return inStore
}

func (s *signedShop) wantFinding(t *testing.T, position int, text string, kept ...record.Checkpoint) {
	t.Helper()
	if f := s.audit(t, kept...); f == nil || f.Position != int64(position) || !strings.Contains(f.Error(), text) {
		t.Errorf("the audit found %+v, want %q at entry %d", f, text, position)
	}
}

func (s *signedShop) wantIntact(t *testing.T, kept ...record.Checkpoint) {
	t.Helper()
	if f := s.audit(t, kept...); f != nil {
		t.Fatal(f)
	}
}

// keep returns a checkpoint, and removes the store's own copy, as a forger would.
func (s *signedShop) keep(t *testing.T) record.Checkpoint {
	kept, err := s.Checkpoint(t.Context())
	check(t, err)
	execute(t, s.db, "DELETE FROM rungs_items WHERE key = 'checkpoint' OR key LIKE 'tree/%'")
	return kept
}

// snapshot returns a function that puts the journal back as it is now.
func (s *signedShop) snapshot(t *testing.T, d database) (restore func(*testing.T)) {
	var statements string
	for _, table := range []string{"journal", "leaves", "flags", "resources"} {
		execute(t, s.db, fmt.Sprintf("CREATE TABLE saved_%[1]s AS SELECT * FROM rungs_%[1]s", table))
		statements += fmt.Sprintf("DELETE FROM rungs_%[1]s; INSERT INTO rungs_%[1]s %[2]s SELECT * FROM saved_%[1]s;",
			table, map[string]string{"pgx": "OVERRIDING SYSTEM VALUE"}[d.Driver])
	}
	return func(t *testing.T) { execute(t, s.db, statements) }
}

func (s *signedShop) text(t *testing.T, position int) (sealed string) {
	check(t, s.db.QueryRowContext(t.Context(), "SELECT sealed FROM rungs_journal WHERE position = $1", position).Scan(&sealed))
	return sealed
}

func (s *signedShop) setText(t *testing.T, position int, sealed string) {
	_, err := s.db.ExecContext(t.Context(), "UPDATE rungs_journal SET sealed = $1 WHERE position = $2", []byte(sealed), position)
	check(t, err)
}

// rewrite changes an entry and makes its own hash right again. If its leaf is
// to agree, it changes that too.
func (s *signedShop) rewrite(t *testing.T, position int, leaf bool) {
	sealed := record.Sealed(s.text(t, position))
	if sealed.Kind() == record.KindDecision {
		r, err := sealed.Open()
		check(t, err)
		r.Reason = "Nothing to see."
		sealed, err = r.Seal(nil, record.Call{})
		check(t, err)
	} else {
		e, err := sealed.Event()
		check(t, err)
		e.Result = "cancelled"
		sealed, err = e.Seal()
		check(t, err)
	}
	s.setText(t, position, string(sealed))
	if leaf {
		digest := record.NewLeaf(start, sealed).Digest
		_, err := s.db.ExecContext(t.Context(), "UPDATE rungs_leaves SET digest = $1 WHERE position = $2", digest[:], position)
		check(t, err)
	}
}

// auditStore wants an unsigned journal intact, and returns its number of entries.
func auditStore(t *testing.T, s *sqlstore.Store) int64 {
	t.Helper()
	summary, err := audit.Store(t.Context(), s, zone, audit.Options{})
	check(t, err)
	return summary.Size
}

func TestRetentionPassesAnAudit(t *testing.T) {
	onBoth(t, func(t *testing.T, d database) {
		s := newSignedShop(t, d)
		s.write(t, 20)
		early := s.keep(t)
		check(t, s.Sweep(t.Context(), start))
		check(t, s.Sweep(t.Context(), start.Add(11*time.Minute)))
		s.write(t, 10)
		check(t, s.Sweep(t.Context(), s.now.AddDate(100, 0, 0)))
		s.write(t, 5)
		s.wantIntact(t, early)

		var removed []int64
		for _, sealed := range records(t, s.store, store.Query{Kind: record.KindSweep}) {
			event, err := sealed.Event()
			check(t, err)
			removed = append(removed, event.Sweep.Entries)
		}
		summary, err := audit.Store(t.Context(), s.store, zone, audit.Options{Verifier: s.verifier})
		if check(t, err); fmt.Sprint(removed) != "[20 10]" || summary.Swept != 30 || summary.Records != 4 || summary.Events != 3 {
			t.Errorf("the sweeps removed %v, and the audit says %+v", removed, summary)
		}

		// A sweep up to a distant time does not cover what came after it.
		execute(t, s.db, "DELETE FROM rungs_journal WHERE position = 33")
		s.wantFinding(t, 33, "was removed")
	})
}

func TestASweepCoversOnlyWhatItSigned(t *testing.T) {
	slow(t)
	onBoth(t, func(t *testing.T, d database) {
		s := newSignedShop(t, d)
		s.write(t, 20)
		check(t, s.Sweep(t.Context(), start.Add(11*time.Minute)))
		restore := s.snapshot(t, d)

		execute(t, s.db, "DELETE FROM rungs_journal WHERE position = 10")
		s.wantFinding(t, 10, "was removed")
		execute(t, s.db, "UPDATE rungs_leaves SET at = 0 WHERE position = 10")
		s.wantFinding(t, 0, "the history was rewritten")

		restore(t)
		stranger, _ := newKey(t)
		for _, options := range [][]ladder.Option{nil, {ladder.WithSigner(stranger)}} {
			check(t, engineIn(t, stateless, s.store, options...).Sweep(t.Context(), start.Add(15*time.Minute)))
			s.wantFinding(t, 10, "no sweep that can be trusted")
			restore(t)
		}
		check(t, s.store.Sweep(t.Context(), zone, start, start.Add(15*time.Minute)))
		s.wantFinding(t, 10, "was removed")
	})
}

func TestAnAuditAllowsForASweepThatBeginsMeanwhile(t *testing.T) {
	slow(t)
	t.Parallel()
	s := newSignedShop(t, newSQLite(t))
	s.write(t, 300)
	summary, err := audit.Store(t.Context(), s.store, zone, audit.Options{Progress: func(int64, int64) {
		check(t, s.Sweep(t.Context(), s.now))
	}})
	if check(t, err); summary.Swept != 299 {
		t.Errorf("the audit says %+v", summary)
	}
}

func TestEntriesFromBeforeSigningBeganNeedAnExcuse(t *testing.T) {
	t.Parallel()
	s := newSignedShop(t, newSQLite(t))
	decide(t, engineIn(t, stateless, s.store), action("get_orders", "count", 1), ladder.Run)
	s.write(t, 3)
	s.wantFinding(t, 0, "is not signed")
	options := audit.Options{Verifier: s.verifier, SignedFrom: 1}
	_, err := audit.Store(t.Context(), s.store, zone, options)
	check(t, err)
	s.rewrite(t, 1, true)
	if _, err := audit.Store(t.Context(), s.store, zone, options); !strings.Contains(fmt.Sprint(err), "entry 1 (cns-") {
		t.Errorf("the audit returned %v", err)
	}
}
