package sqlstore_test

import (
	"database/sql"
	"flag"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/rungs/rungs/ladder/store"
	"github.com/rungs/rungs/ladder/store/sqlstore"
	"github.com/rungs/rungs/record"
)

var stored = flag.Int("stored", 1_000_000, "how many records a full store holds in a benchmark")

// fill adds records of 1 kB, one a second until start, with 1,000 principals,
// 20 actions and 50 rules, and 100 to a session or a resource. One in 50 is
// blocked, and one in 100 has a flag. Their ids rise with time, as the engine's do.
func fill(b *testing.B, d database) {
	db := d.open(b)
	s, text := storeIn(b, db), record.Sealed(strings.Repeat("x", 1000))
	defer db.Close()
	together(b, *stored, func(i int) error {
		e := store.Entry{
			ID: fmt.Sprintf("cns-%012x%020x", i, rand.Uint64()), Kind: record.KindDecision, Time: start.Add(time.Duration(i-*stored) * time.Second),
			Principal: fmt.Sprint("agent-", i%1000), Session: fmt.Sprint("session-", i/100), Action: fmt.Sprint("action-", i%20),
			Verdict: record.Allowed, Next: record.Run, Rule: fmt.Sprint("rule-", i%50), Resources: []string{fmt.Sprint("order-", i/100)}, Sealed: text,
		}
		if i%50 == 1 {
			e.Verdict = record.Blocked
		}
		if i%100 == 7 {
			e.Flags = []record.Flag{record.FlagWarning}
		}
		return s.Commit(b.Context(), zone, store.Commit{Entry: e})
	})
	// The work that a bulk load leaves behind must not fall on the measurement.
	if d.Driver == "pgx" {
		execute(b, db, "VACUUM ANALYZE rungs_journal, rungs_flags, rungs_resources, rungs_leaves")
		execute(b, db, "CHECKPOINT")
	} else {
		execute(b, db, "PRAGMA wal_checkpoint(TRUNCATE)")
	}
}

// BenchmarkRecords reads one page of a full store, by each index.
func BenchmarkRecords(b *testing.B) {
	for _, kind := range kinds {
		b.Run(kind.name, func(b *testing.B) {
			d := kind.create(b)
			fill(b, d)
			s := d.store(b)
			midway := start.Add(-time.Duration(*stored/2) * time.Second)
			deep, err := s.Records(b.Context(), zone, store.Query{Until: midway})
			check(b, err)
			for _, by := range []struct {
				name string
				store.Query
			}{
				{"newest", store.Query{}},
				{"time", store.Query{Until: midway}},
				{"cursor", store.Query{Cursor: deep.Cursor}},
				{"principal", store.Query{Principal: "agent-7"}},
				{"session", store.Query{Session: "session-7"}},
				{"resource", store.Query{Resource: "order-7"}},
				{"action", store.Query{Action: "action-7"}},
				{"verdict", store.Query{Verdict: record.Blocked}},
				{"rule", store.Query{Rule: "rule-7"}},
				{"flag", store.Query{Flag: record.FlagWarning}},
				{"flag and cursor", store.Query{Flag: record.FlagWarning, Cursor: deep.Cursor}},
				{"flag and principal", store.Query{Flag: record.FlagWarning, Principal: "agent-7"}},
				{"decisions", store.Query{Kind: record.KindDecision, Until: midway}},
				{"absent rule", store.Query{Rule: "none"}},
				{"absent id", store.Query{ID: "cns-none"}},
				{"absent kind", store.Query{Kind: record.KindSwap}},
				{"absent principal", store.Query{Principal: "nobody"}},
				{"absent flag", store.Query{Flag: record.FlagOverride}},
			} {
				b.Run(by.name, func(b *testing.B) {
					var page store.Page
					for b.Loop() {
						page, err = s.Records(b.Context(), zone, by.Query)
						check(b, err)
					}
					b.ReportMetric(float64(len(page.Records)), "records")
				})
			}
		})
	}
}

// BenchmarkOpenSQLite is what a hook pays the store: it opens the file, makes
// one commit and closes it.
func BenchmarkOpenSQLite(b *testing.B) {
	d := newSQLite(b)
	for b.Loop() {
		db, err := sql.Open(d.Driver, d.Source)
		check(b, err)
		s, err := sqlstore.New(b.Context(), db)
		check(b, err)
		check(b, s.Commit(b.Context(), zone, charge("a")))
		check(b, db.Close())
	}
}
