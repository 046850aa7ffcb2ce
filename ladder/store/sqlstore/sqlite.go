package sqlstore

import (
	"context"
	"database/sql"

	"github.com/rungs/rungs/ladder/store"
)

const (
	// writeLock changes nothing, but takes the write lock before any read.
	writeLock  = `UPDATE rungs_schema SET version = version WHERE false`
	sqliteKeys = ` FROM rungs_items WHERE namespace = $1 AND key IN (SELECT value FROM json_each($2))`
	getHeads   = `SELECT key, version, whole, frac, expires, ''` + sqliteKeys
	putItem    = `INSERT INTO rungs_items (namespace, ` + itemColumns + `) VALUES (?, ?, ?, ?, ?, ?, ?)
		ON CONFLICT (namespace, key) DO UPDATE SET version = excluded.version,
			whole = excluded.whole, frac = excluded.frac, expires = excluded.expires, value = excluded.value`
	deleteItem  = `DELETE FROM rungs_items WHERE namespace = ? AND key = ?`
	appendEntry = `INSERT INTO rungs_journal (seq, namespace, position, at, sealed, ` + termColumns + `)
		VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`
	// appendLeaves takes the seq before the new entries, and their digests end to end.
	appendLeaves = `INSERT INTO rungs_leaves (namespace, position, at, digest)
		SELECT namespace, position, at, substr($2, (seq - $1) * 32 - 31, 32) FROM rungs_journal WHERE seq > $1`
	journalEnd = `SELECT coalesce(max(seq), 0), (` + logSize + `) FROM rungs_journal`

	// filingBatch is how many entries are added to the indexes at a time.
	filingBatch = 128
	waiting     = `seq > $1 AND NOT filed`
	fileFlags   = `INSERT INTO rungs_flags SELECT namespace, value, at, seq FROM rungs_journal, json_each(flags)
		WHERE flags <> '[]' AND ` + waiting
	fileResources = `INSERT INTO rungs_resources SELECT namespace, value, at, seq FROM rungs_journal, json_each(resources)
		WHERE resources <> '[]' AND ` + waiting
	fileEntries = `UPDATE rungs_journal SET filed = 1 WHERE ` + waiting
)

// commitInSQLite reads the group's keys, applies each commit to that copy, and
// writes what has changed. A shared budget is thus read and written once.
func (s *Store) commitInSQLite(ctx context.Context, namespace string, calls []*changeCall) error {
	return s.inTurn(ctx, func() error {
		return s.transact(ctx, func(tx *sql.Tx) error {
			if err := s.exec(ctx, tx, writeLock); err != nil {
				return err
			}
			// Nothing can wait from here on, and the driver would start a
			// goroutine for each statement to watch a context that can end.
			ctx := context.WithoutCancel(ctx)
			d, err := s.readDraft(ctx, tx, namespace, calls)
			if err != nil {
				return err
			}
			for _, c := range calls {
				c.err = c.ctx.Err()
				if c.err == nil {
					c.err = d.apply(c.job)
				}
			}
			if err := s.writeItems(ctx, tx, namespace, d); err != nil {
				return err
			}
			return s.appendEntries(ctx, tx, namespace, d.entries)
		})
	})
}

// A draft is the state as a group's commits have left it so far.
type draft struct {
	items   map[string]store.Item
	changed map[string]bool
	entries []*row
}

// readDraft leaves out the values, which no commit depends on.
func (s *Store) readDraft(ctx context.Context, tx *sql.Tx, namespace string, calls []*changeCall) (*draft, error) {
	d := &draft{items: map[string]store.Item{}, changed: map[string]bool{}}
	var keys []string
	for _, c := range calls {
		for _, e := range c.job.expect {
			keys = append(keys, e.Key)
		}
		for _, w := range c.job.writes {
			if w.IfAbsent {
				keys = append(keys, w.Key)
			}
		}
		for _, a := range c.job.adds {
			keys = append(keys, a.Key)
		}
	}
	if len(keys) == 0 {
		return d, nil
	}
	items, err := s.items(ctx, tx, getHeads, namespace, jsonList(keys))
	for _, item := range items {
		d.items[item.Key] = item
	}
	return d, err
}

func (d *draft) apply(ch *change) error {
	for _, e := range ch.expect {
		if d.items[e.Key].Version != e.Version {
			return store.ErrConflict
		}
	}
	for _, a := range ch.adds {
		if _, ok := a.Apply(d.items[a.Key], ch.now); !ok {
			return store.ErrConflict
		}
	}
	for _, w := range ch.writes {
		switch {
		case w.IfAbsent && d.items[w.Key].Version != 0:
		case w.Delete:
			d.items[w.Key], d.changed[w.Key] = store.Item{}, true
		default:
			d.put(w.Key, store.Item{Value: w.Value, Expires: w.Expires})
		}
	}
	for _, a := range ch.adds {
		counter, _ := a.Apply(d.items[a.Key], ch.now)
		d.put(a.Key, counter)
	}
	if ch.entry != nil {
		d.entries = append(d.entries, ch.entry)
	}
	return nil
}

// put keeps the expiry to the microsecond, as a later commit would read it.
func (d *draft) put(key string, item store.Item) {
	item.Version, item.Expires = newVersion(), timeAt(micros(item.Expires))
	d.items[key], d.changed[key] = item, true
}

func (s *Store) writeItems(ctx context.Context, tx *sql.Tx, namespace string, d *draft) (err error) {
	for key := range d.changed {
		if i := d.items[key]; i.Version == 0 {
			err = s.exec(ctx, tx, deleteItem, namespace, key)
		} else {
			err = s.exec(ctx, tx, putItem, namespace, key, i.Version, i.Count.Whole, i.Count.Frac, micros(i.Expires), []byte(i.Value))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (s *Store) appendEntries(ctx context.Context, tx *sql.Tx, namespace string, entries []*row) error {
	if len(entries) == 0 {
		return nil
	}
	var last, size int64
	if err := s.one(ctx, tx, journalEnd, []any{namespace}, &last, &size); err != nil {
		return err
	}
	var digests []byte
	for i, e := range entries {
		args := append(make([]any, 0, 15), last+1+int64(i), namespace, size+int64(i), e.leaf.Micros, []byte(e.sealed))
		for _, column := range e.columns() {
			args = append(args, *column)
		}
		if err := s.exec(ctx, tx, appendEntry, args...); err != nil {
			return err
		}
		digests = append(digests, e.leaf.Digest[:]...)
	}
	if err := s.exec(ctx, tx, appendLeaves, last, digests); err != nil {
		return err
	}
	if last/filingBatch == (last+int64(len(entries)))/filingBatch {
		return nil
	}
	for _, step := range []string{fileFlags, fileResources, fileEntries} {
		if err := s.exec(ctx, tx, step, last-filingBatch); err != nil {
			return err
		}
	}
	return nil
}
