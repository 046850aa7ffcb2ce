package sqlstore

import (
	"context"
	"database/sql"
	"fmt"

	"github.com/rungs/rungs/ladder/store"
	"github.com/rungs/rungs/record"
)

const (
	logSize    = `SELECT coalesce(max(position) + 1, 0) FROM rungs_leaves WHERE namespace = $1`
	readLeaves = `SELECT position, at, digest FROM rungs_leaves WHERE namespace = $1 AND position >= $2 AND position < $3`
)

// LogSize implements [store.Log].
func (s *Store) LogSize(ctx context.Context, namespace string) (size int64, err error) {
	err = s.read(ctx, "reading the log", func() error { return s.one(ctx, nil, logSize, []any{term(namespace)}, &size) })
	return size, err
}

// Leaves implements [store.Log].
func (s *Store) Leaves(ctx context.Context, namespace string, from, to int64) ([]record.Leaf, error) {
	found, err := s.leaves(ctx, term(namespace), from, to)
	if err != nil {
		return nil, err
	}
	leaves := make([]record.Leaf, 0, len(found))
	for position := from; position < to; position++ {
		leaf, kept := found[position]
		if !kept {
			return nil, fmt.Errorf("%w: it has no hash for entry %d", store.ErrDamaged, position)
		}
		leaves = append(leaves, leaf)
	}
	return leaves, nil
}

func (s *Store) leaves(ctx context.Context, namespace string, from, to int64) (map[int64]record.Leaf, error) {
	found := map[int64]record.Leaf{}
	return found, s.read(ctx, "reading the log", func() error {
		return s.each(ctx, nil, func(rows *sql.Rows) error {
			var position int64
			var leaf record.Leaf
			var digest sql.RawBytes
			err := rows.Scan(&position, &leaf.Micros, &digest)
			copy(leaf.Digest[:], digest)
			found[position] = leaf
			return err
		}, readLeaves, namespace, from, to)
	})
}

// Position implements [store.Log].
func (s *Store) Position(ctx context.Context, namespace, id string) (position int64, found bool, err error) {
	if id == "" {
		return 0, false, nil
	}
	search := s.search(namespace, store.Query{ID: id})
	query, position := search.newest(", j.position", 1), int64(-1)
	err = s.read(ctx, "finding an entry", func() error {
		return s.one(ctx, nil, query, search.args, new(int64), new(int64), &position)
	})
	return max(position, 0), position >= 0, err
}
