package sqlstore

import (
	"context"
	"database/sql"
	"encoding/json"
	"fmt"

	"github.com/rungs/rungs/ladder/store"
)

const (
	callCommit = `SELECT rungs_commit($1, $2::text::json, $3::text::jsonb, $4, $5)`
	callGet    = `SELECT ` + itemColumns + ` FROM rungs_get($1, $2::text::json)`
	// wrongIsolation is the state that rungs_commit raises.
	wrongIsolation = "RG001"
	// idleTimeout frees the lock of a client that has frozen or lost its network.
	idleTimeout = `SET LOCAL idle_in_transaction_session_timeout = '30s'`
)

// commitInPostgres sends the group as one statement, so that the namespace's
// lock is never held while the server waits for the client.
func (s *Store) commitInPostgres(ctx context.Context, namespace string, calls []*changeCall) error {
	r := request{places: map[string]int{}, data: make([]byte, 0, 1024*len(calls))}
	for _, c := range calls {
		r.add(c.ctx, c.job)
	}
	commits, _ := json.Marshal(r.commits) // strings and integers always marshal
	args := []any{namespace, jsonList(r.keys), string(commits), string(r.entries), r.data}
	outcomes, err := s.send(ctx, args)
	if stateOf(err) == wrongIsolation {
		s.strict.Store(true)
		outcomes, err = s.send(ctx, args)
	}
	if err != nil {
		return err
	}
	if len(outcomes) != len(calls) {
		return unknown(fmt.Errorf("rungs_commit gave %d outcomes for %d commits", len(outcomes), len(calls)))
	}
	for i, c := range calls {
		switch outcomes[i] {
		case 'c':
			c.err = store.ErrConflict
		case 'l':
			c.err = context.DeadlineExceeded
		}
	}
	return nil
}

// send calls rungs_commit. It takes a connection itself, since database/sql
// would send the statement again if the driver said that the first was broken.
func (s *Store) send(ctx context.Context, args []any) (outcomes string, err error) {
	if s.strict.Load() {
		err := s.transact(ctx, func(tx *sql.Tx) error {
			if _, err := tx.ExecContext(ctx, idleTimeout); err != nil {
				return err
			}
			return s.one(ctx, tx, callCommit, args, &outcomes)
		})
		return outcomes, err
	}
	conn, err := s.db.Conn(ctx)
	if err != nil {
		return "", err
	}
	defer conn.Close()
	err = conn.QueryRowContext(ctx, callCommit, s.arguments(callCommit, args)...).Scan(&outcomes)
	return outcomes, committed(err)
}
