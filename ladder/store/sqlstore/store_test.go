package sqlstore_test

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/rungs/rungs/ladder/laddertest"
	"github.com/rungs/rungs/ladder/store"
	"github.com/rungs/rungs/ladder/store/internal/horizon"
	"github.com/rungs/rungs/record"
)

func TestConformance(t *testing.T) {
	onBoth(t, func(t *testing.T, d database) {
		if d.Driver == "pgx" {
			// The store must not depend on the server's default.
			d = d.with("default_transaction_isolation", "serializable")
		}
		check(t, laddertest.TestStore(t.Context(), d.store(t)))
	})
}

// crowd makes charges from many goroutines, and wants every one kept.
func crowd(t *testing.T, stores ...store.Store) {
	t.Helper()
	const goroutines, each = 8, 6
	var wg sync.WaitGroup
	for g := range goroutines {
		wg.Go(func() {
			s := stores[g%len(stores)]
			for i := range each {
				_, err := s.Records(t.Context(), zone, store.Query{Limit: 1})
				reading := s.Commit(t.Context(), "another", store.Commit{Expect: []store.Expect{{Key: "a"}}, Entry: entry(fmt.Sprint(g, "-", i))})
				if err := errors.Join(err, reading, s.Commit(t.Context(), zone, charge(fmt.Sprint(g, "-", i)))); err != nil {
					t.Error(err)
				}
			}
		})
	}
	wg.Wait()
	if sum, n := counted(t, stores[0]), len(records(t, stores[0], store.Query{})); sum.Whole != goroutines*each || n != goroutines*each {
		t.Errorf("%d charges left a count of %v and %d records", goroutines*each, sum, n)
	}
}

func TestSQLiteHoweverItIsOpened(t *testing.T) {
	slow(t)
	t.Parallel()
	for name, source := range map[string]string{
		"in memory":         ":memory:",
		"in shared memory":  "file:storetest?mode=memory&cache=shared",
		"with a timeout":    newSQLite(t).Source + "?_pragma=busy_timeout(1000)&_txlock=immediate",
		"with foreign keys": newSQLite(t).Source + "?_pragma=foreign_keys(1)&_pragma=trusted_schema(0)",
		"with one cache":    "file:" + newSQLite(t).Source + "?cache=shared",
	} {
		t.Run(name, func(t *testing.T) { crowd(t, database{"sqlite", source}.store(t)) })
	}
	t.Run("out of WAL mode", func(t *testing.T) {
		db := newSQLite(t).open(t)
		s := storeIn(t, db)
		execute(t, db, "PRAGMA journal_mode = DELETE")
		crowd(t, s)
	})
}

func TestPostgresWithoutPreparedStatements(t *testing.T) {
	t.Parallel()
	for _, mode := range []string{"exec", "simple_protocol"} {
		t.Run(mode, func(t *testing.T) { crowd(t, newPostgres(t).with("default_query_exec_mode", mode).store(t)) })
	}
}

func TestOneConnectionSharedWithTheCaller(t *testing.T) {
	slow(t)
	onBoth(t, func(t *testing.T, d database) {
		db := d.open(t)
		db.SetMaxOpenConns(1)
		execute(t, db, "CREATE TABLE orders (id INTEGER)")
		s := storeIn(t, db)
		var wg sync.WaitGroup
		wg.Go(func() {
			for range 50 {
				if _, err := db.ExecContext(t.Context(), "INSERT INTO orders VALUES (1)"); err != nil {
					t.Error(err)
				}
			}
		})
		crowd(t, s, storeIn(t, db))
		wg.Wait()
		check(t, s.Close())
		if n := number(t, db, "SELECT count(*) FROM orders"); n != 50 {
			t.Errorf("the caller has %d of its 50 rows", n)
		}
	})
}

func TestACommitWaitsForALockUntilItsDeadline(t *testing.T) {
	onBoth(t, func(t *testing.T, d database) {
		s := d.store(t)
		check(t, s.Commit(t.Context(), zone, charge("first")))
		tx, err := d.open(t).BeginTx(t.Context(), nil)
		check(t, err)
		_, err = tx.ExecContext(t.Context(), "UPDATE rungs_items SET whole = whole")
		check(t, err)

		ctx, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
		defer cancel()
		if err := s.Commit(ctx, zone, charge("late")); !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("Commit returned %v while the row was locked", err)
		}

		time.AfterFunc(100*time.Millisecond, func() { _ = tx.Rollback() })
		check(t, s.Commit(t.Context(), zone, charge("patient")))
		if got := records(t, s, store.Query{}); fmt.Sprint(got) != "[patient first]" || counted(t, s).Whole != 2 {
			t.Errorf("the records are %v, and the count is %v", got, counted(t, s))
		}
	})
}

