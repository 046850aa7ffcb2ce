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

	"github.com/rungs/rungs/ladder/store"
)

// Store is a [store.Store] in an SQL database. It holds no connection between
// calls, and never more than one in a call.
type Store struct {
	db *sql.DB
	*dialect
	// prepared holds the frequent statements, by their text, where the driver
	// does not keep them itself.
	prepared map[string]*sql.Stmt
	// turn queues this Store's writers where the database takes one at a time.
	turn chan struct{}
}

var _ store.Store = (*Store)(nil)

// New returns a store in db, creating or migrating its tables if need be. Any
// number of processes may call it at once. When the tables are up to date it
// writes nothing; when a later release made them, it returns [ErrNewerSchema].
//
// An SQLite file is put in WAL mode when the tables are made. An SQLite
// database in memory lives in its connection, so New limits db to one.
func New(ctx context.Context, db *sql.DB) (*Store, error) {
	if db == nil {
		return nil, errors.New("sqlstore: the database is nil")
	}
	s := &Store{db: db}
	if err := retry(ctx, "opening the database", func() error { return s.open(ctx) }); err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}

func (s *Store) open(ctx context.Context) (err error) {
	if s.dialect, err = dialectOf(ctx, s.db); err != nil {
		return err
	}
	if s.embedded {
		if err := s.keepMemory(ctx); err != nil {
			return err
		}
	}
	if err := s.migrate(ctx); err != nil || !s.embedded {
		return err
	}
	s.turn = make(chan struct{}, 1)
	return s.prepare(ctx, s.lock, s.getItems, s.getVersions, putItem, deleteItem, addToCounter, appendEntry, s.appendIfUnchanged)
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
