package jsonvalue

import (
	"encoding/binary"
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
	if IsPlain(s) {
		return append(append(dst, s...), '"')
	}
	for _, r := range s {
		if r >= ' ' && r != '"' && r != '\\' {
			dst = utf8.AppendRune(dst, r)
		} else {
			dst = appendEscape(dst, r)
		}
	}
	return append(dst, '"')
}

// IsPlain reports whether s is ASCII that needs no escape, as most of a record
// is. It takes eight bytes at a time, and the last eight may overlap.
func IsPlain(s string) bool {
	switch n := len(s); {
	case n == 0:
		return true
	case n < 4:
		return plainWord(uint64(s[0]) | uint64(s[n/2])<<8 | uint64(s[n-1])<<16 | 0x2020202020<<24)
	case n < 8:
		return plainWord(four(s) | four(s[n-4:])<<32)
	}
	for rest := s; len(rest) > 8; rest = rest[8:] {
		if !plainWord(eight(rest)) {
			return false
		}
	}
	return plainWord(eight(s[len(s)-8:]))
}

func four(s string) uint64  { return uint64(binary.LittleEndian.Uint32([]byte(s[:4]))) }
func eight(s string) uint64 { return binary.LittleEndian.Uint64([]byte(s[:8])) }

func plainWord(w uint64) bool {
	const ones, highBits = 0x0101010101010101, 0x8080808080808080
	// Subtracting sets the high bit of any byte that was too small.
	return (w|(w-ones*' ')|((w^ones*'"')-ones)|((w^ones*'\\')-ones))&highBits == 0
}

func appendEscape(dst []byte, r rune) []byte {
	const escaped, letters, hex = "\"\\\n\t\r\b\f", `"\ntrbf`, "0123456789abcdef"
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
