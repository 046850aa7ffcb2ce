package sqlstore

import (
	"fmt"
	"strconv"

	"github.com/rungs/rungs/ladder/store"
	"github.com/rungs/rungs/ladder/store/internal/paging"
)

// unfiled selects the entries that SQLite has yet to index. The 128 is the
// size of a batch in its schema.
const unfiled = `rungs_journal AS j NOT INDEXED WHERE j.seq > (SELECT max(seq) FROM rungs_journal) - 128 AND NOT j.filed`

// A search turns a Query into SQL. The Query's values become args, never text.
type search struct {
	store.Query
	namespace string
	before    paging.Position
	embedded  bool
	args      []any
}

// newest returns a SELECT of at, seq and any more columns of the n newest matches.
func (s *search) newest(more string, n int) string {
	index := s.index()
	// ordered is the table whose index gives the order.
	from, ordered := "rungs_journal AS j", "j"
	if index == "flag" {
		from, ordered = "rungs_flags AS f CROSS JOIN rungs_journal AS j", "f"
	}
	if s.embedded {
		// With no statistics, SQLite's planner would only guess.
		if index == "flag" {
			from += " NOT INDEXED"
		} else {
			from += " INDEXED BY rungs_journal_" + index
		}
	}
	where := s.span(ordered) + s.fields()
	if s.Flag != "" {
		flagged := "f.namespace = j.namespace AND f.at = j.at AND f.seq = j.seq AND f.flag = " + s.arg(term(s.Flag))
		if index != "flag" {
			flagged = "EXISTS (SELECT 1 FROM rungs_flags AS f WHERE " + flagged + ")"
		}
		where += " AND " + flagged
	}
	query := fmt.Sprintf("SELECT %[1]s.at AS at, %[1]s.seq AS seq%s FROM %s WHERE %s", ordered, more, from, where)
	if s.embedded {
		query += fmt.Sprintf(" AND j.filed UNION ALL SELECT j.at, j.seq%s FROM %s AND %s", more, unfiled, s.span("j")+s.fields())
		if s.Flag != "" {
			query += " AND " + s.arg(term(s.Flag)) + " IN (SELECT value FROM json_each(j.flags))"
		}
	}
	return query + " ORDER BY 1 DESC, 2 DESC LIMIT " + strconv.Itoa(n)
}

type field struct{ column, value string }

// filters lists the Query's fields, starting with those that match the least.
func (s *search) filters() []field {
	return []field{
		{"id", s.ID}, {"principal", s.Principal}, {"rule", s.Rule}, {"flag", string(s.Flag)},
		{"action", s.Action}, {"verdict", string(s.Verdict)}, {"kind", string(s.Kind)}, {"next", string(s.Next)},
	}
}

// index names the column to search by.
func (s *search) index() string {
	for _, f := range s.filters() {
		if f.value != "" && f.column != "next" {
			return f.column
		}
	}
	return "at"
}

// span is the condition on namespace, time and cursor, which both tables have.
func (s *search) span(table string) string {
	where := table + ".namespace = " + s.arg(s.namespace)
	if !s.Since.IsZero() {
		where += " AND " + table + ".at >= " + s.arg(s.Since.UnixMicro())
	}
	// An index has one upper bound, so only the tighter of the two is given.
	switch until := s.Until.UnixMicro(); {
	case s.Cursor != "" && (s.Until.IsZero() || s.before.Micros < until):
		where += fmt.Sprintf(" AND (%[1]s.at, %[1]s.seq) < (%s, %s)", table, s.arg(s.before.Micros), s.arg(s.before.Seq))
	case !s.Until.IsZero():
		where += " AND " + table + ".at < " + s.arg(until)
	}
	return where
}

// fields is the conditions on the journal's own columns.
func (s *search) fields() (where string) {
	for _, f := range s.filters() {
		if f.value == "" || f.column == "flag" {
			continue
		}
		column := "j." + f.column
		if s.ID != "" && f.column != "id" {
			column += " || ''" // so that no planner prefers this column's index
		}
		where += " AND " + column + " = " + s.arg(term(f.value))
	}
	return where
}

func (s *search) arg(value any) (placeholder string) {
	s.args = append(s.args, value)
	return "$" + strconv.Itoa(len(s.args))
}
