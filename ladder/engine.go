package ladder

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/rungs/rungs/ladder/internal/consent"
	"github.com/rungs/rungs/ladder/internal/state"
	"github.com/rungs/rungs/ladder/policy"
	"github.com/rungs/rungs/ladder/store"
	"github.com/rungs/rungs/record"
)

// An Engine decides actions under one policy at a time. It is safe for
// concurrent use, and engines that share a Store act as one.
type Engine struct {
	config

	zone     atomic.Pointer[zone]
	swapping sync.Mutex
	turns    state.Turns
	attempts sync.Pool
	// keyChecked is when the store last showed the fingerprint of the digest key.
	keyChecked atomic.Pointer[time.Time]
}

// New returns an engine with a store in memory and the system's clock, unless
// options say otherwise. It fails if the policy needs something that it was not
// given: a host function, an Observer, a digest key, or a chosen store for a
// budget that must outlast a restart.
func New(policy *Policy, options ...Option) (*Engine, error) {
	e := new(Engine)
	e.clock = ClockFunc(time.Now)
	for _, option := range options {
		if option == nil {
			return nil, errors.New("an option is nil")
		}
		if err := option(&e.config); err != nil {
			return nil, err
		}
	}
	e.storeChosen, e.namespaceChosen = e.store != nil, e.namespace != ""
	z, err := newZone(policy, &e.config)
	if err != nil {
		return nil, err
	}
	if e.store == nil {
		e.store = store.NewMemory()
	}
	e.namespace = cmp.Or(e.namespace, z.Zone)
	e.zone.Store(z)
	return e, nil
}

// Policy returns the policy that is in force.
func (e *Engine) Policy() *Policy { return e.zone.Load().policy }

// Swap puts another policy in force, and journals who did so, why, and the rules
// and guards that it removes. Each decision sees one policy, whole. If Swap
// fails, the old one goes on serving. It changes this engine alone, not others
// that share its store.
func (e *Engine) Swap(ctx context.Context, next *Policy, by, reason string) error {
	z, err := newZone(next, &e.config)
	if err != nil {
		return err
	}
	if !e.namespaceChosen && z.Zone != e.namespace {
		return fmt.Errorf("the zone %q cannot replace %q: their state is kept apart, unless WithNamespace names one place", z.Zone, e.namespace)
	}
	e.swapping.Lock()
	defer e.swapping.Unlock()
	old := e.zone.Load()
	z.held.inherit(&old.held)
	z.asks.inherit(&old.asks)
	err = e.change(ctx, z, func(*consent.Ledger) (record.Event, error) {
		return record.Event{Kind: record.KindSwap, Subject: old.version, By: by, Reason: reason, Removed: policy.Removed(old.policy, next)}, nil
	})
	if err == nil {
		e.zone.Store(z)
	}
	return err
}

// errNoChange is how a change says that there is nothing to commit.
var errNoChange = errors.New("no change")

// change commits what apply does, with the event that it returns unless that has
// no kind, and tries again if another commit came between.
func (e *Engine) change(ctx context.Context, z *zone, apply func(*consent.Ledger) (record.Event, error)) error {
	return e.changeInTurn(ctx, z, new(state.Turn), apply)
}

func (e *Engine) changeInTurn(ctx context.Context, z *zone, turn *state.Turn, apply func(*consent.Ledger) (record.Event, error)) (err error) {
	defer recoverInto(&err)
	now := e.clock.Now()
	if err := checkDigestKey(ctx, e, now, true); err != nil {
		return err
	}
	return turn.Retry(ctx, func() error {
		ledger := e.begin(ctx, now)
		event, err := apply(ledger)
		switch {
		case errors.Is(err, errNoChange):
			return ledger.Txn.Err()
		case err != nil:
			return cmp.Or(ledger.Txn.Err(), err)
		case event.Kind == "":
			return e.commit(ctx, z, ledger)
		}
		return e.commitEvent(ctx, z, ledger, event)
	})
}

func (c *config) begin(ctx context.Context, now time.Time) *consent.Ledger {
	ledger := &consent.Ledger{Txn: new(state.Txn), DigestKey: c.digestKey}
	ledger.Txn.Begin(ctx, c.store, c.namespace, now)
	return ledger
}

func (c *config) commitEvent(ctx context.Context, z *zone, ledger *consent.Ledger, event record.Event) error {
	now := ledger.Txn.Now()
	event.ID, event.Time, event.Zone, event.PolicyVersion = state.NewID("evt-", now), now, z.Zone, z.version
	sealed, err := event.Seal()
	if err != nil {
		return err
	}
	*ledger.Txn.Entry() = store.Entry{ID: event.ID, Kind: event.Kind, Time: now, Principal: event.By, Sealed: sealed}
	return c.commit(ctx, z, ledger)
}

func policyKey(version string) string { return state.Key("policy", nil, version) }

// commit is the one place where state changes. It sends the policy's text along
// with the first entry that cites it, and then tells the listeners.
func (c *config) commit(ctx context.Context, z *zone, ledger *consent.Ledger) error {
	txn, stored := ledger.Txn, z.stored.Load()
	if !stored {
		txn.Write(store.Write{Key: policyKey(z.version), Value: z.policy.Text(), IfAbsent: true})
	}
	events := c.reviewEvents(z, ledger)
	if err := txn.Commit(); err != nil {
		return err
	}
	if !stored {
		z.stored.Store(true)
	}
	for _, review := range ledger.Changed {
		c.closings.wake(review.ID)
	}
	if len(c.listeners) > 0 {
		c.tell(ctx, z, txn.Entry(), events)
	}
	return nil
}

// view runs a read that commits nothing.
func view[T any](ctx context.Context, c *config, read func(*consent.Ledger) T) (result T, err error) {
	defer recoverInto(&err)
	ledger := c.begin(ctx, c.clock.Now())
	if found := read(ledger); ledger.Txn.Err() == nil {
		result = found
	}
	return result, ledger.Txn.Err()
}
