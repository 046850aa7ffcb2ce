package sqlstore_test

import (
	"errors"
	"os"
	"strings"
	"sync"
	"testing"

	"github.com/rungs/rungs/ladder/store"
	"github.com/rungs/rungs/ladder/store/sqlstore"
)

func TestManyCreateTheSchemaAtOnce(t *testing.T) {
	onBoth(t, func(t *testing.T, d database) {
		var wg sync.WaitGroup
		for i := range 8 {
			db := d.open(t)
			wg.Go(func() {
				s, err := sqlstore.New(t.Context(), db)
				if err == nil {
					err = s.Commit(t.Context(), zone, charge(string(rune('a'+i))))
				}
				if err != nil {
					t.Error(err)
				}
			})
		}
		wg.Wait()
		if sum := counted(t, d.store(t)); sum.Whole != 8 {
			t.Errorf("the count is %v, want 8", sum)
		}
	})
}

func TestANewerSchemaIsRefused(t *testing.T) {
	onBoth(t, func(t *testing.T, d database) {
		db := d.open(t)
		storeIn(t, db)
		execute(t, db, "INSERT INTO rungs_schema VALUES (99)")
		_, err := sqlstore.New(t.Context(), db)
		const want = "sqlstore: opening the database: the tables are from a newer release of rungs: " +
			"their schema is version 99, and this release knows up to 2; upgrade it to use them"
		if !errors.Is(err, sqlstore.ErrNewerSchema) || err.Error() != want {
			t.Errorf("New returned %v", err)
		}
	})
}

func TestAFailedMigrationLeavesNothing(t *testing.T) {
	onBoth(t, func(t *testing.T, d database) {
		db := d.open(t)
		execute(t, db, "CREATE TABLE rungs_flags (mine INTEGER)")
		if _, err := sqlstore.New(t.Context(), db); err == nil || !strings.Contains(err.Error(), "rungs_flags") {
			t.Fatalf("New returned %v", err)
		}
		execute(t, db, "DROP TABLE rungs_flags")
		check(t, storeIn(t, db).Commit(t.Context(), zone, charge("a")))
	})
}

func TestOpeningAnUpToDateSchemaWritesNothing(t *testing.T) {
	onBoth(t, func(t *testing.T, d database) {
		check(t, d.store(t).Commit(t.Context(), zone, charge("a")))
		readOnly := database{d.Driver, "file:" + d.Source + "?mode=ro"}
		if d.Driver == "pgx" {
			readOnly = d.with("default_transaction_read_only", "on")
		}
		s := readOnly.store(t)
		if got := records(t, s, store.Query{}); len(got) != 1 {
			t.Errorf("the records are %v", got)
		}
		if err := s.Commit(t.Context(), zone, charge("b")); err == nil || errors.Is(err, store.ErrConflict) {
			t.Errorf("a commit to a read-only database returned %v", err)
		}
	})
}

func TestPlainSQLiteIsInWALModeAndSyncsEachCommit(t *testing.T) {
	d := newSQLite(t)
	d.store(t)
	db := d.open(t)
	if number(t, db, "SELECT journal_mode = 'wal' FROM pragma_journal_mode") != 1 {
		t.Error("the file is not in WAL mode")
	}
	const full = 2
	if level := number(t, db, "PRAGMA synchronous"); level < full {
		t.Errorf("the driver's default for synchronous is %d, so a power cut can lose a commit", level)
	}
}

func TestWhatIsNotADatabaseIsRefusedAndLeftAlone(t *testing.T) {
	if _, err := sqlstore.New(t.Context(), nil); err == nil {
		t.Error("New accepted nil")
	}
	d, text := newSQLite(t), strings.Repeat("zone: shop\n", 100)
	check(t, os.WriteFile(d.Source, []byte(text), 0o600))
	if _, err := sqlstore.New(t.Context(), d.open(t)); err == nil || !strings.Contains(err.Error(), "not a database") {
		t.Errorf("New returned %v", err)
	}
	if after, err := os.ReadFile(d.Source); err != nil || string(after) != text {
		t.Errorf("the file changed, or: %v", err)
	}
}
