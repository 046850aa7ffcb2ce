// Package jsonvalue handles the JSON values that actions are made of: nil,
// bool, string, []any, map[string]any, any Go number type and json.Number.
package jsonvalue

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"

	"github.com/rungs/rungs/internal/star"
)

// The limits of an action.
const (
	MaxSize  = 16 << 20
	MaxDepth = 64
)

// The errors for a value past a limit.
var (
	ErrTooLarge = errors.New("larger than the limit of 16 MiB")
	ErrTooDeep  = errors.New("nested deeper than the limit of 64")
)

// A Meter adds up the size of values, roughly as JSON without escapes, so that
// several can share one limit.
type Meter struct {
	size int
	// Simple stays set while maps hold no list or map, and their keys are in lower case.
	Simple bool
}

// Add counts n bytes.
func (m *Meter) Add(n int) error {
	m.size += n
	if m.size > MaxSize {
		return ErrTooLarge
	}
	return nil
}

// Normalize returns a copy of v that is made of JSON values alone. Other Go
// values become what encoding/json writes for them.
func Normalize(v any) (any, error) {
	v, _, err := new(Meter).value(v, 0)
	return clone(v), err
}

// Map is Normalize for a map, and copies only what it must change: the result
// may be v itself. It returns nil for an empty one.
func (m *Meter) Map(v map[string]any) (map[string]any, error) {
	if len(v) == 0 {
		return nil, nil
	}
	v, _, err := m.object(v, 1)
	return v, err
}

func (m *Meter) value(v any, depth int) (_ any, changed bool, err error) {
	switch t := v.(type) {
	case string:
		return v, false, m.Add(len(t) + 2)
	case nil, bool:
		return v, false, m.Add(4)
	case float64, float32, int, int64, int32, int16, int8, uint, uint64, uint32, uint16, uint8:
		return v, false, m.Add(1)
	case json.Number:
		if !IsNumber(v) {
			return nil, false, errors.New("made with a json.Number that is not a number, or whose exponent is out of range")
		}
		return v, false, m.Add(len(t))
	case map[string]any:
		m.Simple = false
		return m.object(t, depth+1)
	case []any:
		m.Simple = false
		return m.list(t, depth+1)
	case []string:
		v = anyList(t)
	case map[string]string:
		v = anyMap(t)
	default:
		v, err = throughJSON(v)
		if err != nil {
			return nil, false, err
		}
	}
	v, _, err = m.value(v, depth)
	return v, true, err
}

// throughJSON reads back what encoding/json writes for v. Its errors quote no
// value, since a value may be a secret.
func throughJSON(v any) (decoded any, err error) {
	defer func() {
		if recover() != nil {
			err = fmt.Errorf("made with a %T, which panics when written as JSON", v)
		}
	}()
	text, err := json.Marshal(v)
	if err != nil {
		return nil, fmt.Errorf("made with a %T, which is not a JSON value", v)
	}
	if err := Decode(text, &decoded); err != nil {
		return nil, ErrTooDeep // the only way that what was just written fails
	}
	return decoded, nil
}

func anyList(list []string) []any {
	out := make([]any, len(list))
	for i, item := range list {
		out[i] = item
	}
	return out
}

func anyMap(m map[string]string) map[string]any {
	out := make(map[string]any, len(m))
	for key, item := range m {
		out[key] = item
	}
	return out
}

func (m *Meter) object(v map[string]any, depth int) (out map[string]any, changed bool, err error) {
	if depth > MaxDepth {
		return nil, false, ErrTooDeep
	}
	out = v
	if v == nil {
		out, changed = map[string]any{}, true
	}
	for key, item := range v {
		m.size += len(key) + 4
		m.Simple = m.Simple && star.Fold(key) == key
		item, differs, err := m.value(item, depth)
		if err != nil {
			return nil, false, err
		}
		if differs {
			if !changed {
				out, changed = maps.Clone(v), true
			}
			out[key] = item
		}
	}
	return out, changed, m.Add(1)
}

func (m *Meter) list(v []any, depth int) (out []any, changed bool, err error) {
	if depth > MaxDepth {
		return nil, false, ErrTooDeep
	}
	if err := m.Add(len(v) + 1); err != nil {
		return nil, false, err
	}
	out = v
	if v == nil {
		out, changed = []any{}, true
	}
	for i, item := range v {
		item, differs, err := m.value(item, depth)
		if err != nil {
			return nil, false, err
		}
		if differs {
			if !changed {
				out, changed = slices.Clone(v), true
			}
			out[i] = item
		}
	}
	return out, changed, nil
}

// Clone returns a deep copy of a map that is already made of JSON values.
func Clone(m map[string]any) map[string]any {
	out := maps.Clone(m)
	for key, item := range out {
		switch item.(type) {
		case map[string]any, []any:
			out[key] = clone(item)
		}
	}
	return out
}

func clone(v any) any {
	switch t := v.(type) {
	case map[string]any:
		return Clone(t)
	case []any:
		out := slices.Clone(t)
		for i, item := range out {
			out[i] = clone(item)
		}
		return out
	}
	return v
}

// Decode is json.Unmarshal that keeps every digit of a number.
func Decode[T any](text []byte, into *T) error {
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	if err := decoder.Decode(into); err != nil {
		return err
	}
	if _, err := decoder.Token(); !errors.Is(err, io.EOF) {
		return errors.New("more text follows the JSON value")
	}
	return nil
}

// Equal reports whether two JSON values are equal. Numbers are equal when they
// mean the same, whatever their Go types.
func Equal(a, b any) bool {
	switch a := a.(type) {
	case nil, bool, string:
		return a == b
	case []any:
		b, ok := b.([]any)
		return ok && slices.EqualFunc(a, b, Equal)
	case map[string]any:
		b, ok := b.(map[string]any)
		return ok && maps.EqualFunc(a, b, Equal)
	}
	x, isNumber := DecimalOf(a)
	y, alsoNumber := DecimalOf(b)
	return isNumber && alsoNumber && x == y
}
