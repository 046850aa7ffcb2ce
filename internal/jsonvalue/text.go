package jsonvalue

import (
	"encoding/json"
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode/utf8"
)

// AppendString writes s as RFC 8785 does. Each byte that is not UTF-8 becomes
// U+FFFD, as in encoding/json.
func AppendString(dst []byte, s string) []byte {
	dst = append(dst, '"')
	for {
		n := plainPrefix(s)
		dst, s = append(dst, s[:n]...), s[n:]
		if s == "" {
			return append(dst, '"')
		}
		r, size := utf8.DecodeRuneInString(s)
		dst, s = appendRune(dst, r), s[size:]
	}
}

// plainPrefix counts the leading bytes of s that are ASCII and need no escape.
// It takes eight at a time, since most of a record is such text.
func plainPrefix(s string) int {
	const ones, highBits = 0x0101010101010101, 0x8080808080808080
	i := 0
	for ; i+8 <= len(s); i += 8 {
		b := s[i : i+8]
		w := uint64(b[0]) | uint64(b[1])<<8 | uint64(b[2])<<16 | uint64(b[3])<<24 |
			uint64(b[4])<<32 | uint64(b[5])<<40 | uint64(b[6])<<48 | uint64(b[7])<<56
		// Subtracting sets the high bit of any byte that was too small.
		if (w|(w-ones*' ')|((w^ones*'"')-ones)|((w^ones*'\\')-ones))&highBits != 0 {
			break
		}
	}
	for i < len(s) && ' ' <= s[i] && s[i] < utf8.RuneSelf && s[i] != '"' && s[i] != '\\' {
		i++
	}
	return i
}

func appendRune(dst []byte, r rune) []byte {
	const escaped, letters, hex = "\"\\\n\t\r\b\f", `"\ntrbf`, "0123456789abcdef"
	if r >= utf8.RuneSelf {
		return utf8.AppendRune(dst, r)
	}
	if i := strings.IndexByte(escaped, byte(r)); i >= 0 {
		return append(dst, '\\', letters[i])
	}
	return append(dst, '\\', 'u', '0', '0', hex[r>>4], hex[r&15])
}

// AppendNumber writes a number as its Decimal does, without allocating for the
// common ones. NaN and the infinities are written NaN, +Inf and -Inf.
func AppendNumber(dst []byte, number any) []byte {
	if n, ok := SmallInt(number); ok {
		return strconv.AppendInt(dst, n, 10)
	}
	switch n := number.(type) {
	case float64:
		if n == 0 {
			return append(dst, '0')
		}
		if size := math.Abs(n); 1e-6 <= size && size < 1e21 {
			return strconv.AppendFloat(dst, n, 'f', -1, 64)
		}
	case json.Number:
		if text, ok := plainNumeral(string(n)); ok {
			return append(dst, text...)
		}
	}
	if d, ok := DecimalOf(number); ok {
		return d.Append(dst)
	}
	return append(dst, fmt.Sprint(number)...)
}

// plainNumeral gives the canonical form of a number, if that is the number as
// written less the zeros that end its fraction.
func plainNumeral(text string) (string, bool) {
	n, ok := splitNumeral(text)
	if !ok || len(n.whole) > 21 || strings.ContainsAny(text, "eE") || strings.HasPrefix(n.fraction, "000000") {
		return "", false
	}
	if n.fraction != "" {
		text = strings.TrimSuffix(strings.TrimRight(text, "0"), ".")
	}
	return text, text != "-0"
}

// FitsDouble reports whether a reader who keeps numbers as doubles gets this
// number back as it is, and cannot take it for a neighbouring integer.
func FitsDouble(number any) bool {
	const limit = 1 << 53
	if n, ok := SmallInt(number); ok {
		return -limit <= n && n <= limit
	}
	if n, ok := number.(float64); ok {
		return math.Abs(n) <= limit
	}
	var room [32]byte
	text := AppendNumber(room[:0], number)
	if len(text) <= 15 && !strings.ContainsAny(string(text), "eNI") {
		return IsNumber(number) // a double holds any 15 digits
	}
	n, err := strconv.ParseFloat(string(text), 64)
	return err == nil && math.Abs(n) <= limit && string(AppendNumber(nil, n)) == string(text)
}
