package sqlstore_test

import (
	"context"
	"crypto/rand"
	"net/url"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/rungs/rungs/ladder"
	"github.com/rungs/rungs/ladder/laddertest"
	"github.com/rungs/rungs/ladder/store"
	"github.com/rungs/rungs/ladder/store/sqlstore"
)

func schemaOf(t *testing.T, d database) (name string) {
	check(t, d.open(t).QueryRowContext(t.Context(), "SELECT current_schema()").Scan(&name))
	return name
}

func TestTablesLaterInTheSearchPathAreLeftAlone(t *testing.T) {
	t.Parallel()
	first, later := newPostgres(t), newPostgres(t)
	check(t, later.store(t).Commit(t.Context(), zone, charge("theirs")))
	for _, name := range []string{schemaOf(t, first), strings.ToUpper(schemaOf(t, first)), `"` + schemaOf(t, first) + `"`} {
		check(t, first.with("search_path", name+","+schemaOf(t, later)).store(t).Commit(t.Context(), zone, charge("ours")))
	}
	if ours, theirs := counted(t, first.store(t)), counted(t, later.store(t)); ours.Whole != 3 || theirs.Whole != 1 {
		t.Errorf("the first schema counts %v and the later one %v, want 3 and 1", ours, theirs)
	}

	_, err := sqlstore.New(t.Context(), first.with("search_path", "misspelt,"+schemaOf(t, later)).open(t))
	if err == nil || !strings.Contains(err.Error(), `the schema "misspelt", which does not exist`) {
		t.Errorf("with a first schema that is not there, New returned %v", err)
	}
	if sum := counted(t, first.with("search_path", `"$user",`+schemaOf(t, later)).store(t)); sum.Whole != 1 {
		t.Errorf("with PostgreSQL's usual start of a path, the count is %v", sum)
	}
}

func TestTablesThatTheFirstReleaseTookOverAreNotLeftInSilence(t *testing.T) {
	t.Parallel()
	first, later := newPostgres(t), newPostgres(t)
	format(1).copyTo(t, later)
	both := first.with("search_path", schemaOf(t, first)+","+schemaOf(t, later))
	if _, err := sqlstore.New(t.Context(), both.open(t)); err == nil || !strings.Contains(err.Error(), schemaOf(t, later)) {
		t.Errorf("New returned %v", err)
	}
	first.store(t)
	if got := records(t, both.store(t), store.Query{}); len(got) != 0 {
		t.Errorf("the store in the first schema has %d records", len(got))
	}
}

func TestAReaderFailsNoDecisionOnAVacuumedCopy(t *testing.T) {
	t.Parallel()
	db, copied := newSQLite(t).open(t), newSQLite(t)
	decide(t, shopIn(t, storeIn(t, db)), action("refund", "amount", 20), ladder.Run)
	execute(t, db, "VACUUM INTO '"+copied.Source+"'")
	engine := shopIn(t, copied.store(t))

	reader, err := copied.open(t).QueryContext(t.Context(), "SELECT id FROM rungs_journal")
	check(t, err)
	defer reader.Close()
	reader.Next()
	check(t, reader.Err())
	ctx, cancel := context.WithTimeout(t.Context(), 5*time.Second)
	defer cancel()
	if decision, err := engine.Decide(ctx, action("refund", "amount", 10)); !decision.Proceed() {
		t.Fatal(decision.Reason, err)
	}
	decide(t, engine, action("refund", "amount", 1), ladder.Refuse)
}

func TestWithNoPoolerACommitIsPreparedOnce(t *testing.T) {
	t.Parallel()
	db := newPostgres(t).open(t)
	db.SetMaxOpenConns(1)
	check(t, storeIn(t, db).Commit(t.Context(), zone, charge("a")))
	if n := number(t, db, "SELECT count(*) FROM pg_prepared_statements WHERE statement LIKE 'SELECT rungs_commit%'"); n != 1 {
		t.Errorf("the connection has %d such statements", n)
	}
}

// behindPgBouncer makes a database of its own, since a pooler takes no search_path.
func behindPgBouncer(t *testing.T) database {
	if os.Getenv("RUNGS_PGBOUNCER") == "" {
		t.Skip("PgBouncer is not tested: RUNGS_PGBOUNCER is not set")
	}
	pooled, err := url.Parse(setting(t, "RUNGS_PGBOUNCER"))
	check(t, err)
	db, name := database{"pgx", setting(t, "RUNGS_POSTGRES")}.open(t), "rungs_test_"+strings.ToLower(rand.Text())
	execute(t, db, "CREATE DATABASE "+name)
	t.Cleanup(func() {
		_, err := db.ExecContext(context.Background(), "DROP DATABASE "+name+" WITH (FORCE)")
		check(t, err)
	})
	pooled.Path = name
	return database{"pgx", pooled.String()}
}

func TestBehindPgBouncerWithTheDriversDefaults(t *testing.T) {
	t.Parallel()
	d := behindPgBouncer(t)
	stores := []store.Store{d.store(t), d.store(t), d.store(t), d.store(t)}
	crowd(t, stores...)
	check(t, laddertest.TestStore(t.Context(), stores[0]))

	var engines []*ladder.Engine
	for _, s := range stores {
		engines = append(engines, engineIn(t, shop, s, ladder.WithNamespace("replicas")))
	}
	together(t, 400, func(i int) error {
		_, err := engines[i%len(engines)].Decide(t.Context(), action("credit", "amount", 1))
		return err
	})
	reader, err := sqlstore.NewReader(t.Context(), d.open(t))
	check(t, err)
	if size, err := reader.LogSize(t.Context(), "replicas"); size != 400 {
		t.Errorf("400 decisions left %d entries: %v", size, err)
	}
}
