// Package exactjson reads JSON without guessing. It keeps every digit of a
// number, matches keys in their exact case, and refuses a repeated key, text
// that is not UTF-8 and text after the value.
package exactjson

import (
	"encoding"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"unicode/utf8"

	jsonv2 "github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/rungs/rungs/internal/jsonvalue"
)

// An Error says what is wrong with a text. It quotes keys, and never a value.
type Error struct {
	// Path is the keys and indexes that lead to the value at fault.
	Path []string
	// Err completes the sentence "The value is ...".
	Err error
}

func (e *Error) Error() string {
	if len(e.Path) == 0 {
		return "the JSON is " + e.Err.Error()
	}
	return fmt.Sprintf("%.200q is %v", strings.Join(e.Path, "."), e.Err)
}

// Decode reads text into a value, and refuses keys that it has no field for.
// A number that goes into an any is a json.Number. The error is an [*Error].
func Decode(text []byte, into any) error { return decode(text, into, true) }

// DecodeKnown is Decode for formats in which unknown keys are ignored.
func DecodeKnown(text []byte, into any) error { return decode(text, into, false) }

func decode(text []byte, into any, closed bool) error {
	if !utf8.Valid(text) {
		return &Error{Err: errors.New("not valid UTF-8")}
	}
	return explain(text, jsonv2.Unmarshal(text, into, exact, jsonv2.RejectUnknownMembers(closed)))
}

// maxDepth has room for the deepest attribute of the deepest principal of an action.
const maxDepth = 2*jsonvalue.MaxDepth + 2

var exact = jsonv2.WithUnmarshalers(jsonv2.UnmarshalFromFunc(func(decoder *jsontext.Decoder, into any) error {
	value, isAny := into.(*any)
	_, isString := into.(*string)
	switch inside, _ := decoder.StackIndex(decoder.StackDepth()); {
	case decoder.StackDepth() > maxDepth:
		return jsonvalue.ErrTooDeep
	case isString && inside == '[' && decoder.PeekKind() == 'n':
		return errors.New("not a string")
	case isAny && decoder.PeekKind() == '0':
		digits, err := decoder.ReadValue()
		*value = json.Number(digits)
		return err
	}
	return errors.ErrUnsupported // which means: decode it as usual
}))

// explain names the place in the text, where the decoder names Go's types.
func explain(text []byte, err error) error {
	at := func(p jsontext.Pointer, format string, args ...any) error {
		return &Error{slices.Collect(p.Tokens()), fmt.Errorf(format, args...)}
	}
	syntax, broken := errors.AsType[*jsontext.SyntacticError](err)
	semantic, unfit := errors.AsType[*jsonv2.SemanticError](err)
	switch {
	case broken && errors.Is(err, jsontext.ErrDuplicateName):
		return at(syntax.JSONPointer.Parent(), "given the key %.40q twice", syntax.JSONPointer.LastToken())
	case broken && json.Valid(text[:syntax.ByteOffset]):
		return at("", "followed by more text")
	case broken:
		return at("", "not valid JSON after byte %d", syntax.ByteOffset)
	case !unfit:
		return err
	case errors.Is(err, jsonv2.ErrUnknownName):
		return at(semantic.JSONPointer.Parent(), "given the unknown key %.40q; the keys are %s", semantic.JSONPointer.LastToken(), keysOf(semantic.GoType))
	case semantic.JSONKind != '"' && reflect.PointerTo(semantic.GoType).Implements(reflect.TypeFor[encoding.TextUnmarshaler]()):
		return at(semantic.JSONPointer, "not a string")
	case semantic.Err != nil:
		return at(semantic.JSONPointer, "%w", semantic.Err)
	}
	return at(semantic.JSONPointer, "not %s", nounFor(semantic.GoType))
}

func keysOf(t reflect.Type) string {
	var keys []string
	for _, field := range reflect.VisibleFields(t) {
		if key, _, _ := strings.Cut(field.Tag.Get("json"), ","); key != "" && key != "-" {
			keys = append(keys, key)
		}
	}
	return strings.Join(keys, ", ")
}

func nounFor(t reflect.Type) string {
	switch t.Kind() {
	case reflect.Bool:
		return "true or false"
	case reflect.String:
		return "a string"
	case reflect.Slice:
		return "a list"
	case reflect.Struct, reflect.Map:
		return "an object"
	}
	return "of the right type"
}
