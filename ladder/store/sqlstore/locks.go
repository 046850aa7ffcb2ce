package sqlstore

import (
	"context"
	"database/sql"
	"hash/fnv"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// maxKeyLocks is below the 64 locks a transaction that PostgreSQL allows for
// by default. A commit with more keys locks its whole namespace.
const maxKeyLocks = 40

// lockKeys keeps other commits from writing what this one reads, and from
// reading or writing what it writes, until tx ends.
//
// SQLite has one lock. PostgreSQL cannot lock a row that is absent, so there
// each key has an advisory lock. All commits take them in one order, after the
// namespace's, and so never deadlock.
func (s *Store) lockKeys(ctx context.Context, tx *sql.Tx, namespace string, written map[string]bool) error {
	if s.embedded {
		_, err := s.exec(ctx, tx, s.lock)
		return err
	}
	whole := len(written) > maxKeyLocks
	ids := []string{strconv.FormatInt(lockID(namespace), 10)}
	modes := []string{strconv.FormatBool(whole)}
	if !whole {
		exclusive := make(map[int64]bool, len(written))
		for key, writes := range written {
			id := lockID(namespace + "\x00" + key)
			exclusive[id] = exclusive[id] || writes
		}
		for _, id := range slices.Sorted(maps.Keys(exclusive)) {
			ids = append(ids, strconv.FormatInt(id, 10))
			modes = append(modes, strconv.FormatBool(exclusive[id]))
		}
	}
	_, err := s.exec(ctx, tx, s.lock, array(ids), array(modes))
	return err
}

// lockID must never change: replicas of two releases have to agree on it.
func lockID(name string) int64 {
	h := fnv.New64a()
	h.Write([]byte("rungs\x00" + name))
	return int64(h.Sum64())
}

func array(elements []string) string { return "{" + strings.Join(elements, ",") + "}" }
