package sqlstore

import (
	"context"
	"fmt"
	"math/rand/v2"
	"time"

	"github.com/rungs/rungs/ladder/store"
	"github.com/rungs/rungs/ladder/store/internal/horizon"
	"github.com/rungs/rungs/record"
)

const (
	// sweepBatch is the most rows that Sweep deletes in one transaction.
	sweepBatch = 500
	// About once in sweepEvery changed keys, a commit deletes up to sweepRate
	// times that many expired ones.
	sweepEvery, sweepRate = 256, 4
	// sweepGrace spares what has only just expired, for the replica whose
	// clock is slow and the decision that is yet to commit.
	sweepGrace = 10 * time.Minute

	readHorizon = `SELECT believed, doubted, changes FROM rungs_horizons WHERE namespace = $1`
	keepHorizon = `INSERT INTO rungs_horizons VALUES ($1, $2, $3, $4) ON CONFLICT (namespace)
		DO UPDATE SET believed = excluded.believed, doubted = excluded.doubted, changes = excluded.changes`
)

// Sweep implements [store.Store]. It deletes in small transactions and rests
// between them, so that decisions go on meanwhile.
//
// An audit takes the entries that it removes for lost. To remove records, call
// the engine's Sweep, which journals what it does.
func (s *Store) Sweep(ctx context.Context, namespace string, now, recordsBefore time.Time) error {
	if err := s.drain(ctx, s.sweepItems, term(namespace), now.UnixMicro(), sweepBatch); err != nil || recordsBefore.IsZero() {
		return err
	}
	return s.remove(ctx, s.search(namespace, store.Query{Until: recordsBefore}))
}

// Prune implements [store.Pruner].
func (s *Store) Prune(ctx context.Context, namespace string, before time.Time, size int64, announce func(entries int64) error) error {
	if before.IsZero() {
		return nil
	}
	old := s.search(namespace, store.Query{Until: before})
	old.also = fmt.Sprintf(" AND j.position + 0 < %d AND j.kind <> '%s'", size, record.KindSweep)
	counted := *old
	query := "SELECT count(*) FROM (" + counted.all("") + ") AS old"
	var entries int64
	err := s.read(ctx, "sweeping", func() error { return s.one(ctx, nil, query, counted.args, &entries) })
	if err != nil || entries == 0 {
		return err
	}
	if err := announce(entries); err != nil {
		return err
	}
	return s.remove(ctx, old)
}

func (s *Store) remove(ctx context.Context, old *search) error {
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
			deleted, err = s.count(ctx, nil, query, args...)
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
// commit in its life. If it fails, a later commit makes up for it.
func (s *Store) sweepSome(ctx context.Context, namespace string, c *store.Commit) {
	changed := len(c.Writes) + len(c.Adds)
	if rand.N(sweepEvery) >= changed {
		return
	}
	changed = max(changed, sweepEvery)
	_ = s.write(ctx, "sweeping", func() error {
		var h horizon.Horizon
		if err := s.one(ctx, nil, readHorizon, []any{namespace}, &h.Believed, &h.Doubted, &h.Changes); err != nil {
			return err
		}
		h.Observe(c.Now, changed, sweepGrace)
		if err := s.exec(ctx, nil, keepHorizon, namespace, h.Believed, h.Doubted, h.Changes); err != nil {
			return err
		}
		return s.exec(ctx, nil, s.sweepItems, namespace, h.Believed-sweepGrace.Microseconds(), sweepRate*changed)
	})
}
