package expr

import (
	"slices"
	"strings"
)

// A sort is what is known of a value before it is evaluated.
type sort struct {
	kinds  kind
	item   *sort            // of a list, a map or an optional; nil if unknown
	name   string           // of a map with fixed fields
	fields map[string]*sort // nil unless they are fixed

	// The rest serves the checks that look through lets and loops.
	constants []any // it is one of these literals; nil if unknown
	wildcard  bool  // it is a string with a part that is written like a glob
	unsigned  bool  // it is a number that is written with u or uint()
	field     *calendarField
	// whenTrue and whenFalse are the times at which a bool can be so.
	whenTrue, whenFalse schedule
}

var (
	anySort      = &sort{kinds: anyKind}
	boolSort     = &sort{kinds: boolKind}
	numberSort   = &sort{kinds: numberKind}
	unsignedSort = &sort{kinds: numberKind, unsigned: true}
	stringSort   = &sort{kinds: stringKind}
	mapSort      = &sort{kinds: mapKind}
	wordsSort    = listOf(stringSort)
)

func listOf(item *sort) *sort { return &sort{kinds: listKind, item: item} }

func optionalOf(item *sort) *sort { return &sort{kinds: optionalKind, item: item} }

func sortOf(k kind) *sort {
	switch {
	case k == boolKind:
		return boolSort
	case k == stringKind:
		return stringSort
	case k&^numberKind == 0:
		return numberSort
	}
	return &sort{kinds: k}
}

// oneOf returns s for a value that is one of the literals.
func (s *sort) oneOf(literals ...any) *sort {
	narrowed := *s
	narrowed.constants = literals
	narrowed.wildcard = slices.ContainsFunc(literals, func(literal any) bool {
		text, _ := literal.(string)
		return strings.ContainsAny(text, "*?[{")
	})
	return &narrowed
}

func (s *sort) items() *sort {
	if s.item == nil {
		return anySort
	}
	return s.item
}

// or returns what is known of a value that is of either sort. s may be nil.
func (s *sort) or(other *sort) *sort {
	if s == nil || s == other {
		return other
	}
	return &sort{kinds: s.kinds | other.kinds}
}
