package sqlstore

import (
	"fmt"
	"strconv"

	"github.com/rungs/rungs/ladder/store"
	"github.com/rungs/rungs/ladder/store/internal/paging"
	"github.com/rungs/rungs/record"
)

// unfiled selects the entries that SQLite has yet to index. The 128 is filingBatch.
const unfiled = `rungs_journal AS j NOT INDEXED WHERE j.seq > (SELECT max(seq) FROM rungs_journal) - 128 AND NOT j.filed`

// A search turns a Query into SQL. The Query's values become args, never text.
type search struct {
	store.Query
	namespace string
	before    paging.Position
	embedded  bool
	// also is a further condition on the journal, as j.
	also string
	args []any
}

func (s *Store) search(namespace string, q store.Query) *search {
	return &search{Query: q, namespace: term(namespace), embedded: s.embedded}
}

// A list is a field with many values. Its plural names the journal's column
// that has them all, and the table that is their index.
type list string

const flags, resources list = "flag", "resource"

func isList(column string) bool { return list(column) == flags || list(column) == resources }

// newest returns a SELECT of at, seq and any more columns of the n newest matches.
func (s *search) newest(more string, n int) string {
	return s.all(more) + " ORDER BY 1 DESC, 2 DESC LIMIT " + strconv.Itoa(n)
}

func (s *search) all(more string) string {
	index := s.index()
	// ordered is the table whose index gives the order.
	from, ordered := "rungs_journal AS j", "j"
	if isList(index) {
		from, ordered = "rungs_"+index+"s AS "+index+" CROSS JOIN rungs_journal AS j", index
	}
	if s.embedded {
		// With no statistics, SQLite's planner would only guess.
		if isList(index) {
			from += " NOT INDEXED"
		} else {
			from += " INDEXED BY rungs_journal_" + index
		}
	}
	var listed, inRow string
	for _, f := range s.filters() {
		if f.value == "" || !isList(f.column) {
			continue
		}
		value := s.arg(term(f.value))
		match := fmt.Sprintf("%[1]s.namespace = j.namespace AND %[1]s.at = j.at AND %[1]s.seq = j.seq AND %[1]s.%[1]s = %s", f.column, value)
		if f.column != index {
			match = fmt.Sprintf("EXISTS (SELECT 1 FROM rungs_%[1]ss AS %[1]s WHERE %s)", f.column, match)
		}
		listed += " AND " + match
		inRow += fmt.Sprintf(" AND %s IN (SELECT value FROM json_each(j.%ss))", value, f.column)
	}
	query := fmt.Sprintf("SELECT %[1]s.at AS at, %[1]s.seq AS seq%s FROM %s WHERE %s", ordered, more, from, s.span(ordered)+s.fields()+listed)
	if s.embedded {
		query += fmt.Sprintf(" AND j.filed UNION ALL SELECT j.at, j.seq%s FROM %s AND %s", more, unfiled, s.span("j")+s.fields()+inRow)
	}
	return query
}

type field struct{ column, value string }

// filters lists the Query's fields, starting with those that match the least.
func (s *search) filters() []field {
	return []field{
		{"id", s.ID}, {"session", s.Session}, {string(resources), s.Resource},
		{"principal", s.Principal}, {"rule", s.Rule}, {string(flags), string(s.Flag)},
		{"action", s.Action}, {"verdict", string(s.Verdict)}, {"kind", string(s.Kind)}, {"next", string(s.Next)},
	}
}

// index names the column to search by.
func (s *search) index() string {
	for _, f := range s.filters() {
		if f.value != "" && f.column != "next" && f.value != omitted(f.column) {
			return f.column
		}
	}
	return "at"
}

// omitted returns the value that is not looked up in a column's index.
func omitted(column string) string {
	if column == "kind" {
		return string(record.KindDecision)
	}
	return ""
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
		if f.value == "" || isList(f.column) {
			continue
		}
		column := "j." + f.column
		if s.ID != "" && f.column != "id" {
			column += " || ''" // so that no planner prefers this column's index
		}
		where += " AND " + column + " = " + s.arg(term(f.value))
	}
	// A partial index is used only by a query that repeats its condition.
	if index := s.index(); index == "session" || index == "rule" || index == "kind" {
		where += fmt.Sprintf(" AND j.%s <> '%s'", index, omitted(index))
	}
	return where + s.also
}

func (s *search) arg(value any) (placeholder string) {
	s.args = append(s.args, value)
	return "$" + strconv.Itoa(len(s.args))
}
