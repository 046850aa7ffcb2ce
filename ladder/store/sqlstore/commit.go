package sqlstore

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/rungs/rungs/ladder/store"
)

// A change is a commit in the form in which it waits for its group.
type change struct {
	now    time.Time
	expect []store.Expect
	writes []store.Write
	adds   []store.Add
	// entry is nil if the commit has none.
	entry *row
}

type changeCall = call[*change]

// Commit implements [store.Store]. Commits that arrive together share one
// transaction, in which each is applied or refused by itself, in order.
//
// If the error is [store.ErrUnknownOutcome], c may have been applied. It is
// never applied in part, or twice.
func (s *Store) Commit(ctx context.Context, namespace string, c store.Commit) error {
	if s.readOnly {
		return errReadOnly
	}
	namespace = term(namespace)
	ch := &change{now: c.Now, expect: slices.Clone(c.Expect), writes: slices.Clone(c.Writes), adds: slices.Clone(c.Adds)}
	bytes := len(c.Entry.Sealed)
	for _, w := range c.Writes {
		bytes += len(w.Value)
	}
	for _, key := range ch.keys() {
		if err := checkKey(key); err != nil {
			return err
		}
		bytes += len(key)
	}
	if c.Entry.ID != "" {
		ch.entry = rowOf(&c.Entry)
	}
	s.sweepSome(ctx, namespace, &c)
	err := retry(ctx, "committing", func() error { return s.commits.do(ctx, namespace, ch, bytes) })
	switch {
	case errors.Is(err, store.ErrConflict):
		return store.ErrConflict
	case errors.Is(err, errLeft):
		err = unknown(err)
	}
	if errors.Is(err, store.ErrUnknownOutcome) {
		s.unsettled.Store(namespace, ch)
	}
	return err
}

// settle waits for the commits whose outcome is unknown, which may still be
// running, by putting an empty one behind them. Otherwise a host that cancels
// such a decision at once would find nothing, and its charge would then land.
func (s *Store) settle(ctx context.Context, namespace string) {
	last, found := s.unsettled.Load(namespace)
	if found && s.commits.do(ctx, namespace, new(change), 0) == nil {
		s.unsettled.CompareAndDelete(namespace, last)
	}
}

func (ch *change) keys() []string {
	keys := make([]string, 0, len(ch.expect)+len(ch.writes)+len(ch.adds))
	for _, e := range ch.expect {
		keys = append(keys, e.Key)
	}
	for _, w := range ch.writes {
		keys = append(keys, w.Key)
	}
	for _, a := range ch.adds {
		keys = append(keys, a.Key)
	}
	return keys
}

// commitGroup makes one attempt. If the database refuses the whole group, the
// cause may lie in one commit, so each then has an attempt of its own.
func (s *Store) commitGroup(ctx context.Context, namespace string, calls []*changeCall) {
	apply := s.commitInPostgres
	if s.embedded {
		apply = s.commitInSQLite
	}
	err := apply(ctx, namespace, calls)
	switch {
	case err == nil:
	case len(calls) > 1 && refused(err) && !transient(err):
		for i := range calls {
			s.commitGroup(ctx, namespace, calls[i:i+1])
		}
	default:
		for _, c := range calls {
			c.err = err
		}
	}
}

func unknown(err error) error { return fmt.Errorf("%w: %w", store.ErrUnknownOutcome, err) }

// committed interprets the result of the step that commits a transaction.
func committed(err error) error {
	if err == nil || refused(err) {
		return err
	}
	return unknown(err)
}

// newVersion draws 63 random bits, so that no shared counter is written and no
// deleted key has to be remembered.
func newVersion() int64 { return 1 + rand.Int64N(math.MaxInt64) }
