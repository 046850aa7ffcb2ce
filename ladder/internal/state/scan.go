package state

import (
	"iter"

	"github.com/rungs/rungs/ladder/store"
)

// All yields the live items whose keys are the prefix and something after the
// given text, in order, with their values. The commit does not depend on them.
func All[T any](t *Txn, prefix, after string) iter.Seq2[store.Item, T] {
	return func(yield func(store.Item, T) bool) {
		from := ""
		if after != "" {
			from = prefix + after
		}
		// Most callers want a few, and those that want all should not make many trips.
		for page := 32; t.err == nil; page = min(4*page, 512) {
			items, err := t.store.Scan(t.ctx, t.namespace, prefix, from, page)
			t.Fail(err)
			for _, item := range items {
				if value, live := decode[T](t, item); live && !yield(item, value) {
					return
				}
				from = item.Key
			}
			if len(items) < page {
				return
			}
		}
	}
}

// Scan returns the first limit values of All.
func Scan[T any](t *Txn, prefix, after string, limit int) (values []T) {
	for _, value := range All[T](t, prefix, after) {
		values = append(values, value)
		if len(values) == limit {
			break
		}
	}
	return values
}
