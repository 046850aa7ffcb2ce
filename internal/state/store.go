package state

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/stdlib"
	_ "modernc.org/sqlite" // the driver

	"github.com/rungs/rungs/ladder/store/sqlstore"
)

// maxConnections keeps a burst of requests from using up PostgreSQL's.
const maxConnections = 16

// A Store is a ladder.Store that owns its database.
type Store struct {
	*sqlstore.Store
	// Path is the SQLite file, and is empty for PostgreSQL.
	Path string
	db   *sql.DB
}

// open opens sqlite:PATH or postgres://..., and creates the file, its folder
// and the tables if need be. No error quotes a PostgreSQL address, which may
// hold a password.
func open(ctx context.Context, address string) (*Store, error) {
	return connect(ctx, address, createSQLite, sqlstore.New)
}

// Read opens a store that exists, and neither migrates nor writes to it.
func Read(ctx context.Context, address string) (*Store, error) {
	s, err := connect(ctx, address, readSQLite, sqlstore.NewReader)
	if err != nil {
		return nil, fmt.Errorf("cannot open the store: %w", err)
	}
	return s, nil
}

func connect(
	ctx context.Context, address string,
	openFile func(path string) (*sql.DB, error), newStore func(context.Context, *sql.DB) (*sqlstore.Store, error),
) (*Store, error) {
	var s Store
	var err error
	switch scheme, path, _ := strings.Cut(address, ":"); {
	case scheme == "sqlite" && path != "":
		s.Path = path
		s.db, err = openFile(path)
	case (scheme == "postgres" || scheme == "postgresql") && strings.HasPrefix(path, "//"):
		s.db, err = openPostgres(address)
	default:
		err = errors.New("its address must be sqlite:PATH or postgres://USER@HOST/DATABASE")
	}
	if err != nil {
		return nil, err
	}
	s.db.SetMaxOpenConns(maxConnections)
	s.db.SetMaxIdleConns(maxConnections)
	s.Store, err = newStore(ctx, s.db)
	if err != nil {
		return nil, errors.Join(err, s.db.Close())
	}
	return &s, nil
}

// Close closes the database.
func (s *Store) Close() error { return errors.Join(s.Store.Close(), s.db.Close()) }

func createSQLite(path string) (*sql.DB, error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return nil, err
	}
	// SQLite would let others read a new file. Its journals copy this one's mode.
	if file, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o600); err == nil {
		file.Close()
	} else if !errors.Is(err, os.ErrExist) {
		return nil, err
	}
	return openSQLite(path, "")
}

func readSQLite(path string) (*sql.DB, error) {
	if _, err := os.Stat(path); err != nil {
		return nil, err
	}
	return openSQLite(path, "mode=ro")
}

func openSQLite(path, settings string) (*sql.DB, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	// As a URL, so that ? and # in a name are not read as settings.
	return sql.Open("sqlite", (&url.URL{Scheme: "file", Path: filepath.ToSlash(path), RawQuery: settings, OmitHost: true}).String())
}

func openPostgres(address string) (*sql.DB, error) {
	// A bare / ? or # in a password ends the host early, and the driver's
	// errors would then quote the password's parts as a host or a database.
	_, rest, _ := strings.Cut(address, "//")
	early := strings.IndexAny(rest, "/?#")
	config, err := pgx.ParseConfig(address)
	if err != nil || strings.Count(rest, "@") > 1 || early >= 0 && strings.Contains(rest[early:], "@") {
		return nil, errors.New("its address is not valid: check its settings and the files that they name, and percent-encode any / ? # @ or % in a value")
	}
	return stdlib.OpenDB(*config), nil
}
