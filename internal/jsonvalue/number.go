package jsonvalue

import (
	"encoding/json"
	"math"
	"strconv"
	"strings"
)

// A Decimal is a finite number with every digit kept: 0.Digits × 10^Point.
// Digits has no zero at either end, so equal numbers are equal Decimals.
type Decimal struct {
	Negative bool
	Digits   string
	Point    int
}

// DecimalOf converts a Go number or a json.Number. A binary fraction becomes
// the shortest decimal that reads back as it. NaN and the infinities fail.
func DecimalOf(v any) (Decimal, bool) {
	switch n := v.(type) {
	case json.Number:
		return parseDecimal(string(n))
	case float64:
		return parseDecimal(strconv.FormatFloat(n, 'e', -1, 64))
	case float32:
		return parseDecimal(strconv.FormatFloat(float64(n), 'e', -1, 32))
	case uint64:
		return parseDecimal(strconv.FormatUint(n, 10))
	case uint:
		return DecimalOf(uint64(n))
	}
	if n, ok := SmallInt(v); ok {
		return parseDecimal(strconv.FormatInt(n, 10))
	}
	return Decimal{}, false
}

// IsInteger reports whether d has no fraction.
func (d Decimal) IsInteger() bool { return len(d.Digits) <= d.Point }

// SmallInt converts the Go integer types whose every value fits an int64.
func SmallInt(v any) (int64, bool) {
	switch n := v.(type) {
	case int:
		return int64(n), true
	case int64:
		return n, true
	case int32:
		return int64(n), true
	case int16:
		return int64(n), true
	case int8:
		return int64(n), true
	case uint32:
		return int64(n), true
	case uint16:
		return int64(n), true
	case uint8:
		return int64(n), true
	}
	return 0, false
}

// IsNumber reports whether v is a number other than NaN or an infinity.
func IsNumber(v any) bool {
	switch n := v.(type) {
	case float64:
		return !math.IsNaN(n) && !math.IsInf(n, 0)
	case float32:
		return IsNumber(float64(n))
	case json.Number:
		_, ok := splitNumeral(string(n))
		return ok
	case uint64, uint:
		return true
	}
	_, ok := SmallInt(v)
	return ok
}

// A numeral is the parts of a number as JSON writes it.
type numeral struct {
	negative        bool
	whole, fraction string
	exponent        int
}

func splitNumeral(text string) (n numeral, ok bool) {
	text, n.negative = strings.CutPrefix(text, "-")
	if at := strings.IndexAny(text, "eE"); at >= 0 {
		e, err := strconv.ParseInt(text[at+1:], 10, 24)
		if err != nil {
			return n, false
		}
		text, n.exponent = text[:at], int(e)
	}
	var pointed bool
	n.whole, n.fraction, pointed = strings.Cut(text, ".")
	return n, allDigits(n.whole) && (n.whole == "0" || n.whole[0] != '0') && (!pointed || allDigits(n.fraction))
}

func parseDecimal(text string) (Decimal, bool) {
	n, ok := splitNumeral(text)
	if !ok {
		return Decimal{}, false
	}
	digits := strings.TrimLeft(n.whole+n.fraction, "0")
	if digits == "" {
		return Decimal{}, true
	}
	return Decimal{n.negative, strings.TrimRight(digits, "0"), len(digits) - len(n.fraction) + n.exponent}, true
}

func allDigits(s string) bool {
	for i := range len(s) {
		if s[i] < '0' || s[i] > '9' {
			return false
		}
	}
	return s != ""
}

// Append writes d in the notation of RFC 8785, with all of its digits.
func (d Decimal) Append(dst []byte) []byte {
	const zeros = "000000000000000000000"
	if d.Negative {
		dst = append(dst, '-')
	}
	switch {
	case d.Digits == "":
		return append(dst, '0')
	case d.IsInteger() && d.Point <= len(zeros):
		return append(append(dst, d.Digits...), zeros[:d.Point-len(d.Digits)]...)
	case 0 < d.Point && d.Point <= len(zeros):
		return append(append(append(dst, d.Digits[:d.Point]...), '.'), d.Digits[d.Point:]...)
	case -6 < d.Point && d.Point <= 0:
		return append(append(append(dst, "0."...), zeros[:-d.Point]...), d.Digits...)
	}
	dst = append(dst, d.Digits[0])
	if len(d.Digits) > 1 {
		dst = append(append(dst, '.'), d.Digits[1:]...)
	}
	dst = append(dst, 'e')
	if d.Point > 0 {
		dst = append(dst, '+')
	}
	return strconv.AppendInt(dst, int64(d.Point-1), 10)
}
