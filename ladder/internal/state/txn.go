// Package state reads and writes an engine's state optimistically. A Txn
// remembers the version of each key that it reads and gathers changes; its one
// commit fails if any of those keys has changed since. No lock is held between.
package state

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"time"

	"github.com/rungs/rungs/internal/jsonvalue"
	"github.com/rungs/rungs/ladder/store"
	"github.com/rungs/rungs/record"
)

// A Txn is one try at a change. After its first failure it reads every key as
// absent and refuses to commit, so that callers need check only once.
type Txn struct {
	ctx       context.Context
	store     store.Store
	namespace string
	items     map[string]store.Item
	commit    store.Commit
	// writes has the place of each key in the commit's Writes.
	writes map[string]int
	err    error
}

// Begin starts a zero Txn, whose time is now.
func (t *Txn) Begin(ctx context.Context, s store.Store, namespace string, now time.Time) {
	t.ctx, t.store, t.namespace, t.commit.Now = ctx, s, namespace, now
}

// Now returns the time of the Txn.
func (t *Txn) Now() time.Time { return t.commit.Now }

// Err returns the first failure.
func (t *Txn) Err() error { return t.err }

// Fail makes err, unless it is nil, the first failure.
func (t *Txn) Fail(err error) {
	if t.err == nil {
		t.err = err
	}
}

// Get returns the live value of a key, as the Txn has left it.
func Get[T any](t *Txn, key string) (value T, found bool) {
	item, known := t.items[key]
	if !known {
		item = t.fetch(key)
		t.remember(key, item)
		t.commit.Expect = append(t.commit.Expect, store.Expect{Key: key, Version: item.Version})
	}
	return decode[T](t, item)
}

func decode[T any](t *Txn, item store.Item) (value T, found bool) {
	if !item.Live(t.Now()) {
		return value, false
	}
	if err := jsonvalue.Decode([]byte(item.Value), &value); err != nil {
		t.Fail(fmt.Errorf("the state under %s is damaged: %w", item.Key, err))
	}
	return value, t.err == nil
}

// Scan returns the live values under a prefix. The commit does not depend on them.
func Scan[T any](t *Txn, prefix string) (values []T) {
	const page = 500
	for after := ""; t.err == nil; {
		items, err := t.store.Scan(t.ctx, t.namespace, prefix, after, page)
		t.Fail(err)
		for _, item := range items {
			if value, live := decode[T](t, item); live {
				values = append(values, value)
			}
			after = item.Key
		}
		if len(items) < page {
			break
		}
	}
	return values
}

// Put sets a key until it expires, or for good if that is zero.
func Put[T any](t *Txn, key string, value T, expires time.Time) {
	text, err := json.Marshal(value)
	t.Fail(err)
	t.Write(store.Write{Key: key, Value: string(text), Expires: expires})
	t.remember(key, store.Item{Key: key, Value: string(text), Version: 1, Expires: expires})
}

// Delete removes a key.
func (t *Txn) Delete(key string) {
	t.Write(store.Write{Key: key, Delete: true})
	t.remember(key, store.Item{})
}

// Write adds a write to the commit, in place of any earlier one to its key.
func (t *Txn) Write(w store.Write) {
	if at, written := t.writes[w.Key]; written {
		t.commit.Writes[at] = w
		return
	}
	if t.writes == nil {
		t.writes = map[string]int{}
	}
	t.writes[w.Key], t.commit.Writes = len(t.commit.Writes), append(t.commit.Writes, w)
}

// Count returns a counter's sum. The commit does not depend on it: an Add
// carries its own limit.
func (t *Txn) Count(key string) record.Amount {
	if item := t.fetch(key); item.Live(t.Now()) {
		return item.Count
	}
	return record.Amount{}
}

// Add adds to a counter.
func (t *Txn) Add(add store.Add) { t.commit.Adds = append(t.commit.Adds, add) }

// Entry returns the journal's entry, to be filled in.
func (t *Txn) Entry() *store.Entry { return &t.commit.Entry }

// Commit applies the changes and appends the entry to the journal, or does neither.
func (t *Txn) Commit() error {
	if t.Fail(t.ctx.Err()); t.err != nil {
		return t.err
	}
	return t.store.Commit(t.ctx, t.namespace, t.commit)
}

func (t *Txn) fetch(key string) store.Item {
	if t.err != nil {
		return store.Item{}
	}
	items, err := t.store.Get(t.ctx, t.namespace, []string{key})
	if err == nil && len(items) != 1 {
		err = fmt.Errorf("the store gave %d items for one key", len(items))
	}
	if t.Fail(err); err != nil {
		return store.Item{}
	}
	return items[0]
}

func (t *Txn) remember(key string, item store.Item) {
	if t.items == nil {
		t.items = map[string]store.Item{}
	}
	t.items[key] = item
}

// maxTries is generous: each conflict means that another commit got through.
const maxTries = 100

// Retry calls try until it ends in anything but a conflict.
func Retry(ctx context.Context, try func() error) error {
	for tries := 1; ; tries++ {
		err := try()
		if !errors.Is(err, store.ErrConflict) {
			return err
		}
		if tries == maxTries {
			return fmt.Errorf("giving up after %d tries: %w", tries, err)
		}
		// A random pause, growing to 25 ms, keeps rivals from meeting again.
		select {
		case <-time.After(rand.N(50 * time.Microsecond << min(tries, 9))):
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}
