package sqlstore

import (
	"context"
	"database/sql"
	"time"

	"github.com/rungs/rungs/ladder/store"
)

const (
	itemColumns = `key, version, whole, frac, expires, value`
	scanItems   = `SELECT ` + itemColumns + ` FROM rungs_items
		WHERE namespace = $1 AND key >= $2 AND key < $3 ORDER BY key LIMIT $4`
)

// Get implements [store.Store]. All the keys are read at one moment.
func (s *Store) Get(ctx context.Context, namespace string, keys []string) ([]store.Item, error) {
	for _, key := range keys {
		if err := checkKey(key); err != nil {
			return nil, err
		}
	}
	var items []store.Item
	err := retry(ctx, "reading state", func() (err error) {
		items, err = s.get(ctx, nil, term(namespace), keys)
		return err
	})
	return items, err
}

func (s *Store) get(ctx context.Context, tx *sql.Tx, namespace string, keys []string) ([]store.Item, error) {
	found, err := s.items(ctx, tx, s.getItems, namespace, jsonList(keys))
	if err != nil {
		return nil, err
	}
	byKey := make(map[string]store.Item, len(found))
	for _, item := range found {
		byKey[item.Key] = item
	}
	items := make([]store.Item, len(keys))
	for i, key := range keys {
		items[i] = byKey[key]
		items[i].Key = key
	}
	return items, nil
}

// Scan implements [store.Store].
func (s *Store) Scan(ctx context.Context, namespace, prefix, after string, limit int) ([]store.Item, error) {
	from, to := bound(prefix), bound(prefix+"\x7f")
	if after != "" {
		from = max(from, bound(after+"\x00"))
	}
	var items []store.Item
	err := retry(ctx, "listing state", func() (err error) {
		items, err = s.items(ctx, nil, scanItems, term(namespace), from, to, max(limit, 0))
		return err
	})
	return items, err
}

func (s *Store) items(ctx context.Context, tx *sql.Tx, query string, args ...any) ([]store.Item, error) {
	var items []store.Item
	err := s.each(ctx, tx, func(rows *sql.Rows) error {
		var item store.Item
		var expires sql.NullInt64
		err := rows.Scan(&item.Key, &item.Version, &item.Count.Whole, &item.Count.Frac, &expires, &item.Value)
		if expires.Valid {
			item.Expires = time.UnixMicro(expires.Int64).UTC()
		}
		items = append(items, item)
		return err
	}, query, args...)
	if err != nil {
		return nil, err
	}
	return items, nil
}
