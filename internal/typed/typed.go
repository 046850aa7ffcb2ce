// Package typed checks JSON values against the types that a policy declares.
package typed

import (
	"fmt"
	"path"
	"slices"
	"strings"
	"sync"
	"time"
	"unicode"

	"github.com/go-playground/validator/v10"

	"github.com/rungs/rungs/internal/jsonvalue"
	"github.com/rungs/rungs/record"
)

// A Shape is a declared type, and the values that it is limited to.
type Shape struct {
	Type      record.Type
	Values    []any
	Sensitive bool
	// Volatile means that an approval is not bound to the value.
	Volatile bool
}

// formats is never configured, and is built only if a policy needs it.
var formats = sync.OnceValue(func() *validator.Validate { return validator.New() })

// Fits reports whether v is of the type, and one of the values.
func (s Shape) Fits(v any) bool {
	return s.hasType(v) && (len(s.Values) == 0 || s.lists(v))
}

func (s Shape) lists(v any) bool {
	return slices.ContainsFunc(s.Values, func(allowed any) bool { return s.Same(allowed, v) })
}

func (s Shape) hasType(v any) bool {
	switch v := v.(type) {
	case string:
		return s.hasFormat(v)
	case bool:
		return s.Type == record.TypeBool
	case []any:
		return s.Type == record.TypeList
	case map[string]any:
		return s.Type == record.TypeMap
	}
	if s.Type == record.TypeInt {
		d, ok := jsonvalue.DecimalOf(v)
		return ok && d.IsInteger()
	}
	return s.Type == record.TypeNumber && jsonvalue.IsNumber(v)
}

func (s Shape) hasFormat(text string) bool {
	switch s.Type {
	case record.TypeString, record.TypeText:
		return true
	case record.TypePath:
		return text != "" && !strings.ContainsRune(text, 0)
	case record.TypeEmail:
		return formats().Var(text, "email") == nil
	case record.TypePhone:
		// The validator takes the plus as optional, and so any national number.
		return formats().Var(strings.Map(dropPhonePunctuation, text), "startswith=+,e164") == nil
	}
	_, ok := s.Time(text)
	return ok
}

const phonePunctuation = " -.()"

func dropPhonePunctuation(r rune) rune {
	if strings.ContainsRune(phonePunctuation, r) {
		return -1
	}
	return r
}

// Time converts a value of a timestamp or a date, which begins at midnight UTC.
func (s Shape) Time(v any) (time.Time, bool) {
	text, ok := v.(string)
	if !ok || !s.IsTime() {
		return time.Time{}, false
	}
	layout := time.RFC3339
	if s.Type == record.TypeDate {
		layout = time.DateOnly
	}
	t, err := time.Parse(layout, strings.ToUpper(text)) // RFC 3339 allows t and z
	return t, err == nil
}

// IsTime reports whether the type is timestamp or date.
func (s Shape) IsTime() bool { return s.Type == record.TypeTimestamp || s.Type == record.TypeDate }

// ForConditions returns v as conditions read it, in one spelling: a time as a
// time.Time, a phone number without its punctuation, an email address in lower
// case, and a path clean or as an [UnresolvedPath].
func (s Shape) ForConditions(v any) any {
	if t, ok := s.Time(v); ok {
		return t
	}
	text, isText := v.(string)
	if !isText || !s.isRespelt() {
		return v
	}
	if s.Type == record.TypePath && !path.IsAbs(text) {
		return UnresolvedPath(text)
	}
	return s.respell(text)
}

func (s Shape) isRespelt() bool {
	return s.Type == record.TypePhone || s.Type == record.TypeEmail || s.Type == record.TypePath
}

func (s Shape) respell(text string) string {
	switch s.Type {
	case record.TypePhone:
		return CompactPhone(text)
	case record.TypeEmail:
		return LowerEmail(text)
	case record.TypePath:
		return path.Clean(text)
	}
	return text
}

// CompactPhone drops the punctuation of a text that starts as a phone number does.
func CompactPhone(text string) string {
	if !strings.HasPrefix(strings.TrimLeft(text, phonePunctuation), "+") {
		return text
	}
	return strings.Map(dropPhonePunctuation, text)
}

// LowerEmail is strings.ToLower, except that no other letter becomes one of
// ASCII's: gİthub.example is another domain than github.example.
func LowerEmail(text string) string {
	return strings.Map(func(r rune) rune {
		if lower := unicode.ToLower(r); r <= unicode.MaxASCII || lower > unicode.MaxASCII {
			return lower
		}
		return r
	}, text)
}

// Same reports whether two values of the type are equal, however each is spelt.
func (s Shape) Same(a, b any) bool {
	if first, ok := s.Time(a); ok {
		second, ok := s.Time(b)
		return ok && first.Equal(second)
	}
	if first, ok := a.(string); ok {
		second, ok := b.(string)
		return ok && s.respell(first) == s.respell(second)
	}
	return jsonvalue.Equal(a, b)
}

// Recordable reports whether v may go on record: a number, a boolean, a time
// or one of the declared values, and not sensitive.
func (s Shape) Recordable(v any) bool {
	if s.Sensitive {
		return false
	}
	switch v.(type) {
	case bool, time.Time:
		return true
	}
	_, isTime := s.Time(v)
	return isTime || jsonvalue.IsNumber(v) || s.lists(v)
}

// String says what fits, as in "a string, one of basic, gold".
func (s Shape) String() string {
	text := "a " + string(s.Type)
	switch s.Type {
	case record.TypeText:
		text = "text"
	case record.TypeBool:
		text = "true or false"
	case record.TypeInt:
		text = "an int"
	case record.TypeEmail:
		text = "an email address"
	case record.TypePhone:
		text = "a phone number with its country code"
	case record.TypeTimestamp:
		text = "a timestamp such as 2027-01-15T10:00:00Z"
	case record.TypeDate:
		text = "a date such as 2027-01-15"
	}
	separator := ", one of "
	for _, v := range s.Values {
		text += separator + fmt.Sprint(v)
		separator = ", "
	}
	return text
}
