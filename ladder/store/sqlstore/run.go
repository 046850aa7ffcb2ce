package sqlstore

import (
	"context"
	"database/sql"
)

// write retries an attempt to change the database.
func (s *Store) write(ctx context.Context, doing string, attempt func() error) error {
	if s.readOnly {
		return errReadOnly
	}
	return retry(ctx, doing, func() error { return s.inTurn(ctx, attempt) })
}

// inTurn makes this Store's writers wait in line rather than poll for the
// lock, where the database takes one at a time.
func (s *Store) inTurn(ctx context.Context, attempt func() error) error {
	if s.turn != nil {
		select {
		case s.turn <- struct{}{}:
			defer func() { <-s.turn }()
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	return attempt()
}

// read retries an attempt that changes nothing, also if its connection was
// ended. Every connection in the pool may have been, and each fails once.
func (s *Store) read(ctx context.Context, doing string, attempt func() error) error {
	return retry(ctx, doing, func() error {
		err := attempt()
		if !disconnected(err) {
			return err
		}
		for tries := s.db.Stats().OpenConnections + 1; tries > 0 && disconnected(err) && ctx.Err() == nil; tries-- {
			err = attempt()
		}
		return err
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
	if err := ctx.Err(); err != nil {
		return err
	}
	return committed(tx.Commit())
}

// exec runs a statement in tx, or by itself if tx is nil.
func (s *Store) exec(ctx context.Context, tx *sql.Tx, query string, args ...any) error {
	_, err := s.count(ctx, tx, query, args...)
	return err
}

// count is exec, and returns the number of rows that were changed.
func (s *Store) count(ctx context.Context, tx *sql.Tx, query string, args ...any) (int64, error) {
	var result sql.Result
	var err error
	switch stmt := s.statement(ctx, tx, query); {
	case stmt != nil:
		result, err = stmt.ExecContext(ctx, args...)
	case tx != nil:
		result, err = tx.ExecContext(ctx, query, s.arguments(query, args)...)
	default:
		result, err = s.db.ExecContext(ctx, query, s.arguments(query, args)...)
	}
	if err != nil {
		return 0, err
	}
	return result.RowsAffected()
}

// each runs a query in tx, or by itself if tx is nil, and calls scan on each row.
func (s *Store) each(ctx context.Context, tx *sql.Tx, scan func(*sql.Rows) error, query string, args ...any) error {
	var rows *sql.Rows
	var err error
	switch stmt := s.statement(ctx, tx, query); {
	case stmt != nil:
		rows, err = stmt.QueryContext(ctx, args...)
	case tx != nil:
		rows, err = tx.QueryContext(ctx, query, s.arguments(query, args)...)
	default:
		rows, err = s.db.QueryContext(ctx, query, s.arguments(query, args)...)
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

// one reads a query's only row. With no row, it leaves into as it is.
func (s *Store) one(ctx context.Context, tx *sql.Tx, query string, args []any, into ...any) error {
	return s.each(ctx, tx, func(rows *sql.Rows) error { return rows.Scan(into...) }, query, args...)
}

// arguments leaves a statement named only if it is one of the two that decisions
// make. The plans of the others should fit their arguments.
func (s *Store) arguments(query string, args []any) []any {
	if s.unnamed == nil || s.direct && (query == callCommit || query == callGet) {
		return args
	}
	return append([]any{s.unnamed}, args...)
}

// statement returns the query's prepared form, or nil if it has none.
func (s *Store) statement(ctx context.Context, tx *sql.Tx, query string) *sql.Stmt {
	stmt := s.prepared[query]
	if stmt != nil && tx != nil {
		return tx.StmtContext(ctx, stmt)
	}
	return stmt
}
