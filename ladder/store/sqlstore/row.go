package sqlstore

import (
	"slices"

	"github.com/rungs/rungs/ladder/store"
	"github.com/rungs/rungs/record"
)

const termColumns = `id, kind, principal, session, action, verdict, next, rule, flags, resources`

// terms are what an entry is found by, as the journal's columns hold them.
// Flags and Resources are sorted JSON lists.
type terms struct {
	ID, Kind, Principal, Session, Action, Verdict, Next, Rule, Flags, Resources string
}

// columns returns the terms in the order of termColumns.
func (t *terms) columns() []*string {
	return []*string{&t.ID, &t.Kind, &t.Principal, &t.Session, &t.Action, &t.Verdict, &t.Next, &t.Rule, &t.Flags, &t.Resources}
}

// A row is an entry as it is stored.
type row struct {
	terms
	leaf   record.Leaf
	sealed record.Sealed
}

func rowOf(e *store.Entry) *row {
	return &row{termsOf(e), record.NewLeaf(e.Time, e.Sealed), e.Sealed}
}

func termsOf(e *store.Entry) terms {
	return terms{
		term(e.ID), term(e.Kind), term(e.Principal), term(e.Session), term(e.Action),
		term(e.Verdict), term(e.Next), term(e.Rule), termList(e.Flags), termList(e.Resources),
	}
}

func termList[T ~string](values []T) string {
	list := make([]string, 0, len(values))
	for _, value := range values {
		if value != "" {
			list = append(list, term(value))
		}
	}
	slices.Sort(list)
	return jsonList(slices.Compact(list))
}
