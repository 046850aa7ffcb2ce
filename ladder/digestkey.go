package ladder

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/rungs/rungs/internal/jsonvalue"
	"github.com/rungs/rungs/ladder/internal/state"
	"github.com/rungs/rungs/record"
)

// ErrDigestKey means that the store's state was written under another digest
// key than the engine's, or that only one of them has a key. The engine would
// find no denial, and would start the budgets of sensitive values again.
var ErrDigestKey = errors.New("the digest key is not the one that the store was used with")

const (
	fingerprintKey = "fingerprint"
	noFingerprint  = "none"
	// recheck is how long an engine goes on after another has changed the key.
	recheck = time.Minute
)

func (c *config) fingerprint() string {
	if c.digestKey == nil {
		return noFingerprint
	}
	return jsonvalue.Sum(c.digestKey, fingerprintKey)
}

// CheckDigestKey returns [ErrDigestKey] if the store remembers another digest
// key, and makes it remember the engine's if it knows of none. Decisions and
// changes do this themselves; call it to fail when the program starts.
func (e *Engine) CheckDigestKey(ctx context.Context) (err error) {
	defer recoverInto(&err)
	return checkDigestKey(ctx, e, e.clock.Now(), true)
}

func checkDigestKey(ctx context.Context, e *Engine, now time.Time, remember bool) error {
	if last := e.keyChecked.Load(); !e.storeChosen || last != nil && now.Sub(*last).Abs() < recheck {
		return nil
	}
	return new(state.Turn).Retry(ctx, func() error {
		txn, own := e.begin(ctx, now).Txn, e.fingerprint()
		stored, found := state.Get[string](txn, fingerprintKey)
		switch {
		case found && stored != own:
			return fmt.Errorf("%w: the store's has the fingerprint %.8s, and the engine's %.8s; "+
				"give it the old key, or change the key on purpose with rungs rekey or Engine.ChangeDigestKey", ErrDigestKey, stored, own)
		case !found && !remember:
			return txn.Err()
		case !found:
			state.Put(txn, fingerprintKey, own, time.Time{})
			if err := txn.Commit(); err != nil {
				return err
			}
		}
		e.keyChecked.Store(new(now))
		return nil
	})
}

// ChangeDigestKey makes the engine's digest key the store's, and journals who
// did so and why. Within a minute, engines with the old key fail with
// [ErrDigestKey]. What was kept under the old key is no longer found: approvals,
// denials, evidence, and budgets that are counted by a sensitive value.
func (e *Engine) ChangeDigestKey(ctx context.Context, by, reason string) (err error) {
	defer recoverInto(&err)
	if by == "" {
		return fmt.Errorf("%w change of the digest key: it must say who makes it", ErrInvalid)
	}
	now := e.clock.Now()
	return new(state.Turn).Retry(ctx, func() error {
		ledger, own := e.begin(ctx, now), e.fingerprint()
		old, _ := state.Get[string](ledger.Txn, fingerprintKey)
		if old == own {
			return nil
		}
		state.Put(ledger.Txn, fingerprintKey, own, time.Time{})
		return e.commitEvent(ctx, e.zone.Load(), ledger, record.Event{Kind: record.KindDigestKey, Subject: old, Result: own, By: by, Reason: reason})
	})
}
