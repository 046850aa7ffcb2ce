package expr

import (
	"cmp"
	"encoding/json"
	"math"
	"strconv"
	"strings"

	"github.com/rungs/rungs/internal/jsonvalue"
)

// A number is finite, and is the same however it was spelt.
type number struct {
	float float64 // the nearest, whatever the number
	// A whole number is an integer that an int64 or a uint64 can hold.
	whole     bool
	negative  bool
	magnitude uint64
	// digits is the text of any other number. If it is empty, the number is the
	// shortest decimal that reads back as float.
	digits json.Number
}

// A decimal of up to shortDigits digits is the shortest one of its float64.
const (
	shortDigits = 15
	shortLimit  = 1e15
)

func integer[T int | int64](n T) number {
	if n < 0 {
		return number{float: float64(n), whole: true, negative: true, magnitude: -uint64(n)}
	}
	return natural(uint64(n))
}

func natural(n uint64) number { return number{float: float64(n), whole: true, magnitude: n} }

// signed reports false for an integer below the least int64.
func signed(negative bool, magnitude uint64) (number, bool) {
	if !negative {
		return natural(magnitude), true
	}
	return integer(-int64(magnitude)), magnitude <= 1<<63
}

// floating reads f as its shortest decimal.
func floating(f float64) (number, bool) {
	size := math.Abs(f)
	switch {
	case f != math.Trunc(f):
		return number{float: f}, !math.IsNaN(f)
	case size <= 1<<53:
		return signed(f < 0, uint64(size))
	}
	return parseNumber(json.Number(strconv.FormatFloat(f, 'e', -1, 64)))
}

// numberOf reports false for NaN, the infinities and all that is no number.
func numberOf(v any) (number, bool) {
	switch n := v.(type) {
	case int:
		return integer(n), true
	case float64:
		return floating(n)
	case json.Number:
		return parseNumber(n)
	case number:
		return n, true
	case uint64:
		return natural(n), true
	case uint:
		return natural(uint64(n)), true
	case float32: // float32(0.1) means 0.1
		return parseNumber(json.Number(strconv.FormatFloat(float64(n), 'g', -1, 32)))
	}
	n, ok := jsonvalue.SmallInt(v)
	return integer(n), ok
}

func parseNumber(text json.Number) (number, bool) {
	unsigned, negative := strings.CutPrefix(string(text), "-")
	digits, fraction, _ := strings.Cut(unsigned, ".")
	if len(digits) < 19 && strings.TrimLeft(fraction, "0") == "" && !strings.ContainsAny(digits, "eE") {
		magnitude, err := strconv.ParseUint(digits, 10, 64)
		n, _ := signed(negative, magnitude)
		return n, err == nil
	}
	f, err := text.Float64()
	if err != nil || math.IsNaN(f) || math.IsInf(f, 0) {
		return number{}, false
	}
	if f == math.Trunc(f) { // only the digits can tell whether it is an integer, and which
		if d, ok := jsonvalue.DecimalOf(text); ok && d.IsInteger() && d.Point <= 20 {
			magnitude, err := strconv.ParseUint("0"+d.Digits+strings.Repeat("0", d.Point-len(d.Digits)), 10, 64)
			if n, fits := signed(negative, magnitude); err == nil && fits {
				return n, true
			}
		}
	}
	if len(text) <= shortDigits && !strings.ContainsAny(string(text), "eE") {
		return number{float: f}, true
	}
	return number{float: f, digits: text}, jsonvalue.IsNumber(text)
}

// wide reports whether n is beyond 64 bits.
func (n number) wide() bool { return !n.whole && (n.float >= 1<<64 || n.float <= -(1<<63)) }

// index converts n if it could be a position in a list.
func (n number) index() (int, bool) {
	return int(min(n.magnitude, math.MaxInt32)), n.whole && !n.negative
}

func (n number) isZero() bool { return n.whole && n.magnitude == 0 }

// cost is what n adds to a step of arithmetic.
func (n number) cost() int {
	switch {
	case n.whole:
		return 0
	case n.digits == "" && math.Abs(n.float) > 1/shortLimit:
		return stepCost
	}
	d := n.decimal()
	return stepCost + (len(n.digits)+min(max(d.Point, -d.Point), maxPlaces))*itemCost
}

func (n number) negated() number {
	if negated, fits := signed(!n.negative, n.magnitude); n.whole && fits {
		return negated
	}
	if !n.whole && n.digits == "" {
		return number{float: -n.float}
	}
	text, negative := strings.CutPrefix(n.String(), "-")
	if !negative {
		text = "-" + text
	}
	negated, _ := parseNumber(json.Number(text))
	return negated
}

// compare is exact.
func (n number) compare(other number) int {
	switch {
	case n.float < other.float: // rounding keeps the order
		return -1
	case n.float > other.float:
		return 1
	}
	return n.compareNear(other)
}

// compareNear compares two numbers that round to the same float64.
func (n number) compareNear(other number) int {
	switch {
	case n == other:
		return 0
	case n.whole && other.whole && n.negative:
		return cmp.Compare(other.magnitude, n.magnitude)
	case n.whole && other.whole:
		return cmp.Compare(n.magnitude, other.magnitude)
	}
	a, b := n.decimal(), other.decimal()
	return cmp.Or(cmp.Compare(sign(a), sign(b)), sign(a)*cmp.Or(cmp.Compare(a.Point, b.Point), cmp.Compare(a.Digits, b.Digits)))
}

func sign(d jsonvalue.Decimal) int {
	if d.Negative {
		return -1
	}
	return min(len(d.Digits), 1)
}

// native returns n as an int64, a uint64 or a float64.
func (n number) native() any {
	switch {
	case !n.whole:
		return n.float
	case n.negative:
		return -int64(n.magnitude)
	case n.magnitude > math.MaxInt64:
		return n.magnitude
	}
	return int64(n.magnitude)
}

// exact is native, or a json.Number where that would lose a digit.
func (n number) exact() any {
	if n.digits != "" && (n.wide() || !jsonvalue.Equal(n.digits, n.float)) {
		return n.digits
	}
	return n.native()
}

func (n number) decimal() jsonvalue.Decimal {
	var v any = n.digits
	if n.digits == "" {
		v = n.native()
	}
	d, _ := jsonvalue.DecimalOf(v)
	return d
}

func (n number) String() string { return string(n.decimal().Append(nil)) }
