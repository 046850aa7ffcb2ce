// Package redact decides what may be shown of an action, in a record or a
// review, given which of its values are sensitive.
package redact

import (
	"math/bits"
	"strings"
	"unicode"

	"github.com/rungs/rungs/internal/jsonvalue"
)

// A secret of fewer than minInfix bytes is found only as whole words, since it
// would occur in any text by chance. A longer one than maxInfix is found by its
// end, which keeps a search linear however many secrets there are.
const minInfix, maxInfix = 6, 32

// Secrets finds copies of sensitive values, whatever their type, letter case or
// spacing. A nil Secrets has none.
type Secrets struct {
	// whole has each secret with only its letters and digits.
	whole map[string]bool
	// lengths has, for the first minInfix bytes of a secret, a bit for its length.
	lengths map[string]uint64
	words   map[string]bool
}

// NewSecrets indexes the strings and numbers inside the values. Booleans say
// too little to be matched.
func NewSecrets(values []any) *Secrets {
	if len(values) == 0 {
		return nil
	}
	s := &Secrets{whole: map[string]bool{}, lengths: map[string]uint64{}, words: map[string]bool{}}
	anyText(values, false, func(text string) bool {
		s.add(text)
		return false
	})
	return s
}

func (s *Secrets) add(text string) {
	words := wordsOf(text)
	for _, word := range words {
		s.words[word] = len(word) >= 3
	}
	joined := strings.Join(words, "")
	if joined == "" {
		joined = strings.TrimSpace(text)
	}
	// As a number, 0042 would lose its zeros.
	for _, form := range []string{joined, strings.TrimLeft(joined, "0")} {
		form = form[max(0, len(form)-maxInfix):]
		s.whole[form] = form != ""
		if len(form) >= minInfix {
			s.lengths[form[:minInfix]] |= 1 << len(form)
		}
	}
}

// In reports whether a JSON value holds a copy of a secret, as a value or a key.
func (s *Secrets) In(value any) bool { return s != nil && anyText(value, true, s.inText) }

func (s *Secrets) inText(text string) bool {
	words := wordsOf(text)
	if len(words) == 0 {
		return s.whole[strings.TrimSpace(text)]
	}
	for i := range words {
		run := ""
		for _, word := range words[i:] {
			run += word
			if len(run) >= minInfix {
				break
			}
			if s.whole[run] {
				return true
			}
		}
	}
	joined := strings.Join(words, "")
	for rest := joined; len(rest) >= minInfix; rest = rest[1:] {
		for lengths := s.lengths[rest[:minInfix]]; lengths != 0; lengths &= lengths - 1 {
			if n := bits.TrailingZeros64(lengths); n <= len(rest) && s.whole[rest[:n]] {
				return true
			}
		}
	}
	return false
}

// Behind reports whether text holds a secret or could be a part of one, as a
// path is of the command that it was read from.
func (s *Secrets) Behind(text string) bool {
	if s == nil || text == "" {
		return false
	}
	for _, word := range wordsOf(text) {
		if s.words[word] {
			return true
		}
	}
	return s.inText(text)
}

func wordsOf(text string) []string {
	return strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

// anyText tries each string and number inside a JSON value, and its keys if told to.
func anyText(value any, keys bool, match func(string) bool) bool {
	switch v := value.(type) {
	case string:
		return match(v)
	case []any:
		for _, item := range v {
			if anyText(item, keys, match) {
				return true
			}
		}
	case map[string]any:
		for key, item := range v {
			if keys && match(key) || anyText(item, keys, match) {
				return true
			}
		}
	default:
		return jsonvalue.IsNumber(v) && match(string(jsonvalue.AppendNumber(nil, v)))
	}
	return false
}
