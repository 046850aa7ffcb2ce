package expr

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"
	"unicode/utf8"
)

// An outline is a source with its plain literals and field names blanked.
// Parsing is slow, and the conditions of a large policy share a few outlines.
// Reading numbers here also keeps digits that the parser would refuse or round.
type outline struct {
	text   string
	blanks []blank
	ascii  bool
}

type blank struct {
	at         int // in the outline
	start, end int // in the source
	literal    any
}

// What stands in a blank has spaces, so that it cannot join the token on either side.
const (
	blankLiteral = ` '' `
	blankField   = ` __ `
	blankLength  = len(blankLiteral)
)

func outlineOf(src string) outline {
	var o outline
	text := make([]byte, 0, len(src)+16)
	for start := 0; start < len(src); {
		length, literal := scanToken(src[start:])
		end, placeholder := start+length, blankLiteral
		if isField(src, start, end) {
			literal, placeholder = src[start:end], blankField
		}
		if literal == nil {
			text = append(text, src[start:end]...)
		} else {
			o.blanks = append(o.blanks, blank{len(text), start, end, literal})
			text = append(text, placeholder...)
		}
		start = end
	}
	o.text = string(text)
	o.ascii = utf8.RuneCountInString(o.text) == len(o.text)
	return o
}

// isField reports whether the token is a word that follows a dot and is not called.
func isField(src string, start, end int) bool {
	afterDot := strings.HasSuffix(src[:start], ".") || strings.HasSuffix(src[:start], ".?")
	return afterDot && isIdentifier(src[start:end]) && !strings.HasPrefix(strings.TrimSpace(src[end:]), "(")
}

// locate turns a count of the outline's code points into an offset in the
// source, and returns the literal that was blanked there, if any.
func (o outline) locate(codePoints int) (offset int, literal any) {
	at := min(max(codePoints, 0), len(o.text))
	if !o.ascii {
		for at = 0; codePoints > 0 && at < len(o.text); codePoints-- {
			_, size := utf8.DecodeRuneInString(o.text[at:])
			at += size
		}
	}
	following, _ := slices.BinarySearchFunc(o.blanks, at+1, func(b blank, at int) int { return cmp.Compare(b.at, at) })
	if following == 0 {
		return at, nil
	}
	b := o.blanks[following-1]
	if past := at - b.at - blankLength; past >= 0 {
		return b.end + past, nil
	}
	return b.start, b.literal
}

// scanToken measures the token that s starts with, and gives its value if it
// is a plain literal.
func scanToken(s string) (length int, literal any) {
	switch c := s[0]; {
	case c == '"' || c == '\'' || c == '`':
		return scanQuoted(s, false)
	case strings.HasPrefix(s, "//"):
		comment, _, _ := strings.Cut(s, "\n")
		return len(comment), nil
	case isDigit(c) || c == '.' && len(s) > 1 && isDigit(s[1]):
		return scanNumber(s)
	case !isWordByte(c):
		return 1, nil
	}
	for length < len(s) && isWordByte(s[length]) {
		length++
	}
	if length < len(s) && (s[length] == '"' || s[length] == '\'') { // raw text, or bytes
		quoted, _ := scanQuoted(s[length:], strings.ContainsAny(s[:length], "rR"))
		length += quoted
	}
	return length, nil
}

func scanQuoted(s string, raw bool) (length int, literal any) {
	quote := s[:1]
	if len(s) >= 3 && s[1] == s[0] && s[2] == s[0] {
		quote = s[:3]
	}
	plain := quote == `"` || quote == `'`
	for i := len(quote); i < len(s); i++ {
		switch {
		case strings.HasPrefix(s[i:], quote):
			if plain {
				return i + 1, s[1:i]
			}
			return i + len(quote), nil
		case s[i] == '\\' && !raw:
			plain = false
			i++
		case s[i] == '\n' || s[i] == '\r':
			plain = false
		}
	}
	return len(s), nil
}

func scanNumber(s string) (length int, literal any) {
	for length = 1; length < len(s); length++ {
		c, digitFollows := s[length], length+1 < len(s) && isDigit(s[length+1])
		exponentSign := (c == '+' || c == '-') && (s[length-1] == 'e' || s[length-1] == 'E') && !strings.ContainsAny(s[:length], "xX")
		continues := isWordByte(c) || digitFollows && (c == '.' || exponentSign)
		if !continues {
			break
		}
	}
	if json.Valid([]byte(s[:length])) {
		if n, ok := numberOf(json.Number(s[:length])); ok {
			return length, n
		}
	}
	return length, nil
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func isWordByte(c byte) bool {
	return c == '_' || isDigit(c) || 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z'
}

func isIdentifier(s string) bool {
	for i := range len(s) {
		if !isWordByte(s[i]) {
			return false
		}
	}
	return s != "" && !isDigit(s[0])
}
