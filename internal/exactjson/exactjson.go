// Package exactjson reads JSON without guessing. It keeps every digit of a
// number, matches keys in their exact case, and refuses a repeated key, text
// that is not UTF-8 and text after the value.
package exactjson

import (
	"encoding/json"
	"errors"
	"fmt"
	"reflect"

	jsonv2 "github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// Decode reads text into a value, and refuses keys that it has no field for.
// A number that goes into an any is a json.Number.
func Decode(text []byte, into any) error {
	return explain(jsonv2.Unmarshal(text, into, keepDigits, jsonv2.RejectUnknownMembers(true)))
}

// DecodeKnown is Decode for formats in which unknown keys are ignored.
func DecodeKnown(text []byte, into any) error {
	return explain(jsonv2.Unmarshal(text, into, keepDigits))
}

var keepDigits = jsonv2.WithUnmarshalers(jsonv2.UnmarshalFromFunc(func(decoder *jsontext.Decoder, into *any) error {
	if decoder.PeekKind() != '0' {
		return errors.ErrUnsupported // which means: decode it as usual
	}
	digits, err := decoder.ReadValue()
	*into = json.Number(digits)
	return err
}))

// explain names the place in the text, where the decoder names Go's types.
func explain(err error) error {
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		return fmt.Errorf("not valid JSON at byte %d: %w", syntax.ByteOffset, syntax.Err)
	}
	semantic, ok := errors.AsType[*jsonv2.SemanticError](err)
	if !ok {
		return err
	}
	place := "the top-level value"
	if semantic.JSONPointer != "" {
		place = fmt.Sprintf("%.200q", semantic.JSONPointer)
	}
	switch {
	case errors.Is(semantic.Err, jsonv2.ErrUnknownName):
		return fmt.Errorf("%s is not a known key", place)
	case semantic.Err != nil:
		return fmt.Errorf("%s: %w", place, semantic.Err)
	}
	return fmt.Errorf("%s must be %s", place, nounFor(semantic.GoType))
}

func nounFor(t reflect.Type) string {
	switch t.Kind() {
	case reflect.Bool:
		return "true or false"
	case reflect.String:
		return "a string"
	case reflect.Slice:
		return "an array"
	case reflect.Struct, reflect.Map:
		return "an object"
	}
	return "of another type"
}
