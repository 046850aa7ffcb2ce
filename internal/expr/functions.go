package expr

import (
	"net/url"

	"github.com/cockroachdb/apd/v3"
	"github.com/google/cel-go/common/types"
)

const sizedKind = stringKind | bytesKind | listKind | mapKind

var (
	toBool     = gives(boolType)
	toNumber   = gives(numberType)
	toString   = gives(stringType)
	toTime     = gives(typeFor(timeKind))
	toDuration = gives(typeFor(durationKind))
	toList     = gives(listOf(nil))
	toWords    = gives(wordsType)
	toOptional = gives(optionalOf(nil))

	arithmetic = global(calculate, toNumber, numberKind, numberKind)
	ordered    = []overload{global(isOrdered, toBool, orderedKind, orderedKind)}
	searching  = []overload{method(search, toBool, stringKind, stringKind)}
)

func toSameList(args []*staticType) *staticType { return listOf(args[0].item) }

func toItem(args []*staticType) *staticType { return args[0].items() }

func toOptionalItem(args []*staticType) *staticType { return optionalOf(args[0].item) }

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
		global(concatenate, gives(typeFor(bytesKind)), bytesKind, bytesKind),
		global(appendLists, func(args []*staticType) *staticType { return listOf(args[0].items().or(args[1].items())) }, listKind, listKind),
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
	"fold":    {method(perByte(fold), toString, stringKind)},
	"glob":    {global(glob, toBool, stringKind, stringKind)},

	"find":             {method(findFirst, toString, stringKind, stringKind)},
	"findAll":          {method(findAll, toWords, stringKind, stringKind), method(findAll, toWords, stringKind, stringKind, intKind)},
	"regex.extract":    {global(extractFirst, gives(optionalOf(stringType)), stringKind, stringKind)},
	"regex.extractAll": {global(extractAll, toWords, stringKind, stringKind)},
	"regex.replace": {
		global(replaceMatches, toString, stringKind, stringKind, stringKind),
		global(replaceMatches, toString, stringKind, stringKind, stringKind, intKind),
	},

	"url":            {global(perByte(urlOf), gives(typeFor(urlKind)), stringKind)},
	"isURL":          {global(perByte(isURL), toBool, stringKind)},
	"getScheme":      urlPart(func(u *url.URL) string { return u.Scheme }),
	"getHost":        urlPart(func(u *url.URL) string { return u.Host }),
	"getHostname":    urlPart((*url.URL).Hostname),
	"getPort":        urlPart((*url.URL).Port),
	"getEscapedPath": urlPart((*url.URL).EscapedPath),
	"getQuery":       {method(urlQuery, gives(&staticType{kinds: mapKind, item: wordsType}), urlKind)},

	"int":       {global(conversion(intKind), toNumber, numberKind), global(convertTo(types.IntType), toNumber, stringKind|timeKind)},
	"uint":      {global(conversion(uintKind), toNumber, numberKind), global(convertTo(types.UintType), toNumber, stringKind)},
	"dyn":       {global(identity, gives(anyType), anyKind).onPartial()},
	"type":      {global(typeOf, gives(typeFor(typeKind)), anyKind)},
	"double":    {global(identity, toNumber, numberKind), global(parseDouble, toNumber, stringKind)},
	"string":    {global(stringOf, toString, orderedKind|ipKind|cidrKind|urlKind)},
	"timestamp": {global(timestampOf, toTime, timeKind|stringKind|intKind)},

	"math.ceil":     {global(rounding(apd.RoundCeiling), toNumber, numberKind)},
	"math.floor":    {global(rounding(apd.RoundFloor), toNumber, numberKind)},
	"math.round":    {global(rounding(apd.RoundHalfUp), toNumber, numberKind)},
	"math.trunc":    {global(rounding(apd.RoundDown), toNumber, numberKind)},
	"math.abs":      {global(numeric(0, absolute), toNumber, numberKind)},
	"math.sign":     {global(numeric(0, signOf), toNumber, numberKind)},
	"math.sqrt":     {global(numeric(200, number.squareRoot), toNumber, numberKind)},
	"math.least":    {global(extreme(-1, numberKind), toNumber, numberKind|listKind)},
	"math.greatest": {global(extreme(1, numberKind), toNumber, numberKind|listKind)},

	"sum":             {method(sum, gives(&staticType{kinds: numberKind | durationKind}), listKind)},
	"min":             {method(extreme(-1, orderedKind), toItem, listKind)},
	"max":             {method(extreme(1, orderedKind), toItem, listKind)},
	"lists.range":     {global(numbersBelow, gives(listOf(numberType)), uintKind)},
	"slice":           {method(slice, toSameList, listKind, uintKind, uintKind)},
	"reverse":         {method(reverseList, toSameList, listKind), method(perByte(reverseText), toString, stringKind)},
	"flatten":         {method(flatten, toList, listKind), method(flatten, toList, listKind, uintKind)},
	"sort":            {method(sortList, toSameList, listKind)},
	"distinct":        {method(distinct, toSameList, listKind)},
	"first":           {method(first, toOptionalItem, listKind).onPartial()},
	"last":            {method(last, toOptionalItem, listKind)},
	"sets.contains":   {global(setContains, toBool, listKind, listKind).onPartial()},
	"sets.intersects": {global(setIntersects, toBool, listKind, listKind).onPartial()},
	"sets.equivalent": {global(setEquivalent, toBool, listKind, listKind).onPartial()},

	"optional.of":             {global(some, func(args []*staticType) *staticType { return optionalOf(args[0]) }, anyKind)},
	"optional.ofNonZeroValue": {global(someUnlessZero, func(args []*staticType) *staticType { return optionalOf(args[0]) }, anyKind)},
	"optional.none":           {global(none, toOptional)},
	"optional.unwrap":         {global(unwrap, toList, listKind)},
	"unwrapOpt":               {method(unwrap, toList, listKind)},
	"hasValue":                {method(hasValue, toBool, optionalKind)},
	"value":                   {method(valueOf, toItem, optionalKind)},
	"or":                      {method(fallback, toOptional, optionalKind, optionalKind)},
	"orValue": {
		method(fallback, func(args []*staticType) *staticType { return args[0].items().or(args[1]) }, optionalKind, anyKind).onPartial(),
	},
}
