package laddertest_test

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/rungs/rungs/ladder/laddertest"
	"github.com/rungs/rungs/ladder/store"
	"github.com/rungs/rungs/record"
)

func TestStorePassesTheMemoryStoreTwice(t *testing.T) {
	s := store.NewMemory()
	for range 2 {
		if err := laddertest.TestStore(t.Context(), s); err != nil {
			t.Fatal(err)
		}
	}
}

// A brokenStore is a sound one with a fault put in its way.
type brokenStore struct {
	store.Store
	commit func(ctx context.Context, sound store.Store, namespace string, c store.Commit) error
	item   func(*store.Item)
	prefix func(string) string
	query  func(*store.Query)
	page   func(*store.Page)
	sweep  func(now, recordsBefore *time.Time)
}

func (b brokenStore) Commit(ctx context.Context, namespace string, c store.Commit) error {
	if b.commit != nil {
		return b.commit(ctx, b.Store, namespace, c)
	}
	return b.Store.Commit(ctx, namespace, c)
}

func (b brokenStore) Get(ctx context.Context, namespace string, keys []string) ([]store.Item, error) {
	items, err := b.Store.Get(ctx, namespace, keys)
	for i := range items {
		if b.item != nil {
			b.item(&items[i])
		}
	}
	return items, err
}

func (b brokenStore) Scan(ctx context.Context, namespace, prefix, after string, limit int) ([]store.Item, error) {
	if b.prefix != nil {
		prefix = b.prefix(prefix)
	}
	return b.Store.Scan(ctx, namespace, prefix, after, limit)
}

func (b brokenStore) Records(ctx context.Context, namespace string, q store.Query) (store.Page, error) {
	if b.query != nil {
		b.query(&q)
	}
	page, err := b.Store.Records(ctx, namespace, q)
	if b.page != nil {
		b.page(&page)
	}
	return page, err
}

func (b brokenStore) Sweep(ctx context.Context, namespace string, now, recordsBefore time.Time) error {
	if b.sweep != nil {
		b.sweep(&now, &recordsBefore)
	}
	return b.Store.Sweep(ctx, namespace, now, recordsBefore)
}

// storeThatEdits applies an edited copy of each commit.
func storeThatEdits(edit func(*store.Commit)) brokenStore {
	return brokenStore{commit: func(ctx context.Context, sound store.Store, namespace string, c store.Commit) error {
		c.Expect, c.Writes, c.Adds = slices.Clone(c.Expect), slices.Clone(c.Writes), slices.Clone(c.Adds)
		edit(&c)
		return sound.Commit(ctx, namespace, c)
	}}
}

func storeThatEditsAdds(edit func(*store.Add)) brokenStore {
	return storeThatEdits(func(c *store.Commit) {
		for i := range c.Adds {
			edit(&c.Adds[i])
		}
	})
}

// storeThatChecksEarly checks a commit and then, after a pause, applies it with
// the checks that forget has left. It is right unless commits race.
func storeThatChecksEarly(forget func(*store.Commit)) brokenStore {
	return brokenStore{commit: func(ctx context.Context, sound store.Store, namespace string, c store.Commit) error {
		if err := sound.Commit(ctx, namespace, store.Commit{Expect: c.Expect}); err != nil {
			return err
		}
		for _, a := range c.Adds {
			counters, err := sound.Get(ctx, namespace, []string{a.Key})
			if err != nil {
				return err
			}
			if _, ok := a.Apply(counters[0], c.Now); !ok {
				return store.ErrConflict
			}
		}
		if len(c.Expect)+len(c.Adds) > 0 {
			time.Sleep(time.Millisecond)
		}
		return storeThatEdits(forget).commit(ctx, sound, namespace, c)
	}}
}

