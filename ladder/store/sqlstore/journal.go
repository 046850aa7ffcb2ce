package sqlstore

import (
	"context"
	"database/sql"
	"slices"

	"github.com/rungs/rungs/ladder/store"
	"github.com/rungs/rungs/ladder/store/internal/paging"
	"github.com/rungs/rungs/record"
)

const appendEntry = `INSERT INTO rungs_journal (namespace, at, id, kind, principal, action, verdict, next, rule, flags, sealed)
	VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11)`

func (s *Store) append(ctx context.Context, tx *sql.Tx, namespace string, e *store.Entry) error {
	if e.ID == "" {
		return ctx.Err()
	}
	flags := make([]string, len(e.Flags))
	for i, flag := range e.Flags {
		flags[i] = term(flag)
	}
	slices.Sort(flags)
	_, err := s.exec(ctx, tx, appendEntry, namespace, e.Time.UnixMicro(), term(e.ID), term(e.Kind), term(e.Principal),
		term(e.Action), term(e.Verdict), term(e.Next), term(e.Rule), jsonList(slices.Compact(flags)), []byte(e.Sealed))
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
