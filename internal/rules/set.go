// Package rules judges an action by the rules that package severity compiles.
//
// [Set.Evaluate] finds what each applicable rule says, in order of precedence,
// and [Evaluation.Settle] combines those findings into a [Ruling]. Nothing here
// keeps state.
package rules

import (
	"slices"

	"github.com/rungs/rungs/internal/star"
)

// Sets is the rules of a zone, by mode.
type Sets struct{ Enforced, Monitored *Set }

// A Set is the rules of one mode, indexed. It is safe for concurrent use.
type Set struct {
	// entries are in order of precedence, but for scope, which depends on the action.
	entries []*Entry
	byID    map[string]*Entry
	index   index
	groups  groups
	// declared is by folded name.
	declared map[string]declaration
}

type declaration struct{ action, kind string }

// NewSet takes over the entries, each of which has at least one row.
func NewSet(entries []*Entry, targets map[string]Target) *Set {
	s := &Set{entries: entries, byID: make(map[string]*Entry, len(entries)), groups: groupsOf(targets), declared: map[string]declaration{}}
	for _, entry := range entries {
		entry.finish()
	}
	slices.SortFunc(s.entries, func(a, b *Entry) int {
		order, _ := precedence(a, 0, b, 0)
		return order
	})
	for _, entry := range s.entries {
		s.byID[entry.ID] = entry
		s.index.add(entry)
	}
	return s
}

// DeclareKind tells the Set an action's declared kind, before any other use of it.
func (s *Set) DeclareKind(action, kind string) {
	s.declared[star.Fold(action)] = declaration{action, kind}
}

// Entries returns the rules. The slice must not be changed.
func (s *Set) Entries() []*Entry { return s.entries }

// Entry returns the rule with that id, or nil.
func (s *Set) Entry(id string) *Entry { return s.byID[id] }
