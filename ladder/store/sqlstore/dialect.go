package sqlstore

import (
	"context"
	"database/sql"
	"fmt"
)

// A dialect is all that differs between the databases.
type dialect struct {
	// embedded is true of SQLite, which has one writer at a time, parses a
	// statement whenever it is not prepared, and indexes entries in batches.
	embedded bool

	hasSchema  string
	migrations []string

	// lock starts every transaction that changes state. See Store.lockKeys.
	lock string
	// getItems and getVersions take a namespace and a JSON list of keys.
	getItems, getVersions string
	// sweepItems takes a namespace, a time and the most rows to delete.
	sweepItems string
	// appendIfUnchanged takes an entry, and a JSON object of expected versions.
	appendIfUnchanged string
}

const (
	sqliteKeys = ` FROM rungs_items WHERE namespace = $1 AND key IN (SELECT value FROM json_each($2))`
	// The LIMIT forces a lookup for each key. Given a list, the planner reads
	// a whole namespace that it takes to be small, and keeps that plan.
	postgresKeys = ` FROM json_array_elements_text($2::text::json) AS wanted (name),
		LATERAL (SELECT * FROM rungs_items WHERE namespace = $1 AND key = name LIMIT 1) AS item`
)

func sqlite() *dialect {
	return &dialect{
		embedded:   true,
		hasSchema:  `SELECT count(*) > 0 FROM sqlite_schema WHERE name = 'rungs_schema'`,
		migrations: []string{sqliteVersion1},
		// This changes nothing, but takes the write lock before any read.
		lock:        `UPDATE rungs_schema SET version = version WHERE false`,
		getItems:    `SELECT ` + itemColumns + sqliteKeys,
		getVersions: `SELECT key, version` + sqliteKeys,
		sweepItems: `DELETE FROM rungs_items WHERE rowid IN (
			SELECT rowid FROM rungs_items WHERE namespace = $1 AND expires <= $2 LIMIT $3)`,
		appendIfUnchanged: appendIfUnchanged(`json_each($12)`),
	}
}

func postgres() *dialect {
	return &dialect{
		hasSchema:  `SELECT to_regclass('rungs_schema') IS NOT NULL`,
		migrations: []string{postgresVersion1},
		// The timeout frees the locks of a client that has frozen or lost its
		// network. It lasts for this transaction only.
		lock: `SELECT set_config('idle_in_transaction_session_timeout', '30s', true),
			CASE WHEN exclusive THEN pg_advisory_xact_lock(id) ELSE pg_advisory_xact_lock_shared(id) END
			FROM unnest($1::text::bigint[], $2::text::boolean[]) AS locks (id, exclusive)`,
		getItems:    `SELECT ` + itemColumns + postgresKeys,
		getVersions: `SELECT key, version` + postgresKeys,
		// A sweep waits for no row, so it cannot be part of a deadlock.
		sweepItems: `DELETE FROM rungs_items WHERE ctid = ANY (ARRAY(
			SELECT ctid FROM rungs_items WHERE namespace = $1 AND expires <= $2
			ORDER BY expires LIMIT $3 FOR UPDATE SKIP LOCKED))`,
		appendIfUnchanged: appendIfUnchanged(`json_each_text($12::text::json)`),
	}
}

// dialectOf asks the database, since its driver may be wrapped. Both can
// answer the question, so neither logs an error.
func dialectOf(ctx context.Context, db *sql.DB) (*dialect, error) {
	var truth string
	if err := db.QueryRowContext(ctx, `SELECT CAST(1 = 1 AS TEXT)`).Scan(&truth); err != nil {
		return nil, fmt.Errorf("no answer from SQLite or PostgreSQL: %w", err)
	}
	if truth == "1" {
		return sqlite(), nil
	}
	return postgres(), nil
}
