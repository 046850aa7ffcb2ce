package sqlstore_test

import (
	"database/sql"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/rungs/rungs/ladder"
	"github.com/rungs/rungs/ladder/store"
	"github.com/rungs/rungs/ladder/store/sqlstore"
	"github.com/rungs/rungs/record"
)

// A format has a folder of files as its release wrote them, and every later
// release must pass these tests on them. makeState says what they hold.
type format int

func (f format) folder() string { return fmt.Sprint("testdata/format", f) }

func (f format) file(t *testing.T, name string) []byte {
	data, err := os.ReadFile(filepath.Join(f.folder(), name))
	check(t, err)
	return data
}

func inEachFormat(t *testing.T, test func(*testing.T, format, database)) {
	t.Parallel()
	for _, f := range []format{1, 2} {
		t.Run(fmt.Sprint("format ", f), func(t *testing.T) { onBoth(t, func(t *testing.T, d database) { test(t, f, d) }) })
	}
}

// open starts an engine on a copy of the fixture, half a minute later.
func (f format) open(t *testing.T, d database) (*ladder.Engine, *sqlstore.Store) {
	f.copyTo(t, d)
	s, later := d.store(t), ladder.ClockFunc(func() time.Time { return start.Add(30 * time.Second) })
	return engineIn(t, string(f.file(t, "policy.yaml")), s, ladder.WithClock(later)), s
}

// copyTo gives PostgreSQL the schema of the fixture's release, and the fixture's rows.
func (f format) copyTo(t *testing.T, d database) {
	file := d
	if d.Driver == "pgx" {
		file = newSQLite(t)
	}
	check(t, os.WriteFile(file.Source, f.file(t, "rungs.db"), 0o600))
	if d == file {
		return
	}
	from, to := file.open(t), d.open(t)
	run := func(name string) {
		script, err := os.ReadFile("schema/postgres-" + name + ".sql")
		check(t, err)
		execute(t, to, string(script))
	}
	execute(t, to, "CREATE TABLE rungs_schema (version INTEGER PRIMARY KEY)")
	run("1")
	tables := []string{"rungs_schema", "rungs_items", "rungs_journal"}
	if f > 1 {
		run("2")
		defer run("2-end")
		tables = append(tables, "rungs_leaves")
	}
	for _, table := range tables {
		copyRows(t, from, to, table)
	}
}

func copyRows(t *testing.T, from, to *sql.DB, table string) {
	rows, err := from.QueryContext(t.Context(), "SELECT * FROM "+table)
	check(t, err)
	defer rows.Close()
	columns, err := rows.Columns()
	check(t, err)
	for rows.Next() {
		var into, args []any
		var names, places []string
		for range columns {
			into = append(into, new(any))
		}
		check(t, rows.Scan(into...))
		for i, name := range columns {
			value := *into[i].(*any)
			if bytes, isBytes := value.([]byte); isBytes && bytes == nil {
				value = []byte{}
			}
			if name != "seq" && name != "filed" {
				names, args = append(names, name), append(args, value)
				places = append(places, fmt.Sprint("$", len(args)))
			}
		}
		_, err := to.ExecContext(t.Context(), fmt.Sprintf("INSERT INTO %s (%s) VALUES (%s)", table, strings.Join(names, ", "), strings.Join(places, ", ")), args...)
		check(t, err)
	}
	check(t, rows.Err())
}

func TestMigrationIndexesOldRecordsAndShutsOutOldProcesses(t *testing.T) {
	slow(t)
	onBoth(t, func(t *testing.T, d database) {
		format(1).copyTo(t, d)
		db := d.open(t)
		insert := func(n int) (record.Sealed, error) {
			r := record.Record{ID: fmt.Sprint("old-", n), Time: start, Session: fmt.Sprint("é\x00", n%3), Effects: []record.Touch{{}, {Resource: fmt.Sprint("/", n%2)}}}
			sealed, err := r.Seal(nil, record.Call{})
			check(t, err)
			_, err = db.ExecContext(t.Context(), `INSERT INTO rungs_journal (namespace, at, id, kind, principal, action, verdict, next, rule, flags, sealed)
				VALUES ('shop', $1, $2, 'decision', '', '', '', '', '', '[]', $3)`, start.UnixMicro(), r.ID, []byte(sealed))
			return sealed, err
		}
		var want []record.Sealed
		for n := range 300 {
			sealed, err := insert(n)
			if check(t, err); n%6 == 1 {
				want = slices.Insert(want, 0, sealed)
			}
		}
		if _, err := sqlstore.NewReader(t.Context(), db); err == nil || !strings.Contains(err.Error(), "its schema is version 1") {
			t.Errorf("before the migration, NewReader returned %v", err)
		}
		s := storeIn(t, db)
		if got := records(t, s, store.Query{Session: "é\x001", Resource: "/1"}); !slices.Equal(got, want) {
			t.Errorf("%d old records are found, want %d", len(got), len(want))
		}
		if byResource, entries := records(t, s, store.Query{Resource: "/0"}), auditStore(t, s); len(byResource) != 150 || entries < 315 {
			t.Errorf("%d records have the resource, among %d entries", len(byResource), entries)
		}
		if _, err := insert(300); err == nil {
			t.Error("a process of the first release can still add an entry, which the log would lack")
		}
	})
}