func TestStoreCatchesBrokenStores(t *testing.T) {
	forgetReads := func(c *store.Commit) {
		c.Expect = slices.DeleteFunc(c.Expect, func(e store.Expect) bool {
			return !slices.ContainsFunc(c.Writes, func(w store.Write) bool { return w.Key == e.Key })
		})
	}
	forgetAbsence := func(c *store.Commit) {
		c.Expect = slices.DeleteFunc(c.Expect, func(e store.Expect) bool { return e.Version == 0 })
	}
	forgetLimits := func(c *store.Commit) {
		for i := range c.Adds {
			c.Adds[i].Limited = false
		}
	}
	for _, test := range []struct {
		fault, caughtBy string
		store           brokenStore
	}{
		{"keeps expiries to the second", "values", brokenStore{item: func(i *store.Item) { i.Expires = i.Expires.Truncate(time.Second) }}},
		{"reuses versions", "versions", brokenStore{item: func(i *store.Item) { i.Version = min(i.Version, 1) }}},
		{"checks only the keys it writes", "expectations", storeThatEdits(forgetReads)},
		{"has no limits", "counters", storeThatEdits(forgetLimits)},
		{"counts in floating point", "counters", storeThatEditsAdds(func(a *store.Add) { a.Amount.Whole = int64(float64(a.Amount.Whole)) })},
		{"takes a limit of zero for none", "counters", storeThatEditsAdds(func(a *store.Add) { a.Limited = a.Limit != record.Amount{} })},
		{"never starts a counter again", "counter expiry", storeThatEdits(func(c *store.Commit) { c.Now = time.Time{} })},
		{"reads its own clock", "item sweep", storeThatEdits(func(c *store.Commit) { c.Now = time.Now() })},
		{"checks 999 keys at most", "many keys", storeThatEdits(func(c *store.Commit) { c.Expect = c.Expect[:min(len(c.Expect), 999)] })},
		{"reads % as a wildcard", "scan", brokenStore{prefix: func(p string) string { return strings.TrimSuffix(p, "%") }}},
		{"ignores flags", "queries", brokenStore{query: func(q *store.Query) { q.Flag = "" }}},
		{"excludes Since", "queries", brokenStore{query: func(q *store.Query) { q.Since = q.Since.Add(time.Microsecond) }}},
		{"lists oldest first", "queries", brokenStore{page: func(p *store.Page) { slices.Reverse(p.Records) }}},
		{"has one page", "queries", brokenStore{page: func(p *store.Page) { p.Cursor = "" }}},
		{"ends text at NUL", "awkward text", storeThatEdits(func(c *store.Commit) { c.Entry.Rule, _, _ = strings.Cut(c.Entry.Rule, "\x00") })},
		{"sweeps records unasked", "item sweep", brokenStore{sweep: func(now, before *time.Time) { *before = *now }}},
		{"never sweeps records", "record sweep", brokenStore{sweep: func(_, before *time.Time) { *before = time.Time{} }}},
		{"checks limits outside the lock", "racing adds", storeThatChecksEarly(forgetLimits)},
		{"cannot lock an absent key", "racing writes", storeThatChecksEarly(forgetAbsence)},
		{"does not lock what it only reads", "write skew", storeThatChecksEarly(forgetReads)},
		{"records before it checks", "atomicity", brokenStore{commit: func(ctx context.Context, s store.Store, namespace string, c store.Commit) error {
			err := s.Commit(ctx, namespace, store.Commit{Entry: c.Entry})
			c.Entry = store.Entry{}
			return errors.Join(err, s.Commit(ctx, namespace, c))
		}}},
		{"cuts namespaces short", "namespaces", brokenStore{commit: func(ctx context.Context, s store.Store, namespace string, c store.Commit) error {
			return s.Commit(ctx, namespace[:min(len(namespace), 255)], c)
		}}},
		{"sorts the caller's slice", "ownership", brokenStore{commit: func(ctx context.Context, s store.Store, namespace string, c store.Commit) error {
			slices.SortFunc(c.Adds, func(a, b store.Add) int { return strings.Compare(a.Key, b.Key) })
			return s.Commit(ctx, namespace, c)
		}}},
		{"ignores its context", "cancellation", brokenStore{commit: func(ctx context.Context, s store.Store, namespace string, c store.Commit) error {
			return s.Commit(context.WithoutCancel(ctx), namespace, c)
		}}},
	} {
		t.Run(test.fault, func(t *testing.T) {
			t.Parallel()
			test.store.Store = store.NewMemory()
			err := laddertest.TestStore(t.Context(), test.store)
			if err == nil || !strings.Contains("\n"+err.Error(), "\n"+test.caughtBy+": ") {
				t.Errorf("the %s check did not fail; TestStore returned: %v", test.caughtBy, err)
			}
		})
	}
}
