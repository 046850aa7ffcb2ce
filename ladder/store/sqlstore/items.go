package sqlstore

import (
	"context"
	"database/sql"
	"slices"
	"time"

	"github.com/rungs/rungs/ladder/store"
)

const (
	itemColumns = `key, version, whole, frac, expires, value`
	scanItems   = `SELECT ` + itemColumns + ` FROM rungs_items
		WHERE namespace = $1 AND key >= $2 AND key < $3 ORDER BY key LIMIT $4`
)

// Get implements [store.Store]. All the keys are read at one moment, in one
// statement with those of any calls that arrive together.
func (s *Store) Get(ctx context.Context, namespace string, keys []string) ([]store.Item, error) {
	for _, key := range keys {
		if err := checkKey(key); err != nil {
			return nil, err
		}
	}
	namespace = term(namespace)
	s.settle(ctx, namespace)
	var found map[string]store.Item
	err := s.read(ctx, "reading state", func() error {
		l := &lookup{keys: slices.Clone(keys)}
		err := s.lookups.do(ctx, namespace, l, len(keys)*maxTerm)
		if err == nil {
			found = l.found
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	items := make([]store.Item, len(keys))
	for i, key := range keys {
		items[i] = found[key]
		items[i].Key = key
	}
	return items, nil
}

// A lookup is one call of Get. It shares found with the rest of its group.
type lookup struct {
	keys  []string
	found map[string]store.Item
}

// getGroup reads each key once, however many of the calls want it.
func (s *Store) getGroup(ctx context.Context, namespace string, calls []*call[*lookup]) {
	var keys []string
	for _, c := range calls {
		keys = append(keys, c.job.keys...)
	}
	slices.Sort(keys)
	items, err := s.items(ctx, nil, s.getItems, namespace, jsonList(slices.Compact(keys)))
	found := make(map[string]store.Item, len(items))
	for _, item := range items {
		found[item.Key] = item
	}
	for _, c := range calls {
		c.job.found, c.err = found, err
	}
}

// Scan implements [store.Store].
func (s *Store) Scan(ctx context.Context, namespace, prefix, after string, limit int) ([]store.Item, error) {
	from, to := bound(prefix), bound(prefix+"\x7f")
	if after != "" {
		from = max(from, bound(after+"\x00"))
	}
	var items []store.Item
	err := s.read(ctx, "listing state", func() (err error) {
		items, err = s.items(ctx, nil, scanItems, term(namespace), from, to, max(limit, 0))
		return err
	})
	return items, err
}

func (s *Store) items(ctx context.Context, tx *sql.Tx, query string, args ...any) ([]store.Item, error) {
	var items []store.Item
	err := s.each(ctx, tx, func(rows *sql.Rows) error {
		var item store.Item
		var expires *int64
		err := rows.Scan(&item.Key, &item.Version, &item.Count.Whole, &item.Count.Frac, &expires, &item.Value)
		item.Expires = timeAt(expires)
		items = append(items, item)
		return err
	}, query, args...)
	if err != nil {
		return nil, err
	}
	return items, nil
}

// micros is an expiry as it is stored: NULL for one that never comes.
func micros(t time.Time) *int64 {
	if t.IsZero() {
		return nil
	}
	return new(t.UnixMicro())
}

func timeAt(micros *int64) time.Time {
	if micros == nil {
		return time.Time{}
	}
	return time.UnixMicro(*micros).UTC()
}
