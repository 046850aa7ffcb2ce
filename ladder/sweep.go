package ladder

import (
	"context"
	"time"

	"github.com/rungs/rungs/ladder/internal/consent"
	"github.com/rungs/rungs/ladder/store"
	"github.com/rungs/rungs/record"
)

// Sweep removes the records and events older than before, and journals that it
// did. The SQL stores keep that event and the hashes of what went, so the journal
// still passes an audit. For an audit that checks signatures, the engine that
// sweeps needs [WithSigner].
//
// With a zero time it removes no record, and all the state that has expired by
// the engine's clock. With any other, the SQL stores leave expired state to their
// commits, which allow for a clock that jumps. Other stores remove it too.
func (e *Engine) Sweep(ctx context.Context, before time.Time) (err error) {
	defer recoverInto(&err)
	now, sweep := e.clock.Now(), record.Sweep{Before: before.UTC()}
	if before.IsZero() {
		return e.store.Sweep(ctx, e.namespace, now, before)
	}
	if err := checkDigestKey(ctx, e, now, true); err != nil {
		return err
	}
	z := e.zone.Load()
	if pruner, prunes := e.store.(store.Pruner); prunes {
		return prune(ctx, e, z, pruner, sweep)
	}
	old, err := e.store.Records(ctx, e.namespace, Query{Until: before, Limit: 1})
	if err == nil {
		err = e.store.Sweep(ctx, e.namespace, now, before)
	}
	if err != nil || len(old.Records) == 0 {
		return err
	}
	return journalSweep(ctx, e, z, sweep)
}

func prune(ctx context.Context, e *Engine, z *zone, pruner store.Pruner, sweep record.Sweep) (err error) {
	sweep.Tree, _, err = e.extendedTree(ctx, e.begin(ctx, e.clock.Now()).Txn)
	if err != nil {
		return err
	}
	return pruner.Prune(ctx, e.namespace, sweep.Before, sweep.Tree.Size, func(entries int64) error {
		sweep.Entries = entries
		if z.signer != nil {
			if err := sweep.Sign(z.signer); err != nil {
				return err
			}
		}
		return journalSweep(ctx, e, z, sweep)
	})
}

func journalSweep(ctx context.Context, e *Engine, z *zone, sweep record.Sweep) error {
	return e.change(ctx, z, func(*consent.Ledger) (record.Event, error) {
		return record.Event{Kind: record.KindSweep, Subject: sweep.Before.Format(time.RFC3339Nano), Sweep: &sweep}, nil
	})
}
