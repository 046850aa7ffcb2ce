package expr

import (
	"bytes"
	"cmp"
	"encoding/json"
	"slices"
	"strings"
	"time"

	"github.com/rungs/rungs/internal/jsonvalue"
)

// An ordering is the outcomes of a comparison for which an operator holds.
type ordering uint8

const (
	less ordering = 1 << iota
	same
	greater
)

var orderings = map[string]ordering{
	"<": less, "<=": less | same, "==": same, "!=": less | greater, ">=": greater | same, ">": greater,
}

// holds takes -1, 0 or 1.
func (o ordering) holds(order int) bool { return o>>(order+1)&1 != 0 }

func (o ordering) isEquality() bool { return o == same || o == less|greater }

// mirrored returns the ordering that holds with the operands exchanged.
func (o ordering) mirrored() ordering { return o&same | o&less<<2 | o&greater>>2 }

func parseTime(text string) (time.Time, bool) {
	const longest = 64
	if len(text) < len(time.DateOnly) || len(text) > longest {
		return time.Time{}, false
	}
	layout := time.RFC3339
	if len(text) == len(time.DateOnly) {
		layout = time.DateOnly
	}
	t, err := time.Parse(layout, strings.ToUpper(text)) // RFC 3339 allows t and z
	return t.UTC(), err == nil && t.Year() > 0
}

func timeOf(v any) (time.Time, bool) {
	if text, ok := v.(string); ok {
		return parseTime(text)
	}
	t, ok := v.(time.Time)
	return t, ok
}

func isOrdered(r *run, n *node, args []value) value {
	order, doubt := r.order(args[0], args[1])
	return unlessDoubt(orderings[n.name].holds(order), doubt)
}

// order is compare for < and its like. As text "1000" is less than "25", so two
// strings are ordered as times, or else only if they are known to be text.
func (r *run) order(a, b value) (int, *Doubt) {
	if kindOf(a.v)&kindOf(b.v) != stringKind {
		return r.compare(a, b)
	}
	r.cost += stepCost
	first, isTime := timeOf(a.v)
	second, alsoTime := timeOf(b.v)
	switch {
	case isTime && alsoTime:
		return first.Compare(second), nil
	case r.isText(a) && r.isText(b):
		return r.compare(a, b)
	case r.isText(a) || isTime && !r.isText(b):
		return 0, r.unordered(b)
	}
	return 0, r.unordered(a)
}

func (r *run) unordered(v value) *Doubt {
	return r.fail("%s is a string of no declared type, so it has no order; declare it as a number, a timestamp, a date "+
		"or a string, or convert it with double(), timestamp() or string()", v.from).doubt()
}

// isText reports whether the policy says that a string is text: it wrote it,
// declared it, or passed it to string().
func (r *run) isText(v value) bool {
	root := v.from.root()
	return v.from.isInPolicy() || root.op == opCall && root.name == "string" || r.declaredType(v) != ""
}

// compare compares two values that have an order, and strings as text.
func (r *run) compare(a, b value) (int, *Doubt) {
	if !r.spend(itemCost + min(textLength(a), textLength(b))) {
		return 0, r.stopped().doubt()
	}
	left, right := kindOf(a.v), kindOf(b.v)
	if (left|right)&timeKind != 0 {
		r.cost += textLength(a) + textLength(b)
		x, isTime := timeOf(a.v)
		if y, alsoTime := timeOf(b.v); isTime && alsoTime {
			return x.Compare(y), nil
		}
	}
	if left&right == 0 {
		return 0, r.mismatch(a, b)
	}
	switch x := a.v.(type) {
	case number:
		y := b.v.(number)
		r.cost += len(x.digits) + len(y.digits)
		return x.compare(y), nil
	case string:
		return cmp.Compare(x, b.v.(string)), nil
	case bool:
		return cmp.Compare(rank(x), rank(b.v.(bool))), nil
	case []byte:
		return bytes.Compare(x, b.v.([]byte)), nil
	case time.Duration:
		return cmp.Compare(x, b.v.(time.Duration)), nil
	}
	return 0, r.expect(a, orderedKind)
}

func rank(b bool) int {
	if b {
		return 1
	}
	return 0
}

// sortKeys makes times of strings that all read as times. It refuses undeclared
// strings that all read as numbers, and leaves any others to be sorted as text.
func (r *run) sortKeys(keys []value) ([]value, *Doubt) {
	isNoAmount := func(key value) bool {
		text, ok := key.v.(string)
		r.cost += len(text)
		return !ok || r.isText(key) || !jsonvalue.IsNumber(json.Number(text))
	}
	if len(keys) > 1 && !slices.ContainsFunc(keys, isNoAmount) {
		return nil, r.unordered(keys[0])
	}
	var times []value
	for _, key := range keys {
		t, ok := timeOf(key.v)
		if !ok {
			return keys, nil
		}
		times = append(times, value{v: t, from: key.from})
	}
	return times, nil
}
