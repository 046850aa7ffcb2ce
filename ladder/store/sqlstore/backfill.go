package sqlstore

import (
	"context"
	"database/sql"
	"fmt"
	"math"
	"strings"
	"time"

	"github.com/rungs/rungs/ladder/store"
	"github.com/rungs/rungs/record"
)

const (
	oldEntries = `SELECT seq, namespace, at, sealed FROM rungs_journal WHERE seq > $1 ORDER BY seq LIMIT 200`
	fillIn     = `WITH found (seq, position, session, resources) AS (VALUES %s)
		UPDATE rungs_journal SET position = found.position, session = found.session, resources = found.resources
		FROM found WHERE rungs_journal.seq = found.seq AND rungs_journal.seq > %d AND rungs_journal.seq <= %d`
)

// logOldEntries gives the entries of schema 1 their positions and leaves, in
// the order of their commits, and reads their sessions and resources from
// their text. The text itself is not touched.
func (s *Store) logOldEntries(ctx context.Context, tx *sql.Tx) error {
	sizes := map[string]int64{}
	for after := int64(math.MinInt64 + 1); ; {
		var columns, leaves values
		last := after
		err := s.each(ctx, tx, func(rows *sql.Rows) error {
			var namespace, sealed string
			var at int64
			if err := rows.Scan(&last, &namespace, &at, &sealed); err != nil {
				return err
			}
			e, leaf := store.EntryOf(record.Sealed(sealed)), record.NewLeaf(time.UnixMicro(at), record.Sealed(sealed))
			columns.add(last, sizes[namespace], term(e.Session), termList(e.Resources))
			leaves.add(namespace, sizes[namespace], leaf.Micros, leaf.Digest[:])
			sizes[namespace]++
			return nil
		}, oldEntries, after)
		if err != nil || last == after {
			return err
		}
		if err := s.exec(ctx, tx, fmt.Sprintf(fillIn, columns.sql(), after, last), columns.args...); err != nil {
			return err
		}
		if err := s.exec(ctx, tx, `INSERT INTO rungs_leaves (namespace, position, at, digest) VALUES `+leaves.sql(), leaves.args...); err != nil {
			return err
		}
		after = last
	}
}

// values builds the rows of a VALUES clause. Integers are written out, since
// PostgreSQL would take a parameter there for text.
type values struct {
	rows []string
	args []any
}

func (v *values) add(row ...any) {
	cells := make([]string, len(row))
	for i, value := range row {
		if n, isInteger := value.(int64); isInteger {
			cells[i] = fmt.Sprint(n)
			continue
		}
		v.args = append(v.args, value)
		cells[i] = fmt.Sprint("$", len(v.args))
	}
	v.rows = append(v.rows, "("+strings.Join(cells, ", ")+")")
}

func (v *values) sql() string { return strings.Join(v.rows, ", ") }
