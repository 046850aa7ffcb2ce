package sqlstore

import (
	"context"
	"math/rand/v2"
	"time"

	"github.com/rungs/rungs/ladder/store"
)

const (
	// sweepBatch is the most rows that Sweep deletes in one transaction.
	sweepBatch = 500
	// About once in sweepEvery changed keys, a commit deletes up to sweepRate
	// times that many expired ones.
	sweepEvery, sweepRate = 32, 4
	// sweepGrace spares what has only just expired, for the replica whose
	// clock is slow and the decision that is yet to commit.
	sweepGrace = 10 * time.Minute
)

// Sweep implements [store.Store]. It deletes in small transactions and rests
// between them, so that decisions go on meanwhile. Commits sweep expired items
// as they go: Sweep is needed only to remove records.
func (s *Store) Sweep(ctx context.Context, namespace string, now, recordsBefore time.Time) error {
	namespace = term(namespace)
	if err := s.drain(ctx, s.sweepItems, namespace, now.UnixMicro(), sweepBatch); err != nil || recordsBefore.IsZero() {
		return err
	}
	old := search{Query: store.Query{Until: recordsBefore}, namespace: namespace, embedded: s.embedded}
	var batch string
	if s.embedded {
		batch = "seq IN (SELECT seq FROM (" + old.newest("", sweepBatch) + "))"
	} else {
		batch = "ctid = ANY (ARRAY(SELECT place FROM (" + old.newest(", j.ctid AS place", sweepBatch) + ") AS batch))"
	}
	return s.drain(ctx, "DELETE FROM rungs_journal WHERE "+batch, old.args...)
}

// drain repeats a statement that deletes a batch, until it finds no more.
func (s *Store) drain(ctx context.Context, query string, args ...any) error {
	for {
		var deleted int64
		began := time.Now()
		err := s.write(ctx, "sweeping", func() (err error) {
			deleted, err = s.exec(ctx, nil, query, args...)
			return err
		})
		if err != nil || deleted == 0 {
			return err
		}
		if err := sleep(ctx, time.Since(began)); err != nil {
			return err
		}
	}
}

// sweepSome goes by chance, not by a count, since a process may make only one
// commit in its life. It comes last in a transaction: on PostgreSQL, one that
// holds the rows it swept must have nothing left to wait for.
func (ch change) sweepSome(ctx context.Context, c *store.Commit) error {
	changed := len(c.Writes) + len(c.Adds)
	if rand.N(sweepEvery) >= changed {
		return nil
	}
	_, err := ch.exec(ctx, ch.tx, ch.sweepItems, ch.namespace, c.Now.Add(-sweepGrace).UnixMicro(), sweepRate*max(changed, sweepEvery))
	return err
}
