package sqlstore

import (
	"context"
	"database/sql"
	_ "embed"
	"errors"
	"fmt"
)

// A released migration never changes: add another to both dialects.
var (
	//go:embed schema/sqlite-1.sql
	sqliteVersion1 string
	//go:embed schema/postgres-1.sql
	postgresVersion1 string
)

// ErrNewerSchema means that a later release of rungs made or migrated the
// tables. This one leaves them as they are.
var ErrNewerSchema = errors.New("the tables are from a newer release of rungs")

// schemaLock is the advisory lock that a migration holds: "rungs_db" in ASCII.
const schemaLock = `SELECT pg_advisory_xact_lock(8247619683195249762)`

const schemaVersion = `SELECT coalesce(max(version), 0) FROM rungs_schema`

// migrate brings the tables up to date, in one transaction.
func (s *Store) migrate(ctx context.Context) error {
	var exists bool
	if err := s.db.QueryRowContext(ctx, s.hasSchema).Scan(&exists); err != nil {
		return err
	}
	if exists {
		if version, err := s.readVersion(s.db.QueryRowContext(ctx, schemaVersion)); err != nil || version == len(s.migrations) {
			return err
		}
	}
	if s.embedded {
		// The mode stays with the file, and cannot be set in a transaction.
		if _, err := s.db.ExecContext(ctx, `PRAGMA journal_mode = WAL`); err != nil {
			return err
		}
	}
	return s.transact(ctx, func(tx *sql.Tx) error { return s.applyMigrations(ctx, tx) })
}

func (s *Store) applyMigrations(ctx context.Context, tx *sql.Tx) error {
	if !s.embedded {
		if _, err := tx.ExecContext(ctx, schemaLock); err != nil {
			return err
		}
	}
	if _, err := tx.ExecContext(ctx, `CREATE TABLE IF NOT EXISTS rungs_schema (version INTEGER PRIMARY KEY)`); err != nil {
		return err
	}
	// Another process may have migrated since this one first looked.
	version, err := s.readVersion(tx.QueryRowContext(ctx, schemaVersion))
	if err != nil {
		return err
	}
	for ; version < len(s.migrations); version++ {
		script := fmt.Sprintf("%s INSERT INTO rungs_schema VALUES (%d)", s.migrations[version], version+1)
		if _, err := tx.ExecContext(ctx, script); err != nil {
			return fmt.Errorf("migrating to schema version %d: %w", version+1, err)
		}
	}
	return nil
}

func (s *Store) readVersion(row *sql.Row) (version int, err error) {
	switch err := row.Scan(&version); {
	case err != nil:
		return 0, err
	case version > len(s.migrations):
		return 0, fmt.Errorf("%w: their schema is version %d, and this release knows up to %d; upgrade it to use them",
			ErrNewerSchema, version, len(s.migrations))
	case version < 0:
		return 0, fmt.Errorf("rungs_schema holds version %d, which no release wrote", version)
	}
	return version, nil
}
