package sqlstore

import (
	"context"
	"database/sql"
)

// write retries an attempt to change the database. Where there is one writer
// at a time, this Store's own wait in line rather than poll for the lock.
func (s *Store) write(ctx context.Context, doing string, attempt func() error) error {
	return retry(ctx, doing, func() error {
		if s.turn != nil {
			select {
			case s.turn <- struct{}{}:
				defer func() { <-s.turn }()
			case <-ctx.Done():
				return ctx.Err()
			}
		}
		return attempt()
	})
}

// transact commits what do does, unless it fails.
func (s *Store) transact(ctx context.Context, do func(*sql.Tx) error) error {
	var options sql.TxOptions
	if !s.embedded {
		// Whatever the server's default is: a read must see what was
		// committed while the transaction waited for its locks.
		options.Isolation = sql.LevelReadCommitted
	}
	tx, err := s.db.BeginTx(ctx, &options)
	if err != nil {
		return err
	}
	defer func() { _ = tx.Rollback() }()
	if err := do(tx); err != nil {
		return err
	}
	return tx.Commit()
}

// exec runs a statement in tx, or by itself if tx is nil, and returns the
// number of rows that it changed.
func (s *Store) exec(ctx context.Context, tx *sql.Tx, query string, args ...any) (int64, error) {
	var result sql.Result
	var err error
	switch stmt := s.statement(ctx, tx, query); {
	case stmt != nil:
		result, err = stmt.ExecContext(ctx, args...)
	case tx != nil:
		result, err = tx.ExecContext(ctx, query, args...)
	default:
		result, err = s.execOnce(ctx, query, args)
	}
	if err != nil {
		return 0, err
	}
	return result.RowsAffected()
}

// execOnce is DB.ExecContext, less its replay of a statement on another
// connection when the driver reports that the first is broken.
func (s *Store) execOnce(ctx context.Context, query string, args []any) (sql.Result, error) {
	conn, err := s.db.Conn(ctx)
	if err != nil {
		return nil, err
	}
	defer conn.Close()
	return conn.ExecContext(ctx, query, args...)
}

// each runs a query in tx, or by itself if tx is nil, and calls scan on each row.
func (s *Store) each(ctx context.Context, tx *sql.Tx, scan func(*sql.Rows) error, query string, args ...any) error {
	var rows *sql.Rows
	var err error
	switch stmt := s.statement(ctx, tx, query); {
	case stmt != nil:
		rows, err = stmt.QueryContext(ctx, args...)
	case tx != nil:
		rows, err = tx.QueryContext(ctx, query, args...)
	default:
		rows, err = s.db.QueryContext(ctx, query, args...)
	}
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		if err := scan(rows); err != nil {
			return err
		}
	}
	return rows.Err()
}

// statement returns the query's prepared form, or nil if it has none.
func (s *Store) statement(ctx context.Context, tx *sql.Tx, query string) *sql.Stmt {
	stmt := s.prepared[query]
	if stmt != nil && tx != nil {
		return tx.StmtContext(ctx, stmt)
	}
	return stmt
}
