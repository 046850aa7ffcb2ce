package sqlstore

import (
	"context"
	"database/sql"
	"encoding/json"
	"fmt"
	"time"

	"github.com/rungs/rungs/ladder/store"
	"github.com/rungs/rungs/record"
)

const (
	callCommit = `SELECT rungs_commit($1, $2::text::jsonb, $3::text::json, $4)`
	// wrongIsolation is the state that rungs_commit raises.
	wrongIsolation = "RG001"
	// idleTimeout frees the lock of a client that has frozen or lost its network.
	idleTimeout = `SET LOCAL idle_in_transaction_session_timeout = '30s'`
)

// A request is the arguments of rungs_commit.
type request struct {
	commits []sentCommit
	entries []sentEntry
	data    []byte
}

type sentCommit struct {
	Now     int64 `json:"now"`
	Version int64 `json:"version"`
	// Patience is the microseconds left until the caller's deadline.
	Patience *int64       `json:"patience,omitempty"`
	Expect   []sentExpect `json:"expect,omitempty"`
	Writes   []sentWrite  `json:"writes,omitempty"`
	Adds     []sentAdd    `json:"adds,omitempty"`
}

type sentExpect struct {
	Key     string `json:"key"`
	Version int64  `json:"version"`
}

type sentWrite struct {
	Key      string `json:"key"`
	Expires  *int64 `json:"expires,omitempty"`
	Delete   bool   `json:"delete,omitempty"`
	IfAbsent bool   `json:"if_absent,omitempty"`
	span
}

type sentAdd struct {
	Key     string         `json:"key"`
	Amount  record.Amount  `json:"amount"`
	Limit   *record.Amount `json:"limit,omitempty"`
	Expires int64          `json:"expires"`
}

// A sentEntry's span starts at its digest, and has the length of the text after that.
type sentEntry struct {
	Commit int   `json:"commit"`
	At     int64 `json:"at"`
	terms
	span
}

// A span is a range of a request's data. As in SQL, the first byte is number 1.
type span struct {
	Start  int `json:"start"`
	Length int `json:"length"`
}

func (r *request) add(ctx context.Context, ch *change) {
	c := sentCommit{Now: ch.now.UnixMicro(), Version: newVersion()}
	if deadline, set := ctx.Deadline(); set {
		c.Patience = new(time.Until(deadline).Microseconds())
	}
	if ctx.Err() != nil {
		c.Patience = new(int64(-1))
	}
	for _, e := range ch.expect {
		c.Expect = append(c.Expect, sentExpect(e))
	}
	for _, w := range ch.writes {
		c.Writes = append(c.Writes, sentWrite{w.Key, micros(w.Expires), w.Delete, w.IfAbsent, span{len(r.data) + 1, len(w.Value)}})
		r.data = append(r.data, w.Value...)
	}
	for _, a := range ch.adds {
		sent := sentAdd{Key: a.Key, Amount: a.Amount, Expires: a.Expires.UnixMicro()}
		if a.Limited {
			sent.Limit = &a.Limit
		}
		c.Adds = append(c.Adds, sent)
	}
	r.commits = append(r.commits, c)
	if e := ch.entry; e != nil {
		r.entries = append(r.entries, sentEntry{len(r.commits), e.leaf.Micros, e.terms, span{len(r.data) + 1, len(e.sealed)}})
		r.data = append(append(r.data, e.leaf.Digest[:]...), e.sealed...)
	}
}

// commitInPostgres sends the group as one statement, so that the namespace's
// lock is never held while the server waits for the client.
func (s *Store) commitInPostgres(ctx context.Context, namespace string, calls []*changeCall) error {
	r := request{entries: []sentEntry{}, data: make([]byte, 0, 1024*len(calls))}
	for _, c := range calls {
		r.add(c.ctx, c.job)
	}
	commits, _ := json.Marshal(r.commits) // strings and integers always marshal
	entries, _ := json.Marshal(r.entries)
	outcomes, err := s.send(ctx, namespace, string(commits), string(entries), r.data)
	if stateOf(err) == wrongIsolation {
		s.strict.Store(true)
		outcomes, err = s.send(ctx, namespace, string(commits), string(entries), r.data)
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
func (s *Store) send(ctx context.Context, args ...any) (outcomes string, err error) {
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
	err = conn.QueryRowContext(ctx, callCommit, s.arguments(args)...).Scan(&outcomes)
	return outcomes, committed(err)
}
