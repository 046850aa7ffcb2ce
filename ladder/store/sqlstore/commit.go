package sqlstore

import (
	"context"
	"database/sql"
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	"github.com/rungs/rungs/ladder/store"
	"github.com/rungs/rungs/record"
)

const (
	putItem = `INSERT INTO rungs_items (namespace, ` + itemColumns + `) VALUES ($1, $2, $3, $4, $5, $6, $7)
		ON CONFLICT (namespace, key) DO UPDATE SET version = excluded.version,
			whole = excluded.whole, frac = excluded.frac, expires = excluded.expires, value = excluded.value`
	deleteItem = `DELETE FROM rungs_items WHERE namespace = $1 AND key = $2`
	// addToCounter changes a counter that is live and at most ($8, $9). The
	// + 0 keeps a planner from going by the index of expiries.
	addToCounter = `UPDATE rungs_items SET version = $3,
			whole = whole + $4 + (frac + $5) / 1000000000000000000,
			frac = (frac + $5) % 1000000000000000000,
			expires = CASE WHEN expires < $6 THEN $6 ELSE expires END
		WHERE namespace = $1 AND key = $2 AND expires + 0 > $7 AND (whole, frac) <= ($8, $9)`
)

// Commit implements [store.Store]. A commit that changes no state is one INSERT.
//
// An error other than [store.ErrConflict] leaves it open whether c was
// applied, since a connection can fail after the database has committed. It
// is never applied in part, or twice.
func (s *Store) Commit(ctx context.Context, namespace string, c store.Commit) error {
	namespace = term(namespace)
	written, err := keysOf(&c)
	if err != nil {
		return err
	}
	c.Adds = slices.SortedFunc(slices.Values(c.Adds), func(a, b store.Add) int { return strings.Compare(a.Key, b.Key) })
	err = s.write(ctx, "committing", func() error {
		if len(c.Writes)+len(c.Adds) == 0 && c.Entry.ID != "" {
			return s.append(ctx, nil, namespace, &c.Entry, c.Expect)
		}
		return s.transact(ctx, func(tx *sql.Tx) error {
			if err := s.lockKeys(ctx, tx, namespace, written); err != nil {
				return err
			}
			return change{s, tx, namespace}.apply(ctx, &c)
		})
	})
	if errors.Is(err, store.ErrConflict) {
		return store.ErrConflict
	}
	return err
}

// keysOf returns the keys that c names, and for each whether it is written.
func keysOf(c *store.Commit) (written map[string]bool, err error) {
	written = map[string]bool{}
	for _, e := range c.Expect {
		written[e.Key] = false
	}
	for _, w := range c.Writes {
		written[w.Key] = true
	}
	for _, a := range c.Adds {
		written[a.Key] = true
	}
	for key := range written {
		if err := checkKey(key); err != nil {
			return nil, err
		}
	}
	return written, nil
}

// A change is a transaction that holds the locks on its keys.
type change struct {
	*Store
	tx        *sql.Tx
	namespace string
}

func (ch change) apply(ctx context.Context, c *store.Commit) error {
	versions, err := ch.versions(ctx, c)
	if err != nil {
		return err
	}
	for _, e := range c.Expect {
		if versions[e.Key] != e.Version {
			return store.ErrConflict
		}
	}
	for _, a := range c.Adds {
		if err := ch.add(ctx, a, c.Now); err != nil {
			return err
		}
	}
	for _, w := range c.Writes {
		switch {
		case w.IfAbsent && versions[w.Key] != 0:
		case w.Delete:
			_, err = ch.exec(ctx, ch.tx, deleteItem, ch.namespace, w.Key)
		default:
			err = ch.put(ctx, store.Item{Key: w.Key, Value: w.Value, Expires: w.Expires})
		}
		if err != nil {
			return err
		}
	}
	if c.Entry.ID != "" {
		if err := ch.append(ctx, ch.tx, ch.namespace, &c.Entry, nil); err != nil {
			return err
		}
	}
	return ch.sweepSome(ctx, c)
}

// versions reads the versions that c depends on. A value that is to be written
// only if absent may be large, and so is not sent to find that out.
func (ch change) versions(ctx context.Context, c *store.Commit) (map[string]int64, error) {
	var keys []string
	for _, e := range c.Expect {
		keys = append(keys, e.Key)
	}
	for _, w := range c.Writes {
		if w.IfAbsent {
			keys = append(keys, w.Key)
		}
	}
	versions := make(map[string]int64, len(keys))
	if len(keys) == 0 {
		return versions, nil
	}
	return versions, ch.each(ctx, ch.tx, func(rows *sql.Rows) error {
		var key string
		var version int64
		err := rows.Scan(&key, &version)
		versions[key] = version
		return err
	}, ch.getVersions, ch.namespace, jsonList(keys))
}

// add charges a live counter that has room with one conditional update. A
// counter that is new, expired or full, or is given something back, is read.
func (ch change) add(ctx context.Context, a store.Add, now time.Time) error {
	if a.Amount.Whole >= 0 {
		most := record.Amount{Whole: store.MaxWhole}
		if a.Limited && a.Limit.Compare(most) < 0 {
			most = a.Limit
		}
		room := most.Add(a.Amount.Neg())
		n, err := ch.exec(ctx, ch.tx, addToCounter, ch.namespace, a.Key, newVersion(),
			a.Amount.Whole, a.Amount.Frac, a.Expires.UnixMicro(), now.UnixMicro(), room.Whole, room.Frac)
		if err != nil || n == 1 {
			return err
		}
	}
	counters, err := ch.get(ctx, ch.tx, ch.namespace, []string{a.Key})
	if err != nil {
		return err
	}
	sum, ok := a.Apply(counters[0], now)
	if !ok {
		return store.ErrConflict
	}
	return ch.put(ctx, sum)
}

func (ch change) put(ctx context.Context, item store.Item) error {
	expires := sql.NullInt64{Int64: item.Expires.UnixMicro(), Valid: !item.Expires.IsZero()}
	_, err := ch.exec(ctx, ch.tx, putItem, ch.namespace, item.Key, newVersion(),
		item.Count.Whole, item.Count.Frac, expires, []byte(item.Value))
	return err
}

// newVersion draws 63 random bits, so that no shared counter is written and no
// deleted key has to be remembered.
func newVersion() int64 { return 1 + rand.Int64N(math.MaxInt64) }
