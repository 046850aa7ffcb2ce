package sqlstore_test

import (
	"encoding/json"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/rungs/rungs/ladder"
	"github.com/rungs/rungs/ladder/store"
	"github.com/rungs/rungs/record"
)

// A ledger is what the records say, each opened and checked once.
type ledger struct {
	opened  map[record.Sealed]bool
	ids     map[string]bool
	charged record.Amount
}

func newLedger() *ledger { return &ledger{opened: map[record.Sealed]bool{}, ids: map[string]bool{}} }

// audit wants every result on record, and the counters equal to the charges.
func (l *ledger) audit(t *testing.T, s store.Store, results []result) {
	t.Helper()
	// PostgreSQL may still be finishing the last commit of a client that died.
	var counters record.Amount
	var all []record.Sealed
	for steady := false; !steady; steady = counters == counted(t, s) {
		counters = counted(t, s)
		all = records(t, s, store.Query{Kind: record.KindDecision, Limit: store.MaxPage})
	}
	for _, sealed := range all {
		if !l.opened[sealed] {
			l.add(t, sealed)
		}
	}
	if len(all) != len(l.ids) {
		t.Fatalf("the store has %d records, and has shown %d different ones", len(all), len(l.ids))
	}
	for _, r := range results {
		if !l.ids[r.ID] {
			t.Fatalf("the decision %s returned, and has no record", r.ID)
		}
	}
	if counters != l.charged {
		t.Fatalf("the counters come to %v, and the recorded charges to %v", counters, l.charged)
	}
}

func (l *ledger) add(t *testing.T, sealed record.Sealed) {
	r, err := sealed.Open()
	check(t, err)
	l.opened[sealed], l.ids[r.ID] = true, true
	for _, c := range r.Charges {
		amount, err := record.AmountOf(json.Number(c.Amount))
		check(t, err)
		l.charged = l.charged.Add(amount)
	}
}

func TestFourProcessesRaceForABudgetAndAnApproval(t *testing.T) {
	slow(t)
	onBoth(t, func(t *testing.T, d database) {
		// The database is empty, so they race to make its tables too.
		workers := []*worker{startWorker(t, d), startWorker(t, d), startWorker(t, d), startWorker(t, d)}
		for _, w := range workers {
			w.await(t)
		}

		// Three callers in every process try each of 20 approved actions, and refund 0.7 after each.
		s := d.store(t)
		engine := shopIn(t, s)
		var actions []ladder.Action
		for account := range 20 {
			closing := action("close_account", "id", account)
			held := decide(t, engine, closing, ladder.Wait)
			check(t, engine.Answer(t.Context(), held.Review, ladder.Answer{By: lead, Approve: true}))
			actions = append(actions, closing, action("refund", "amount", 0.7))
		}
		for _, w := range workers {
			w.give(t, job{actions, 1, 3})
		}

		var all []result
		for _, w := range workers {
			check(t, w.finish(t))
			all = append(all, w.results...)
		}
		runs, refunds := make([]int, len(actions)), 0
		for _, r := range all {
			if r.Proceed {
				runs[r.Action]++
			}
		}
		for i := 0; i < len(actions); i += 2 {
			if refunds += runs[i+1]; runs[i] != 1 {
				t.Errorf("approval %d was spent %d times", i/2, runs[i])
			}
		}
		if sum := counted(t, s); len(all) != 480 || refunds != 42 || sum.String() != "29.4" {
			t.Errorf("in %d decisions, %d refunds ran and came to %v; want 480, 42 and 29.4, under a limit of 30", len(all), refunds, sum)
		}
		newLedger().audit(t, s, all)
		if entries := auditStore(t, s); entries != 520 {
			t.Errorf("the audit went through %d entries, want 520", entries)
		}
	})
}

func TestSIGKILLLosesNoDecision(t *testing.T) {
	slow(t)
	onBoth(t, func(t *testing.T, d database) {
		kills := 50
		if testing.Short() {
			kills = 10
		}
		endless := job{Rounds: 1 << 20, Callers: 4, Actions: []ladder.Action{
			action("credit", "amount", 0.1), action("credit", "amount", 12.345), action("get_orders", "count", 1),
		}}
		random, books, returned := rand.New(rand.NewPCG(5, 0)), newLedger(), 0
		var startup time.Duration
		for kill := range kills {
			began := time.Now()
			w := startWorker(t, d)
			w.give(t, endless)
			if kill%5 == 4 {
				// While it starts, opens the database or makes its first commit.
				time.Sleep(time.Duration(random.Int64N(int64(startup))))
			} else {
				w.await(t) // until it is ready
				w.await(t) // until its first decision
				startup = time.Since(began)
				time.Sleep(time.Duration(random.Int64N(int64(30 * time.Millisecond))))
			}
			check(t, w.Process.Kill())
			if ended := w.finish(t); w.ProcessState.ExitCode() != -1 {
				t.Fatalf("the worker ended before it was killed: %v", ended)
			}
			returned += len(w.results)

			// No connection outlives a kill, so SQLite has to recover its log.
			db := d.open(t)
			books.audit(t, storeIn(t, db), w.results)
			check(t, db.Close())
		}
		if entries := auditStore(t, d.store(t)); entries < int64(len(books.ids)) {
			t.Errorf("the audit went through %d entries, and there are %d records", entries, len(books.ids))
		}
		t.Logf("%d kills: %d decisions returned, and %d are on record", kills, returned, len(books.ids))
	})
}
