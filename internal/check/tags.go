package check

import (
	"errors"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/go-playground/validator/v10"
)

// structs caches what it learns of the types, and is never configured again.
var structs = sync.OnceValue(func() *validator.Validate {
	v := validator.New()
	v.RegisterTagNameFunc(KeyOf)
	return v
})

// KeyOf returns the key under which a policy file writes a field.
func KeyOf(field reflect.StructField) string {
	key, _, _ := strings.Cut(field.Tag.Get("json"), ",")
	return key
}

// Tags checks a struct against the validate tags of its type.
func Tags(spec any, top *Place) {
	broken, _ := errors.AsType[validator.ValidationErrors](structs().Struct(spec))
	// The validator meets the keys of a map in no order.
	slices.SortStableFunc(broken, func(a, b validator.FieldError) int {
		return strings.Compare(a.Namespace(), b.Namespace())
	})
	for _, e := range broken[:min(len(broken), MaxFindings)] {
		_, path, _ := strings.Cut(e.Namespace(), ".")
		invalid(placeOf("."+path, reflect.ValueOf(spec), top), e)
	}
}

func invalid(at *Place, e validator.FieldError) {
	value := reflect.ValueOf(e.Value())
	switch {
	case e.Tag() == "oneof":
		hint := SuggestValue(value.String(), strings.Fields(e.Param()), at)
		at.Reject("unknown %s %s%s", at.Field, Quote(value.String()), hint)
	case e.Tag() == "datetime":
		at.Reject("%s must be a date such as 2026-03-01, but is %s", at.Field, Quote(value.String()))
	case e.Tag() == "min":
		at.Reject("%s is empty%s", at.Label(), emptyHints[at.Field])
	case at.IsItem || strings.HasSuffix(e.Namespace(), "]"):
		at.Reject("%s is empty", at.Label())
	default:
		at.Reject("the key %s is missing", Quote(at.Field))
	}
}

// emptyHints says how to get what an empty list might have been meant for.
var emptyHints = map[string]string{
	"actions": "; leave it out to match any action",
	"targets": "; leave it out to match everyone",
	"kinds":   "; leave it out to match any kind",
	"rows":    "; leave it out for a rule without a condition",
	"scope":   "; leave it out to match any scope",
	"values":  "; leave it out to allow any value of the type",
}

// placeOf follows a path of the validator's, such as .actions[mail.*].guards[0].
// It takes v along, since only the map tells where a key with brackets ends.
func placeOf(path string, v reflect.Value, at *Place) *Place {
	if path == "" {
		return at
	}
	v = reflect.Indirect(v)
	switch v.Kind() {
	case reflect.Struct:
		key := path[1 : 1+strings.IndexAny(path[1:]+".", ".[")]
		for field, value := range v.Fields() {
			if KeyOf(field) == key {
				return placeOf(path[1+len(key):], value, at.Key(key))
			}
		}
	case reflect.Slice:
		number, rest, _ := strings.Cut(path[1:], "]")
		if i, err := strconv.Atoi(number); err == nil && 0 <= i && i < v.Len() {
			return placeOf(rest, v.Index(i), at.Item(i))
		}
	case reflect.Map:
		for end := strings.LastIndex(path, "]"); end > 0; end = strings.LastIndex(path[:end], "]") {
			if value := v.MapIndex(reflect.ValueOf(path[1:end])); value.IsValid() {
				return placeOf(path[end+1:], value, at.Key(path[1:end]))
			}
		}
	}
	return at
}
