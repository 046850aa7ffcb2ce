package laddertest

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/rungs/rungs/ladder/store"
)

// TestStore checks that s keeps the promises of [store.Store], and returns an
// error that names each one broken:
//
//	if err := laddertest.TestStore(t.Context(), myStore); err != nil {
//		t.Fatal(err)
//	}
//
// It works in new namespaces whose names start with "laddertest-", so s need
// not be empty, and it leaves its data there. The store must keep at least
// 1,001 entries a namespace. If it is a [store.Log] or a [store.Pruner], their
// promises are checked too. Whether commits survive a crash is not checked.
func TestStore(ctx context.Context, s store.Store) error {
	checks := []struct {
		name string
		run  func(*storeKit)
	}{
		{"values", (*storeKit).values},
		{"versions", (*storeKit).versions},
		{"expectations", (*storeKit).expectations},
		{"atomicity", (*storeKit).atomicity},
		{"counters", (*storeKit).counters},
		{"counter expiry", (*storeKit).counterExpiry},
		{"scan", (*storeKit).scanning},
		{"many keys", (*storeKit).manyKeys},
		{"item sweep", (*storeKit).itemSweep},
		{"queries", (*storeKit).queries},
		{"awkward text", (*storeKit).awkwardText},
		{"record sweep", (*storeKit).recordSweep},
		{"sessions and resources", (*storeKit).sessionsAndResources},
		{"log", (*storeKit).log},
		{"pruning", (*storeKit).pruning},
		{"namespaces", (*storeKit).namespaces},
		{"ownership", (*storeKit).ownership},
		{"cancellation", (*storeKit).cancellation},
		{"racing adds", (*storeKit).racingAdds},
		{"racing writes", (*storeKit).racingWrites},
		{"write skew", (*storeKit).writeSkew},
	}
	var faults []error
	for _, check := range checks {
		k := &storeKit{ctx: ctx, store: s, namespace: "laddertest-" + rand.Text(), fault: new(storeFault)}
		check.run(k)
		if k.fault.err != nil {
			faults = append(faults, fmt.Errorf("%s: %w", check.name, k.fault.err))
		}
		if ctx.Err() != nil {
			return errors.Join(append(faults, ctx.Err())...)
		}
	}
	return errors.Join(faults...)
}

// A storeKit runs one check in one namespace.
type storeKit struct {
	ctx       context.Context
	store     store.Store
	namespace string
	fault     *storeFault
}

// A storeFault keeps a check's first failure, since the rest follow from it.
type storeFault struct {
	once sync.Once
	err  error
}

func (k *storeKit) failf(format string, args ...any) {
	k.fault.once.Do(func() { k.fault.err = fmt.Errorf(format, args...) })
}

// in returns the kit for a namespace whose name is k's and then suffix.
func (k *storeKit) in(suffix string) *storeKit {
	other := *k
	other.namespace += suffix
	return &other
}

// at returns a time d after the kit's start. That is long past, so a store
// that reads a clock of its own is found out.
func (*storeKit) at(d time.Duration) time.Time {
	return time.Date(2001, 2, 3, 4, 5, 6, 0, time.UTC).Add(d)
}

// try commits c, and reports whether it was applied rather than in conflict.
func (k *storeKit) try(c store.Commit) bool {
	if c.Now.IsZero() {
		c.Now = k.at(0)
	}
	err := k.store.Commit(k.ctx, k.namespace, c)
	if err != nil && !errors.Is(err, store.ErrConflict) {
		k.failf("Commit: %w", err)
	}
	return err == nil
}

func (k *storeKit) commit(what string, c store.Commit) {
	if !k.try(c) {
		k.failf("%s gave ErrConflict", what)
	}
}

func (k *storeKit) conflict(what string, c store.Commit) {
	if k.try(c) {
		k.failf("%s did not give ErrConflict", what)
	}
}

func (k *storeKit) write(writes ...store.Write) {
	k.commit("a write with no expectation", store.Commit{Writes: writes})
}

func (k *storeKit) getAll(keys ...string) []store.Item {
	items, err := k.store.Get(k.ctx, k.namespace, keys)
	switch {
	case err != nil:
		k.failf("Get: %w", err)
	case len(items) != len(keys):
		k.failf("Get returned %d items for %d keys", len(items), len(keys))
	default:
		return items
	}
	return make([]store.Item, len(keys))
}

func (k *storeKit) get(key string) store.Item { return k.getAll(key)[0] }

// is compares an item in all but its version, which only has to be set.
func (k *storeKit) is(what string, got, want store.Item) {
	switch {
	case got.Version == 0:
		k.failf("%s: %.60q is absent", what, want.Key)
	case got.Key != want.Key:
		k.failf("%s: the key is %.60q, want %.60q", what, got.Key, want.Key)
	case got.Value != want.Value:
		k.failf("%s: the value is %.60q (%d bytes), want %.60q (%d bytes)", what, got.Value, len(got.Value), want.Value, len(want.Value))
	case got.Count != want.Count:
		k.failf("%s: the count is %+v, want %+v", what, got.Count, want.Count)
	case !got.Expires.Equal(want.Expires):
		k.failf("%s: it expires at %v, want %v", what, got.Expires, want.Expires)
	}
}

func (k *storeKit) holds(what string, want store.Item) { k.is(what, k.get(want.Key), want) }

func (k *storeKit) lacks(what, key string) {
	if got := k.get(key); got != (store.Item{Key: key}) {
		k.failf("%s: Get returned %+v, want only the key %q", what, got, key)
	}
}

func (k *storeKit) sweep(now, recordsBefore time.Time) {
	if err := k.store.Sweep(k.ctx, k.namespace, now, recordsBefore); err != nil {
		k.failf("Sweep: %w", err)
	}
}
