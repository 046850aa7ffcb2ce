// Package state reads and writes an engine's state optimistically. A Txn
// remembers the version of each key that it reads and gathers changes; its one
// commit fails if any of those keys has changed since. No lock is held between.
package state

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"github.com/rungs/rungs/internal/jsonvalue"
	"github.com/rungs/rungs/ladder/store"
)

// A Txn is one try at a change. After its first failure it reads every key as
// absent and refuses to commit, so that callers need check only once.
type Txn struct {
	ctx       context.Context
	store     store.Store
	namespace string
	items     map[string]entry
	// hints are keys to fetch along with the next one that is read.
	hints  []string
	commit store.Commit
	// writes has the place of each key in the commit's Writes.
	writes map[string]int
	err    error
}

// An entry is an item as the Txn has left it. It is pinned once the commit
// expects its version, or writes it.
type entry struct {
	store.Item
	pinned bool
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

// Prefetch says that these keys are likely to be read, so that they share a
// round trip with the next read.
func (t *Txn) Prefetch(keys ...string) { t.hints = append(t.hints, keys...) }

// AssumeAbsent takes the keys that were not yet read to be absent, which spares
// a round trip. If one is not, the commit conflicts.
func (t *Txn) AssumeAbsent(keys ...string) {
	for _, key := range keys {
		if _, known := t.items[key]; !known {
			t.remember(key, entry{pinned: true})
			t.commit.Expect = append(t.commit.Expect, store.Expect{Key: key}, store.Expect{Key: undoPrefix + key})
		}
	}
}

// Get returns the live value of a key, as the Txn has left it.
func Get[T any](t *Txn, key string) (value T, found bool) {
	e := t.fetch(key)
	if !e.pinned {
		t.remember(key, entry{e.Item, true})
		t.commit.Expect = append(t.commit.Expect, store.Expect{Key: key, Version: e.Version})
	}
	return decode[T](t, e.Item)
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

// Put sets a key until it expires, or for good if that is zero.
func Put[T any](t *Txn, key string, value T, expires time.Time) {
	text := encode(t, value)
	t.keepLapsed(key)
	t.Write(store.Write{Key: key, Value: text, Expires: expires})
	t.remember(key, entry{store.Item{Key: key, Value: text, Version: 1, Expires: expires}, true})
}

// encode is json.Marshal without the escapes for HTML, which take six bytes for a <.
func encode[T any](t *Txn, value T) string {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	t.Fail(encoder.Encode(value))
	return strings.TrimSuffix(text.String(), "\n")
}

// Delete removes a key. One that has expired is left for the store to sweep.
func (t *Txn) Delete(key string) {
	if e := t.items[key]; e.pinned && e.Version == 0 || t.lapsed(e.Item) {
		return
	}
	t.Write(store.Write{Key: key, Delete: true})
	t.remember(key, entry{pinned: true})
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

// Peek returns a key's live item, or the zero Item. The commit does not depend on it.
func (t *Txn) Peek(key string) store.Item {
	if e := t.fetch(key); e.Live(t.Now()) {
		return e.Item
	}
	return store.Item{}
}

// Add adds to a counter, together with any earlier add to it.
func (t *Txn) Add(add store.Add) {
	t.keepLapsed(add.Key)
	for i := range t.commit.Adds {
		if earlier := &t.commit.Adds[i]; earlier.Key == add.Key {
			add.Amount = add.Amount.Add(earlier.Amount)
			if earlier.Expires.After(add.Expires) {
				add.Expires = earlier.Expires
			}
			if !add.Limited {
				add.Limit, add.Limited = earlier.Limit, earlier.Limited
			}
			*earlier = add
			return
		}
	}
	t.commit.Adds = append(t.commit.Adds, add)
}

// Entry returns the journal's entry, to be filled in.
func (t *Txn) Entry() *store.Entry { return &t.commit.Entry }

// Commit applies the changes and appends the entry to the journal, or does neither.
func (t *Txn) Commit() error {
	t.Fail(t.ctx.Err())
	if t.err != nil {
		return t.err
	}
	return t.store.Commit(t.ctx, t.namespace, t.commit)
}

func (t *Txn) fetch(key string) entry {
	if e, known := t.items[key]; known || t.err != nil {
		return e
	}
	keys := append(make([]string, 0, len(t.hints)+2), key)
	for _, hint := range t.hints {
		if _, known := t.items[hint]; !known && hint != key {
			keys = append(keys, hint)
			t.remember(hint, entry{})
		}
	}
	t.hints = t.hints[:0]
	items := t.get(append(keys, undoKey))
	if items == nil {
		return entry{}
	}
	for i, key := range keys {
		t.remember(key, entry{Item: items[i]})
	}
	if items[len(keys)].Live(t.Now()) {
		t.restore(keys)
	}
	return t.items[key]
}

// get returns nil if it fails.
func (t *Txn) get(keys []string) []store.Item {
	items, err := t.store.Get(t.ctx, t.namespace, keys)
	if err == nil && len(items) != len(keys) {
		err = fmt.Errorf("the store gave %d items for %d keys", len(items), len(keys))
	}
	if err != nil {
		t.Fail(err)
		return nil
	}
	return items
}

func (t *Txn) remember(key string, e entry) {
	if t.items == nil {
		t.items = map[string]entry{}
	}
	t.items[key] = e
}
