package sqlstore_test

import (
	"context"
	"crypto/rand"
	"database/sql"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	_ "github.com/jackc/pgx/v5/stdlib"
	_ "modernc.org/sqlite"

	"github.com/rungs/rungs/ladder/store"
	"github.com/rungs/rungs/ladder/store/sqlstore"
	"github.com/rungs/rungs/record"
)

// A database is what sql.Open takes, so that another process can open it too.
type database struct{ Driver, Source string }

// The kinds of database, each of which makes a new and empty one.
var kinds = []struct {
	name   string
	create func(testing.TB) database
}{{"sqlite", newSQLite}, {"postgres", newPostgres}}

func onBoth(t *testing.T, test func(*testing.T, database)) {
	t.Parallel()
	for _, kind := range kinds {
		t.Run(kind.name, func(t *testing.T) {
			t.Parallel()
			test(t, kind.create(t))
		})
	}
}

// thorough reports whether to run what is slow under the race detector.
func thorough() bool {
	return os.Getenv("RUNGS_WALKTHROUGH") != "" || os.Getenv("RUNGS_POSTGRES") != ""
}

func slow(t *testing.T) {
	t.Helper()
	if !thorough() {
		t.Skip("this is slow: set RUNGS_WALKTHROUGH=1 or RUNGS_POSTGRES")
	}
}

func newSQLite(t testing.TB) database {
	return database{"sqlite", filepath.Join(t.TempDir(), "rungs.db")}
}

func newPostgres(t testing.TB) database { return newSchema(t, setting(t, "RUNGS_POSTGRES")) }

// setting returns an environment variable that a PostgreSQL test needs.
func setting(t testing.TB, name string) string {
	t.Helper()
	value := os.Getenv(name)
	if value == "" && os.Getenv("RUNGS_REQUIRE_POSTGRES") == "1" {
		t.Fatalf("RUNGS_REQUIRE_POSTGRES is 1, but %s is not set", name)
	} else if value == "" {
		t.Skipf("PostgreSQL is not tested: %s is not set", name)
	}
	return value
}

func newSchema(t testing.TB, address string) database {
	server, schema := database{"pgx", address}, "rungs_test_"+strings.ToLower(rand.Text())
	db := server.open(t)
	db.SetMaxIdleConns(0)
	execute(t, db, "CREATE SCHEMA "+schema)
	t.Cleanup(func() {
		_, err := db.ExecContext(context.Background(), "DROP SCHEMA "+schema+" CASCADE")
		check(t, err)
	})
	return server.with("search_path", schema)
}

// with adds a setting to a PostgreSQL address of either form.
func (d database) with(name, value string) database {
	if u, err := url.Parse(d.Source); err == nil && u.Scheme != "" {
		query := u.Query()
		query.Set(name, value)
		u.RawQuery = query.Encode()
		return database{d.Driver, u.String()}
	}
	return database{d.Driver, d.Source + " " + name + "=" + value}
}

func (d database) open(t testing.TB) *sql.DB {
	t.Helper()
	db, err := sql.Open(d.Driver, d.Source)
	check(t, err)
	t.Cleanup(func() { db.Close() })
	return db
}

func (d database) store(t testing.TB) *sqlstore.Store { return storeIn(t, d.open(t)) }

func storeIn(t testing.TB, db *sql.DB) *sqlstore.Store {
	t.Helper()
	s, err := sqlstore.New(t.Context(), db)
	check(t, err)
	return s
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func execute(t testing.TB, db *sql.DB, statement string) {
	t.Helper()
	_, err := db.ExecContext(t.Context(), statement)
	check(t, err)
}

func number(t testing.TB, db *sql.DB, query string) (n int) {
	t.Helper()
	check(t, db.QueryRowContext(t.Context(), query).Scan(&n))
	return n
}

// zone is the namespace of nearly every test.
const zone = "shop"

var start = time.Date(2027, 1, 15, 9, 0, 0, 0, time.UTC)

func entry(id string) store.Entry {
	return store.Entry{ID: id, Kind: record.KindDecision, Time: start, Sealed: record.Sealed(id)}
}

// charge is a commit that adds 1 to a counter and records that it did.
func charge(id string) store.Commit {
	add := store.Add{Key: "budget/a", Amount: record.Amount{Whole: 1}, Expires: start.Add(time.Hour)}
	return store.Commit{Now: start, Adds: []store.Add{add}, Entry: entry(id)}
}

// records follows a query through all of its pages.
func records(t testing.TB, s store.Store, q store.Query) (all []record.Sealed) {
	t.Helper()
	for {
		page, err := s.Records(t.Context(), zone, q)
		check(t, err)
		all = append(all, page.Records...)
		if q.Cursor = page.Cursor; q.Cursor == "" {
			return all
		}
	}
}

// counted returns the sum of the budgets' counters.
func counted(t testing.TB, s store.Store) (sum record.Amount) {
	t.Helper()
	counters, err := s.Scan(t.Context(), zone, "budget/", "", 1000)
	check(t, err)
	for _, counter := range counters {
		sum = sum.Add(counter.Count)
	}
	return sum
}

// together makes n calls from 32 goroutines.
func together(t testing.TB, n int, do func(i int) error) {
	t.Helper()
	var next atomic.Int64
	var wg sync.WaitGroup
	for range 32 {
		wg.Go(func() {
			for i := int(next.Add(1)) - 1; i < n; i = int(next.Add(1)) - 1 {
				if err := do(i); err != nil {
					t.Error(err)
					return
				}
			}
		})
	}
	wg.Wait()
}
