package sqlstore

import (
	"context"
	"database/sql"

	"github.com/rungs/rungs/ladder/store"
	"github.com/rungs/rungs/ladder/store/internal/paging"
	"github.com/rungs/rungs/record"
)

// Records implements [store.Store]. A query goes by the index of one of its
// fields; only Next and the kind decision have none.
func (s *Store) Records(ctx context.Context, namespace string, q store.Query) (store.Page, error) {
	search := s.search(namespace, q)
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
	err := s.read(ctx, "listing records", func() error {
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
