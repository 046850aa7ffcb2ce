package sqlstore

import (
	"context"
	"fmt"
)

// A dialect is the statements that differ between the databases, other than
// those of a commit.
type dialect struct {
	// embedded is true of SQLite, which has one writer at a time, parses a
	// statement whenever it is not prepared, and indexes entries in batches.
	embedded bool
	// name starts the names of its files under schema.
	name string

	hasSchema string
	// getItems takes a namespace and a JSON list of keys.
	getItems string
	// sweepItems takes a namespace, a time and the most rows to delete.
	sweepItems string
	// elements formats a column that holds a JSON list as a table of value.
	elements string
}

func sqlite() *dialect {
	return &dialect{
		embedded:  true,
		name:      "sqlite",
		hasSchema: `SELECT count(*) > 0 FROM sqlite_schema WHERE name = 'rungs_schema'`,
		getItems:  `SELECT ` + itemColumns + sqliteKeys,
		sweepItems: `DELETE FROM rungs_items WHERE rowid IN (
			SELECT rowid FROM rungs_items WHERE namespace = $1 AND expires <= $2 LIMIT $3)`,
		elements: `json_each(%s)`,
	}
}

func postgres() *dialect {
	return &dialect{
		name: "postgres",
		// Tables further along the search_path are another store's.
		hasSchema: `SELECT count(*) > 0 FROM pg_tables WHERE schemaname = current_schema() AND tablename = 'rungs_schema'`,
		getItems:  callGet,
		// A sweep waits for no row, so it cannot be part of a deadlock.
		sweepItems: `DELETE FROM rungs_items WHERE ctid = ANY (ARRAY(
			SELECT ctid FROM rungs_items WHERE namespace = $1 AND expires <= $2
			ORDER BY expires LIMIT $3 FOR UPDATE SKIP LOCKED))`,
		elements: `json_array_elements_text(%s::json)`,
	}
}

// findDialect asks the database, since its driver may be wrapped. Both can
// answer the question, so neither logs an error.
func (s *Store) findDialect(ctx context.Context) (err error) {
	var truth string
	s.route, err = findRoute(ctx, s.db)
	if err == nil {
		err = s.one(ctx, nil, `SELECT CAST(1 = 1 AS TEXT)`, nil, &truth)
	}
	if err != nil {
		return fmt.Errorf("no answer from SQLite or PostgreSQL: %w", err)
	}
	s.dialect = postgres()
	if truth == "1" {
		s.dialect = sqlite()
	}
	return nil
}
