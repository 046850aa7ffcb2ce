// Package sqlstore keeps an engine's state and journal in SQLite, for the
// processes of one machine, or in PostgreSQL, for many machines.
//
// Open a database with modernc.org/sqlite or github.com/jackc/pgx/v5/stdlib,
// and pass it to [New]. It needs no settings, and may hold other tables: all
// that this package creates has a name that starts with rungs_.
package sqlstore

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"

	"github.com/rungs/rungs/ladder/store"
)

// Store is a [store.Store] in an SQL database. It holds no connection and runs
// no goroutine between calls, and never needs more than one connection.
type Store struct {
	db *sql.DB
	*dialect
	readOnly bool
	commits  grouper[*change]
	lookups  grouper[*lookup]
	// unsettled has, by namespace, the last commit that may still be running.
	unsettled sync.Map

	// prepared holds SQLite's frequent statements, by their text.
	prepared map[string]*sql.Stmt
	// turn queues this Store's writers where the database takes one at a time.
	turn chan struct{}

	route
	// strict is set once PostgreSQL's default isolation is known not to be
	// read committed, so that a commit has to begin a transaction that is.
	strict atomic.Bool
}

var _ store.Pruner = (*Store)(nil)

var errReadOnly = errors.New("sqlstore: the store was opened only for reading")

// New returns a store in db, creating or migrating its tables if need be. Any
// number of processes may call it at once. When the tables are up to date it
// writes nothing; when a later release made them, it returns [ErrNewerSchema].
//
// An SQLite file is put in WAL mode. An SQLite database in memory lives in its
// connection, so New limits db to one.
func New(ctx context.Context, db *sql.DB) (*Store, error) { return open(ctx, db, false) }

// NewReader returns a store that never writes to db. The tables must be there
// and up to date.
func NewReader(ctx context.Context, db *sql.DB) (*Store, error) { return open(ctx, db, true) }

func open(ctx context.Context, db *sql.DB, readOnly bool) (*Store, error) {
	if db == nil {
		return nil, errors.New("sqlstore: the database is nil")
	}
	s := &Store{db: db, readOnly: readOnly}
	s.commits.run, s.lookups.run = s.commitGroup, s.getGroup
	// Opening can be repeated, whatever became of an attempt.
	if err := s.read(ctx, "opening the database", func() error { return s.setUp(ctx) }); err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}

func (s *Store) setUp(ctx context.Context) error {
	if err := s.findDialect(ctx); err != nil {
		return err
	}
	if s.embedded {
		if err := s.keepMemory(ctx); err != nil {
			return err
		}
	}
	if s.readOnly {
		return s.checkVersion(ctx)
	}
	if err := s.migrate(ctx); err != nil || !s.embedded {
		return err
	}
	s.turn = make(chan struct{}, 1)
	return s.prepare(ctx, writeLock, s.getItems, getHeads, putItem, deleteItem, journalEnd, appendEntry, appendLeaves)
}

func (s *Store) checkVersion(ctx context.Context) error {
	switch version, err := s.version(ctx); {
	case err != nil || version == latest:
		return err
	case version == 0:
		return errors.New("it has no tables of rungs")
	default:
		return fmt.Errorf("its schema is version %d, and reading needs %d: start an engine of this release on it, or on a copy, to migrate it",
			version, latest)
	}
}

// keepMemory stops the pool from opening a second, empty database beside one
// that has no file.
func (s *Store) keepMemory(ctx context.Context) error {
	var seq int
	var name, file string
	err := s.db.QueryRowContext(ctx, `PRAGMA database_list`).Scan(&seq, &name, &file)
	if err == nil && file == "" {
		s.db.SetMaxOpenConns(1)
	}
	return err
}

func (s *Store) prepare(ctx context.Context, queries ...string) error {
	if s.prepared == nil {
		s.prepared = map[string]*sql.Stmt{}
	}
	for _, query := range queries {
		if s.prepared[query] != nil {
			continue
		}
		stmt, err := s.db.PrepareContext(ctx, query)
		if err != nil {
			return fmt.Errorf("preparing a statement: %w", err)
		}
		s.prepared[query] = stmt
	}
	return nil
}

// Close releases the store's prepared statements, and leaves the database
// open. It is needed only if the database outlives the store.
func (s *Store) Close() error {
	var errs []error
	for _, stmt := range s.prepared {
		errs = append(errs, stmt.Close())
	}
	return errors.Join(errs...)
}
