package ladder

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/rungs/rungs/ladder/internal/state"
	"github.com/rungs/rungs/ladder/store"
	"github.com/rungs/rungs/record"
)

// An Engine decides actions under one policy at a time. It is safe for
// concurrent use, and engines that share a Store act as one.
type Engine struct {
	config
	// storeChosen and namespaceChosen are false where the default is in use.
	storeChosen, namespaceChosen bool

	zone     atomic.Pointer[zone]
	swapping sync.Mutex
	passes   sync.Pool
}

// New returns an engine with a store in memory and the system's clock, unless
// options say otherwise. It fails if the policy needs something that it was not
// given: a host function, an Observer, a digest key, or a chosen store for a
// budget that must outlast a restart.
func New(policy *Policy, options ...Option) (*Engine, error) {
	e := &Engine{config: config{
		clock: ClockFunc(time.Now), agents: map[string]Abilities{},
		checks: map[string]CheckFunc{}, updates: map[string]UpdateFunc{}, models: map[string]SmartFunc{},
	}}
	for _, option := range options {
		if option == nil {
			return nil, errors.New("an option is nil")
		}
		if err := option(&e.config); err != nil {
			return nil, err
		}
	}
	e.storeChosen, e.namespaceChosen = e.store != nil, e.namespace != ""
	z, err := e.prepare(policy)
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

// Swap puts another policy in force, and journals who did so and why. Each
// decision sees one policy, whole. If Swap fails, the old one goes on serving.
// It changes this engine alone, not others that share its store.
func (e *Engine) Swap(ctx context.Context, policy *Policy, by, reason string) error {
	z, err := e.prepare(policy)
	if err != nil {
		return err
	}
	if !e.namespaceChosen && z.Zone != e.namespace {
		return fmt.Errorf("the zone %q cannot replace %q: their state is kept apart, unless WithNamespace names one place", z.Zone, e.namespace)
	}
	e.swapping.Lock()
	defer e.swapping.Unlock()
	old := e.zone.Load()
	err = e.change(ctx, z, func(*state.Txn) (record.Event, error) {
		return record.Event{Kind: record.KindSwap, Subject: old.version, By: by, Reason: reason}, nil
	})
	if err == nil {
		e.zone.Store(z)
	}
	return err
}

// errNoChange is how a change says that there is nothing to commit.
var errNoChange = errors.New("no change")

// change commits what apply does, with the event that it returns, and tries
// again if another commit came between.
func (e *Engine) change(ctx context.Context, z *zone, apply func(*state.Txn) (record.Event, error)) (err error) {
	defer recoverInto(&err)
	now := e.clock.Now()
	return state.Retry(ctx, func() error {
		var txn state.Txn
		txn.Begin(ctx, e.store, e.namespace, now)
		event, err := apply(&txn)
		if errors.Is(err, errNoChange) {
			return txn.Err()
		}
		if err = cmp.Or(txn.Err(), err); err != nil {
			return err
		}
		event.ID, event.Time, event.Zone, event.PolicyVersion = state.NewID("evt-", now), now, z.Zone, z.version
		sealed, err := event.Seal()
		if err != nil {
			return err
		}
		*txn.Entry() = store.Entry{ID: event.ID, Kind: event.Kind, Time: now, Principal: event.By, Sealed: sealed}
		return z.commit(&txn)
	})
}

// view runs a read that commits nothing.
func view[T any](ctx context.Context, e *Engine, read func(*state.Txn) T) (result T, err error) {
	defer recoverInto(&err)
	var txn state.Txn
	txn.Begin(ctx, e.store, e.namespace, e.clock.Now())
	if found := read(&txn); txn.Err() == nil {
		result = found
	}
	return result, txn.Err()
}

// recoverInto turns a panic in the host's code into an error.
func recoverInto(err *error) {
	if cause := recover(); cause != nil {
		*err = fmt.Errorf("panic: %v", cause)
	}
}
