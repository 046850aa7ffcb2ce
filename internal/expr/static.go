package expr

import (
	"slices"
	"strings"
)

// A staticType is what is known of a value before it is evaluated.
type staticType struct {
	kinds  kind
	item   *staticType            // of a list, a map or an optional; nil if unknown
	name   string                 // of a map with fixed fields
	fields map[string]*staticType // nil unless they are fixed

	// The rest serves the checks that look through lets and loops.
	constants []any // it is one of these literals; nil if unknown
	wildcard  bool  // it is a string with a part that is written like a glob
	unsigned  bool  // it is a number that is written with u or uint()
	lowerCase bool  // it is a string without capitals
	field     *calendarField
	// whenTrue and whenFalse are the times at which a bool can be so.
	whenTrue, whenFalse schedule
	// period is the dates outside which a bool is false.
	period period
}

var (
	anyType      = &staticType{kinds: anyKind}
	boolType     = &staticType{kinds: boolKind}
	numberType   = &staticType{kinds: numberKind}
	unsignedType = &staticType{kinds: numberKind, unsigned: true}
	stringType   = &staticType{kinds: stringKind}
	mapType      = &staticType{kinds: mapKind}
	wordsType    = listOf(stringType)
)

func listOf(item *staticType) *staticType { return &staticType{kinds: listKind, item: item} }

func optionalOf(item *staticType) *staticType { return &staticType{kinds: optionalKind, item: item} }

func typeFor(k kind) *staticType {
	switch {
	case k == boolKind:
		return boolType
	case k == stringKind:
		return stringType
	case k&^numberKind == 0:
		return numberType
	}
	return &staticType{kinds: k}
}

// oneOf returns s for a value that is one of the literals.
func (s *staticType) oneOf(literals ...any) *staticType {
	narrowed := *s
	narrowed.constants = literals
	narrowed.wildcard = slices.ContainsFunc(literals, func(literal any) bool {
		text, _ := literal.(string)
		return strings.ContainsAny(text, "*?[{")
	})
	return &narrowed
}

func (s *staticType) items() *staticType {
	if s.item == nil {
		return anyType
	}
	return s.item
}

// or returns what is known of a value that is of either type. s may be nil.
func (s *staticType) or(other *staticType) *staticType {
	if s == nil || s == other {
		return other
	}
	return &staticType{kinds: s.kinds | other.kinds}
}
