package expr

import (
	"math"
	"slices"
	"strings"
	"time"
	"unicode/utf8"
)

const sizedKind = stringKind | bytesKind | listKind | mapKind

var (
	toBool     = gives(boolSort)
	toNumber   = gives(numberSort)
	toString   = gives(stringSort)
	toTime     = gives(sortOf(timeKind))
	toDuration = gives(sortOf(durationKind))
	toList     = gives(listOf(nil))
	toOptional = gives(optionalOf(nil))

	arithmetic = global(calculate, toNumber, numberKind, numberKind)
	ordered    = []overload{global(isOrdered, toBool, orderedKind, orderedKind)}
	searching  = []overload{method(search, toBool, stringKind, stringKind)}
)

func toSameList(args []*sort) *sort { return listOf(args[0].item) }

func toOptionalItem(args []*sort) *sort { return optionalOf(args[0].item) }

// functions holds the operators, and the functions that must see doubts, paths
// or exact numbers. The rest are in library.
var functions = map[string][]overload{
	"!":  {global(negate, toBool, boolKind)},
	"==": {global(isEqual, toBool, anyKind, anyKind)},
	"!=": {global(isUnequal, toBool, anyKind, anyKind)},
	"<":  ordered, "<=": ordered, ">": ordered, ">=": ordered,
	"in": {global(isIn, toBool, anyKind, listKind).onPartial(), global(isIn, toBool, stringKind, mapKind).onPartial()},
	"+": {
		arithmetic,
		global(concatenate, toString, stringKind, stringKind),
		global(concatenate, gives(sortOf(bytesKind)), bytesKind, bytesKind),
		global(appendLists, func(args []*sort) *sort { return listOf(args[0].items().or(args[1].items())) }, listKind, listKind),
		global(addTimes, toTime, timeKind, durationKind),
		global(addTimes, toTime, durationKind, timeKind),
		global(addTimes, toDuration, durationKind, durationKind),
	},
	"-": {
		arithmetic,
		global(calculate, toNumber, numberKind),
		global(subtractTimes, toTime, timeKind, durationKind),
		global(subtractTimes, toDuration, timeKind, timeKind),
		global(subtractTimes, toDuration, durationKind, durationKind),
	},
	"*": {arithmetic}, "/": {arithmetic}, "%": {arithmetic},

	"size":     {global(size, toNumber, sizedKind), method(size, toNumber, sizedKind)},
	"contains": searching, "startsWith": searching, "endsWith": searching,
	"matches": {method(matches, toBool, stringKind, stringKind), global(matches, toBool, stringKind, stringKind)},
	"glob":    {global(glob, toBool, stringKind, stringKind)},

	"dyn":       {global(identity, gives(anySort), anyKind).onPartial()},
	"type":      {global(typeOf, gives(sortOf(typeKind)), anyKind)},
	"double":    {global(identity, toNumber, numberKind), global(parseDouble, toNumber, stringKind)},
	"string":    {global(stringOf, toString, orderedKind)},
	"timestamp": {global(timestampOf, toTime, timeKind|stringKind|intKind)},

	"math.ceil":     {global(rounding(math.Ceil), toNumber, numberKind)},
	"math.floor":    {global(rounding(math.Floor), toNumber, numberKind)},
	"math.round":    {global(rounding(math.Round), toNumber, numberKind)},
	"math.trunc":    {global(rounding(math.Trunc), toNumber, numberKind)},
	"math.least":    {global(extreme(-1), toNumber, numberKind|listKind)},
	"math.greatest": {global(extreme(1), toNumber, numberKind|listKind)},

	"lists.range":     {global(numbersBelow, gives(listOf(numberSort)), uintKind)},
	"slice":           {method(slice, toSameList, listKind, uintKind, uintKind)},
	"reverse":         {method(reverseList, toSameList, listKind), method(reverseText, toString, stringKind)},
	"flatten":         {method(flatten, toList, listKind), method(flatten, toList, listKind, uintKind)},
	"sort":            {method(sortList, toSameList, listKind)},
	"distinct":        {method(distinct, toSameList, listKind)},
	"first":           {method(first, toOptionalItem, listKind).onPartial()},
	"last":            {method(last, toOptionalItem, listKind)},
	"sets.contains":   {global(setContains, toBool, listKind, listKind).onPartial()},
	"sets.intersects": {global(setIntersects, toBool, listKind, listKind).onPartial()},
	"sets.equivalent": {global(setEquivalent, toBool, listKind, listKind).onPartial()},

	"optional.of":             {global(some, func(args []*sort) *sort { return optionalOf(args[0]) }, anyKind)},
	"optional.ofNonZeroValue": {global(someUnlessZero, func(args []*sort) *sort { return optionalOf(args[0]) }, anyKind)},
	"optional.none":           {global(none, toOptional)},
	"optional.unwrap":         {global(unwrap, toList, listKind)},
	"unwrapOpt":               {method(unwrap, toList, listKind)},
	"hasValue":                {method(hasValue, toBool, optionalKind)},
	"value":                   {method(valueOf, func(args []*sort) *sort { return args[0].items() }, optionalKind)},
	"or":                      {method(fallback, toOptional, optionalKind, optionalKind)},
	"orValue": {
		method(fallback, func(args []*sort) *sort { return args[0].items().or(args[1]) }, optionalKind, anyKind).onPartial(),
	},
}

func negate(_ *run, _ *node, args []value) value { return value{v: !args[0].v.(bool)} }

func identity(_ *run, _ *node, args []value) value { return args[0] }

func typeOf(_ *run, _ *node, args []value) value { return value{v: kindOf(args[0].v)} }

func concatenate(r *run, _ *node, args []value) value {
	if !r.spend(product(textLength(args[0])+textLength(args[1]), builtByteCost)) {
		return r.stopped()
	}
	if text, ok := args[0].v.(string); ok {
		return value{v: text + args[1].v.(string)}
	}
	return value{v: slices.Concat(args[0].v.([]byte), args[1].v.([]byte))}
}

func size(r *run, _ *node, args []value) value {
	switch v := args[0].v.(type) {
	case string:
		if !r.spend(len(v)) {
			return r.stopped()
		}
		return value{v: integer(utf8.RuneCountInString(v))}
	case []byte:
		return value{v: integer(len(v))}
	case []any:
		return value{v: integer(len(v))}
	}
	keys, doubt := r.keys(args[0])
	return unlessDoubt(integer(len(keys)), doubt)
}

var searches = map[string]func(text, part string) bool{
	"contains": strings.Contains, "startsWith": strings.HasPrefix, "endsWith": strings.HasSuffix,
}

func search(r *run, n *node, args []value) value {
	text, part := args[0].v.(string), args[1].v.(string)
	cost := len(part)
	if n.name == "contains" {
		cost += len(text)
	}
	if !r.spend(cost) {
		return r.stopped()
	}
	return value{v: searches[n.name](text, part)}
}

func reverseText(r *run, _ *node, args []value) value {
	if !r.spend(textLength(args[0]) * builtByteCost) {
		return r.stopped()
	}
	runes := []rune(args[0].v.(string))
	slices.Reverse(runes)
	return value{v: string(runes)}
}

func isZero(v any) bool {
	switch v := v.(type) {
	case bool:
		return !v
	case number:
		return v.whole && v.magnitude == 0
	case string:
		return v == ""
	case []byte:
		return len(v) == 0
	case []any:
		return len(v) == 0
	case map[string]any:
		return len(v) == 0
	case map[string]string:
		return len(v) == 0
	case time.Time:
		return v.IsZero()
	case time.Duration:
		return v == 0
	}
	return false
}