func TestCommitsSweepStateAndKeepRecords(t *testing.T) {
	slow(t)
	onBoth(t, func(t *testing.T, d database) {
		db := d.open(t)
		old := store.Commit{Now: start, Entry: entry("old")}
		for i := range 100 {
			old.Writes = append(old.Writes, store.Write{Key: "session/" + strconv.Itoa(i), Value: "1", Expires: start.Add(time.Hour)})
		}
		check(t, storeIn(t, db).Commit(t.Context(), zone, old))

		// Each Store makes one commit, as in a hook. A commit of so many keys
		// always sweeps, but the year's jump is believed only once it has lasted.
		later := store.Commit{Now: start.AddDate(1, 0, 0)}
		for i := range horizon.Patience / 4 {
			later.Writes = append(later.Writes, store.Write{Key: "a/" + strconv.Itoa(i), Delete: true})
		}
		for commits := range 4 {
			if n := number(t, db, "SELECT count(*) FROM rungs_items"); n != 100 {
				t.Fatalf("%d commits after a jump left %d of 100 items", commits, n)
			}
			check(t, storeIn(t, db).Commit(t.Context(), zone, later))
		}
		for range 4 { // in case the first commit swept too, and so began a wait of its own
			check(t, storeIn(t, db).Commit(t.Context(), zone, later))
		}
		if n := number(t, db, "SELECT count(*) FROM rungs_items"); n != 0 {
			t.Errorf("%d expired items are left", n)
		}
		if got := records(t, storeIn(t, db), store.Query{}); len(got) != 1 {
			t.Errorf("the records are %v", got)
		}
	})
}

func TestSweepGoesOnPastABatchAndLeavesNothing(t *testing.T) {
	slow(t)
	onBoth(t, func(t *testing.T, d database) {
		db := d.open(t)
		s := storeIn(t, db)
		execute(t, db, series(1200)+`INSERT INTO rungs_items SELECT 'shop', 'a/' || i, 1, 0, 0, i, '1' FROM n`)
		together(t, 1200, func(i int) error {
			e := entry(strconv.Itoa(i))
			e.Time, e.Flags, e.Resources = time.UnixMicro(int64(i)), []record.Flag{"review", "warning"}, []string{"/a"}
			return s.Commit(t.Context(), zone, store.Commit{Entry: e})
		})
		check(t, s.Sweep(t.Context(), zone, start, start))
		for _, table := range []string{"rungs_items", "rungs_journal", "rungs_flags", "rungs_resources"} {
			if n := number(t, db, "SELECT count(*) FROM "+table); n != 0 {
				t.Errorf("%s still has %d rows", table, n)
			}
		}
	})
}

// series starts a statement with a table n, whose column i counts up to last.
func series(last int) string {
	return fmt.Sprintf("WITH RECURSIVE n (i) AS (SELECT CAST(1 AS BIGINT) UNION ALL SELECT i + 1 FROM n WHERE i < %d) ", last)
}

func TestTheLargestPolicyIsKeptOnce(t *testing.T) {
	slow(t)
	onBoth(t, func(t *testing.T, d database) {
		s, text := d.store(t), `"`+strings.Repeat("x", 32<<20)+`"`
		for _, value := range []string{text, `"other"`} {
			check(t, s.Commit(t.Context(), zone, store.Commit{Writes: []store.Write{{Key: "policy/1", Value: value, IfAbsent: true}}}))
		}
		items, err := s.Get(t.Context(), zone, []string{"policy/1"})
		if check(t, err); items[0].Value != text {
			t.Errorf("%d bytes came back as %d", len(text), len(items[0].Value))
		}
	})
}

func TestABadKeyIsRefused(t *testing.T) {
	onBoth(t, func(t *testing.T, d database) {
		s := d.store(t)
		for _, key := range []string{"a\x00", "é", strings.Repeat("k", 513)} {
			_, reading := s.Get(t.Context(), zone, []string{key})
			writing := s.Commit(t.Context(), zone, store.Commit{Writes: []store.Write{{Key: key}}, Entry: entry("e")})
			for _, err := range []error{reading, writing} {
				if !strings.Contains(fmt.Sprint(err), "not printable ASCII of at most 512 bytes") {
					t.Errorf("the key %.9q gave %v", key, err)
				}
			}
		}
	})
}

func TestReplicasSpendAnIDOnce(t *testing.T) {
	onBoth(t, func(t *testing.T, d database) {
		var firsts atomic.Int64
		var wg sync.WaitGroup
		for _, replica := range []record.SpentIDs{store.SpentIDs(d.store(t), zone), store.SpentIDs(d.store(t), zone)} {
			wg.Go(func() {
				for id := range 20 {
					first, err := replica.Spend(t.Context(), "\x00"+strconv.Itoa(id), start, start.Add(time.Minute))
					if err != nil {
						t.Error(err)
					} else if first {
						firsts.Add(1)
					}
				}
			})
		}
		if wg.Wait(); firsts.Load() != 20 {
			t.Errorf("20 ids had %d first uses", firsts.Load())
		}
	})
}
