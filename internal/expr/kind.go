package expr

import (
	"math"
	"net/netip"
	"strings"
	"time"

	"github.com/rungs/rungs/record"
)

// A kind is a set of types. A number has each numeric type that can hold it.
type kind uint32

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
	ipKind
	cidrKind
	urlKind
	nullKind
	// ofValue marks the result of type(), as against the name of a type.
	ofValue

	numberKind  = intKind | uintKind | doubleKind
	orderedKind = boolKind | numberKind | stringKind | bytesKind | timeKind | durationKind
	anyKind     = nullKind - 1
)

// typeNames is what the result of type() can be compared with.
var typeNames = map[string]kind{
	"bool": boolKind, "int": intKind, "uint": uintKind, "double": doubleKind, "string": stringKind,
	"bytes": bytesKind, "list": listKind, "map": mapKind, "optional_type": optionalKind, "type": typeKind,
	"google.protobuf.Timestamp": timeKind, "google.protobuf.Duration": durationKind,
	"net.IP": ipKind, "net.CIDR": cidrKind,
}

// typeName returns the name of the first type in k.
func (k kind) typeName() string {
	for name, named := range typeNames {
		if named == k&-k {
			return name
		}
	}
	return "dyn"
}

// isSameType compares two types. A number is of each named type that can hold
// it, and two numbers are of one type if both or neither are integers.
func isSameType(a, b kind) bool {
	const integerKind = intKind | uintKind
	if a&b&ofValue != 0 && (a&integerKind == 0) != (b&integerKind == 0) {
		return false
	}
	return a&b&^ofValue != 0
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
		"a list", "a map", "an optional", "a type", "an IP address", "a CIDR range", "a URL", "null",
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
	case netip.Addr:
		return ipKind
	case netip.Prefix:
		return cidrKind
	case address:
		return urlKind
	}
	return nullKind
}
