package sqlstore

import (
	"context"
	"database/sql"
	"encoding/json"
	"slices"

	"github.com/rungs/rungs/ladder/store"
	"github.com/rungs/rungs/ladder/store/internal/paging"
	"github.com/rungs/rungs/record"
)

const (
	insertEntry = `INSERT INTO rungs_journal (namespace, at, id, kind, principal, action, verdict, next, rule, flags, sealed) `
	entryValues = `$1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11`
	appendEntry = insertEntry + `VALUES (` + entryValues + `)`
)

// appendIfUnchanged takes a table of the keys and values of the JSON object $12.
func appendIfUnchanged(expected string) string {
	return insertEntry + `SELECT ` + entryValues + ` WHERE NOT EXISTS (SELECT 1 FROM ` + expected + ` AS e
		WHERE CAST(e.value AS BIGINT) <> coalesce((SELECT version FROM rungs_items AS i WHERE i.namespace = $1 AND i.key = e.key), 0))`
}

// append adds e to the journal, if the keys are at their expected versions.
// One statement sees one moment, so with nothing else to write it needs no lock.
func (s *Store) append(ctx context.Context, tx *sql.Tx, namespace string, e *store.Entry, expect []store.Expect) error {
	flags := make([]string, len(e.Flags))
	for i, flag := range e.Flags {
		flags[i] = term(flag)
	}
	slices.Sort(flags)
	query, args := appendEntry, []any{
		namespace, e.Time.UnixMicro(), term(e.ID), term(e.Kind), term(e.Principal), term(e.Action),
		term(e.Verdict), term(e.Next), term(e.Rule), jsonList(slices.Compact(flags)), []byte(e.Sealed),
	}
	if len(expect) > 0 {
		versions := make(map[string]int64, len(expect))
		for _, e := range expect {
			versions[e.Key] = e.Version
		}
		text, _ := json.Marshal(versions) // strings and integers always marshal
		query, args = s.appendIfUnchanged, append(args, string(text))
	}
	added, err := s.exec(ctx, tx, query, args...)
	if err == nil && added == 0 {
		return store.ErrConflict
	}
	return err
}

// Records implements [store.Store]. A query goes by the index of one of its
// fields; only Next has none.
func (s *Store) Records(ctx context.Context, namespace string, q store.Query) (store.Page, error) {
	search := search{Query: q, namespace: term(namespace), embedded: s.embedded}
	if q.Cursor != "" {
		var ok bool
		if search.before, ok = paging.Parse(q.Cursor); !ok {
			return store.Page{}, store.ErrCursor
		}
	}
	// One more than the page holds shows whether another follows.
	size := q.PageSize()
	query := search.newest(", j.sealed", size+1)

	var page store.Page
	err := retry(ctx, "listing records", func() error {
		page = store.Page{Records: []record.Sealed{}}
		var last paging.Position
		return s.each(ctx, nil, func(rows *sql.Rows) error {
			if len(page.Records) == size {
				page.Cursor = last.Cursor()
				return nil
			}
			var sealed string
			err := rows.Scan(&last.Micros, &last.Seq, &sealed)
			page.Records = append(page.Records, record.Sealed(sealed))
			return err
		}, query, search.args...)
	})
	if err != nil {
		return store.Page{}, err
	}
	return page, nil
}
