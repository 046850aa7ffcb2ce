package expr

import (
	"math"
	"strings"
	"time"

	"github.com/rungs/rungs/record"
)

// A kind is a set of types. A number has each numeric type that can hold it.
type kind uint16

const (
	boolKind kind = 1 << iota
	intKind
	uintKind
	doubleKind
	stringKind
	bytesKind
	timeKind
	durationKind
	listKind
	mapKind
	optionalKind
	typeKind
	nullKind

	numberKind  = intKind | uintKind | doubleKind
	orderedKind = boolKind | numberKind | stringKind | bytesKind | timeKind | durationKind
	anyKind     = nullKind - 1
)

// typeNames is what the result of type() can be compared with.
var typeNames = map[string]kind{
	"bool": boolKind, "int": intKind, "uint": uintKind, "double": doubleKind, "string": stringKind,
	"bytes": bytesKind, "list": listKind, "map": mapKind, "optional_type": optionalKind, "type": typeKind,
	"google.protobuf.Timestamp": timeKind, "google.protobuf.Duration": durationKind,
}

func (k kind) String() string {
	if k&anyKind == anyKind {
		return "any value"
	}
	if k&numberKind != 0 {
		k = k&^numberKind | intKind
	}
	var names []string
	for i, name := range [...]string{
		"a bool", "a number", "", "", "a string", "bytes", "a timestamp", "a duration",
		"a list", "a map", "an optional", "a type", "null",
	} {
		if k&(1<<i) != 0 {
			names = append(names, name)
		}
	}
	return strings.Join(names, " or ")
}

// comparesWith returns the kinds that k can be compared with.
func (k kind) comparesWith() kind {
	if k&numberKind != 0 {
		k |= numberKind
	}
	if k&(stringKind|timeKind) != 0 {
		k |= stringKind | timeKind
	}
	return k
}

func kindOf(v any) kind {
	switch v := v.(type) {
	case bool:
		return boolKind
	case number:
		switch {
		case !v.whole:
			return doubleKind
		case v.negative:
			return intKind | doubleKind
		case v.magnitude > math.MaxInt64:
			return uintKind | doubleKind
		}
		return numberKind
	case string:
		return stringKind
	case []byte:
		return bytesKind
	case time.Time:
		return timeKind
	case time.Duration:
		return durationKind
	case []any, partial:
		return listKind
	case map[string]any, map[string]string, *record.Principal, *Effect, *keyedFact:
		return mapKind
	case optional:
		return optionalKind
	case kind:
		return typeKind
	}
	return nullKind
}

// A sort is what is known of a value before it is evaluated.
type sort struct {
	kinds  kind
	item   *sort            // of a list, a map or an optional; nil if unknown
	name   string           // of a map with fixed fields
	fields map[string]*sort // nil unless they are fixed
}

var (
	anySort    = &sort{kinds: anyKind}
	boolSort   = &sort{kinds: boolKind}
	numberSort = &sort{kinds: numberKind}
	stringSort = &sort{kinds: stringKind}
	mapSort    = &sort{kinds: mapKind}
	wordsSort  = listOf(stringSort)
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
