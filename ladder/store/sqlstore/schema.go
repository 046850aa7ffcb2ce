package sqlstore

import (
	"context"
	"database/sql"
	"embed"
	"errors"
	"fmt"
)

// A released migration never changes: add another, for both dialects.
//
//go:embed schema
var scripts embed.FS

// latest is the version of the schema that this release makes.
const latest = 2

// ErrNewerSchema means that a later release of rungs made or migrated the
// tables. This one leaves them as they are.
var ErrNewerSchema = errors.New("the tables are from a newer release of rungs")

const (
	// schemaLock is the advisory lock that a migration holds: "rungs_db" in ASCII.
	schemaLock    = `SELECT pg_advisory_xact_lock(8247619683195249762)`
	schemaVersion = `SELECT coalesce(max(version), 0) FROM rungs_schema`
	// skippedSchema returns the first name in the search_path, if PostgreSQL
	// passes over it. By default the path starts with $user, which may be absent.
	skippedSchema = `SELECT name FROM substring(current_setting('search_path') FROM '^\s*("(?:[^"]|"")*"|[^,\s]+)') AS word,
		coalesce(replace(substring(word FROM '^"(.*)"$'), '""', '"'), lower(word)) AS name
		WHERE name NOT IN ('$user', 'pg_temp') AND name::name IS DISTINCT FROM current_schema()`
	// oldElsewhere returns the schema in which the first release would have found its tables, unless it is the first.
	oldElsewhere = `SELECT nspname FROM pg_class JOIN pg_namespace AS n ON n.oid = relnamespace
		WHERE pg_class.oid = to_regclass('rungs_schema') AND nspname <> current_schema()
			AND to_regclass(quote_ident(nspname) || '.rungs_leaves') IS NULL`
)

// version returns that of the tables, or 0 if there are none.
func (s *Store) version(ctx context.Context) (int, error) {
	if !s.embedded {
		if err := s.checkSearchPath(ctx); err != nil {
			return 0, err
		}
	}
	var exists bool
	if err := s.one(ctx, nil, s.hasSchema, nil, &exists); err != nil || !exists {
		return 0, err
	}
	return s.readVersion(ctx, nil)
}

// checkSearchPath refuses a path on which the store might start empty by mistake.
func (s *Store) checkSearchPath(ctx context.Context) error {
	var skipped, old string
	switch err := errors.Join(s.one(ctx, nil, skippedSchema, nil, &skipped), s.one(ctx, nil, oldElsewhere, nil, &old)); {
	case err != nil:
		return err
	case skipped != "":
		return fmt.Errorf("the search_path starts with the schema %q, which does not exist or which this role may not use", skipped)
	case old != "":
		return fmt.Errorf("an earlier release kept its tables in the schema %q, which is not the first of the search_path: "+
			"put it first to go on with them, or leave it out to start a new store", old)
	}
	return nil
}

// migrate brings the tables up to date, in one transaction.
func (s *Store) migrate(ctx context.Context) error {
	version, err := s.version(ctx)
	if err == nil && s.embedded {
		err = s.useWAL(ctx)
	}
	if err != nil || version == latest {
		return err
	}
	return s.transact(ctx, func(tx *sql.Tx) error { return s.applyMigrations(ctx, tx) })
}

// useWAL keeps readers from failing commits. The mode stays with a file, but
// not with a copy that VACUUM INTO made. Setting it again writes nothing.
func (s *Store) useWAL(ctx context.Context) error {
	if err := s.exec(ctx, nil, `PRAGMA journal_mode = WAL`); codeOf(err) != sqliteReadOnly {
		return err
	}
	return nil
}

func (s *Store) applyMigrations(ctx context.Context, tx *sql.Tx) error {
	if !s.embedded {
		if err := s.exec(ctx, tx, schemaLock); err != nil {
			return err
		}
	}
	if err := s.exec(ctx, tx, `CREATE TABLE IF NOT EXISTS rungs_schema (version INTEGER PRIMARY KEY)`); err != nil {
		return err
	}
	// Another process may have migrated since this one first looked.
	version, err := s.readVersion(ctx, tx)
	if err != nil {
		return err
	}
	for version < latest {
		version++
		if err := s.migrateTo(ctx, tx, version); err != nil {
			return fmt.Errorf("migrating to schema version %d: %w", version, err)
		}
	}
	return nil
}

func (s *Store) migrateTo(ctx context.Context, tx *sql.Tx, version int) error {
	err := s.runScript(ctx, tx, fmt.Sprint(version))
	if err == nil && version == 2 {
		err = s.logOldEntries(ctx, tx)
		if err == nil {
			err = s.runScript(ctx, tx, "2-end")
		}
	}
	if err != nil {
		return err
	}
	return s.exec(ctx, tx, fmt.Sprintf("INSERT INTO rungs_schema VALUES (%d)", version))
}

func (s *Store) runScript(ctx context.Context, tx *sql.Tx, name string) error {
	script, err := scripts.ReadFile("schema/" + s.name + "-" + name + ".sql")
	if err != nil {
		return err
	}
	return s.exec(ctx, tx, string(script))
}

func (s *Store) readVersion(ctx context.Context, tx *sql.Tx) (version int, err error) {
	switch err := s.one(ctx, tx, schemaVersion, nil, &version); {
	case err != nil:
		return 0, err
	case version > latest:
		return 0, fmt.Errorf("%w: their schema is version %d, and this release knows up to %d; upgrade it to use them",
			ErrNewerSchema, version, latest)
	case version < 0:
		return 0, fmt.Errorf("rungs_schema holds version %d, which no release wrote", version)
	}
	return version, nil
}
