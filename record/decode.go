package record

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/rungs/rungs/internal/exactjson"
	"github.com/rungs/rungs/internal/jsonvalue"
)

// UnmarshalJSON replaces a with the action in text, keeping every digit of its
// numbers. Where encoding/json would drop or guess something, it returns a
// *MalformedError: for an unknown or repeated key, a key in the wrong case, a
// wrong type, and text that is not UTF-8 or is past a limit. A null field
// counts as absent. Required fields are left to [Action.Normalized].
func (a *Action) UnmarshalJSON(text []byte) error {
	switch {
	case string(text) == "null":
		return nil
	case isOversized(text):
		return &MalformedError{"", jsonvalue.ErrTooLarge}
	}
	type fields Action
	var read struct {
		fields
		// A null in these is absent, and not an empty string.
		SetBy map[string]*Source `json:"set_by"`
		Scope map[string]*string `json:"scope"`
	}
	err := exactjson.Decode(text, &read)
	if fault, ok := errors.AsType[*exactjson.Error](err); ok {
		return &MalformedError{fieldAt(fault.Path), fault.Err}
	}
	switch {
	case err != nil:
		return &MalformedError{"", err}
	case len(read.Reply) > maxReply:
		return &MalformedError{"reply", errLongReply}
	}
	*a = Action(read.fields)
	a.SetBy, a.Scope = withoutNulls(read.SetBy), withoutNulls(read.Scope)
	return nil
}

// fieldAt stops at a field that holds JSON values, whose keys may be secret.
func fieldAt(path []string) string {
	if last := slices.IndexFunc(path, func(key string) bool { return slices.Contains([]string{"args", "facts", "declaration", "attrs"}, key) }); last >= 0 {
		path = path[:last+1]
	}
	return fmt.Sprintf("%.200s", strings.Join(slices.Compact(path), "."))
}

func withoutNulls[V any](values map[string]*V) (present map[string]V) {
	for key, value := range values {
		if value == nil {
			continue
		}
		if present == nil {
			present = map[string]V{}
		}
		present[key] = *value
	}
	return present
}

// isOversized counts an escape as one byte, so that an action that is within
// the limit can be read back however it was escaped.
func isOversized(text []byte) bool {
	if len(text) <= jsonvalue.MaxSize {
		return false
	}
	size := 0
	for i := 0; i < len(text) && size <= jsonvalue.MaxSize; size++ {
		switch {
		case text[i] != '\\':
			i++
		case bytes.HasPrefix(text[i:], []byte(`\u`)):
			i += len(`\u0000`)
		default:
			i += len(`\n`)
		}
	}
	return size > jsonvalue.MaxSize
}
