package sqlstore

import (
	"context"
	"database/sql"
	"fmt"
	"iter"
	"math"
	"strings"

	"github.com/rungs/rungs/internal/merkle"
	"github.com/rungs/rungs/ladder/store"
	"github.com/rungs/rungs/record"
)

// inspectPage is how many positions are read at a time.
const inspectPage = 256

// A Slot is what the tables hold for one position of a log.
type Slot struct {
	Position int64 `json:"position"`
	// Leaf is nil if the log has none here.
	*record.Leaf
	// Entry is empty if the journal has none here.
	Entry record.Sealed `json:"entry,omitempty"`
	// Misfiled says how the entry's row disagrees with its text or its position,
	// so that queries would miss it or list it out of order.
	Misfiled string `json:"misfiled,omitempty"`
}

// Namespaces lists those that have a log, a journal or a checkpoint, in the form in which they are stored.
func (s *Store) Namespaces(ctx context.Context) (names []string, err error) {
	err = s.read(ctx, "listing namespaces", func() error {
		names = nil
		return s.each(ctx, nil, func(rows *sql.Rows) error {
			names = append(names, "")
			return rows.Scan(&names[len(names)-1])
		}, `SELECT DISTINCT namespace FROM rungs_leaves UNION SELECT DISTINCT namespace FROM rungs_journal
			UNION SELECT namespace FROM rungs_items WHERE key = $1 ORDER BY 1`, merkle.CheckpointKey)
	})
	return names, err
}

// Inspect yields a namespace's slots in order, for an audit. It yields one for
// each position below size, and one more for each entry that has no place among
// them: a second at one position, or one outside the log. It holds no
// transaction open, so commits go on meanwhile.
func (s *Store) Inspect(ctx context.Context, namespace string, size int64) iter.Seq2[Slot, error] {
	return func(yield func(Slot, error) bool) {
		in := inspection{Store: s, namespace: term(namespace), seq: math.MinInt64}
		for from := int64(0); from < size; from += inspectPage {
			slots, err := in.page(ctx, from, min(from+inspectPage, size))
			if err != nil {
				yield(Slot{}, err)
				return
			}
			for _, slot := range slots {
				if !yield(slot, nil) {
					return
				}
			}
		}
		// One statement sees an entry and its leaf, or neither.
		strays, err := in.rows(ctx, `(j.position < 0 OR j.position IS NULL OR j.position >= (`+logSize+`))`)
		if err != nil {
			yield(Slot{}, err)
		} else if len(strays) > 0 {
			yield(strays[0], nil)
		}
	}
}

type inspection struct {
	*Store
	namespace string
	// seq is that of the last row read. Queries list by it, and it rises with position.
	seq int64
}

func (in *inspection) page(ctx context.Context, from, to int64) (slots []Slot, err error) {
	leaves, err := in.leaves(ctx, in.namespace, from, to)
	if err != nil {
		return nil, err
	}
	rows, err := in.rows(ctx, fmt.Sprintf("j.position >= %d AND j.position < %d", from, to))
	for position := from; position < to; position++ {
		first := len(slots)
		for ; len(rows) > 0 && rows[0].Position == position; rows = rows[1:] {
			slots = append(slots, rows[0])
		}
		if len(slots) == first {
			slots = append(slots, Slot{Position: position})
		}
		if leaf, kept := leaves[position]; kept {
			slots[first].Leaf = &leaf
		}
	}
	return slots, err
}

// rows reads the entries that meet a condition on their positions.
func (in *inspection) rows(ctx context.Context, condition string) (slots []Slot, err error) {
	selected := func(from, filed string) string {
		return fmt.Sprintf(`SELECT coalesce(j.position, -1), j.seq, j.at, j.sealed, %s AND (%s OR %s), %s FROM %s j.namespace = $1 AND %s`,
			filed, in.unlisted(flags), in.unlisted(resources), termColumns, from, condition)
	}
	query := selected("rungs_journal AS j WHERE", "true")
	if in.embedded {
		query = selected("rungs_journal AS j INDEXED BY rungs_journal_position WHERE j.filed AND", "true") +
			" UNION ALL " + selected(unfiled+" AND", "false")
	}
	query += fmt.Sprintf(" ORDER BY 1, 2 LIMIT %d", 2*inspectPage)
	before := in.seq
	err = in.read(ctx, "reading the journal", func() error {
		slots, in.seq = nil, before
		return in.each(ctx, nil, func(rows *sql.Rows) error {
			slot, err := in.scan(rows)
			slots = append(slots, slot)
			return err
		}, query, in.namespace)
	})
	return slots, err
}

// unlisted is the condition that an element of a row's list is not in that list's index.
func (in *inspection) unlisted(l list) string {
	return fmt.Sprintf(`j.%[1]ss <> '[]' AND EXISTS (SELECT 1 FROM %[2]s AS element WHERE (SELECT 1 FROM rungs_%[1]ss AS i
		WHERE i.namespace = j.namespace AND i.%[1]s = element.value AND i.at = j.at AND i.seq = j.seq) IS NULL)`,
		l, fmt.Sprintf(in.elements, "j."+string(l)+"s"))
}

func (in *inspection) scan(rows *sql.Rows) (slot Slot, err error) {
	var seq, at int64
	var unlisted bool
	var filed terms
	into := []any{&slot.Position, &seq, &at, &slot.Entry, &unlisted}
	for _, column := range filed.columns() {
		into = append(into, column)
	}
	if err := rows.Scan(into...); err != nil {
		return slot, err
	}
	switch column := misfiled(&filed, at, slot.Entry); {
	case column != "":
		slot.Misfiled = "its column " + column + " disagrees with its text"
	case unlisted:
		slot.Misfiled = "it is missing from the index of flags or of resources"
	case seq <= in.seq:
		slot.Misfiled = "its column seq puts it before an earlier entry"
	}
	in.seq = seq
	return slot, nil
}

// misfiled returns the first column that is not as the entry's text has it.
func misfiled(filed *terms, at int64, sealed record.Sealed) string {
	e := store.EntryOf(sealed)
	if e.Time.UnixMicro() != at {
		return "at"
	}
	written := termsOf(&e)
	names, want := strings.Split(termColumns, ", "), written.columns()
	if e.Kind != record.KindDecision {
		want = want[:2]
	}
	// The text has U+FFFD where the column has the digest of bytes that are not UTF-8.
	lossy := strings.ContainsRune(string(sealed), '\uFFFD')
	for i, got := range filed.columns()[:len(want)] {
		excused := lossy && strings.Contains(*got, "#") && strings.Contains(*want[i], "#")
		if *got != *want[i] && !excused {
			return names[i]
		}
	}
	return ""
}
