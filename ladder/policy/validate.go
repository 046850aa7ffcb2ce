package policy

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
	v.RegisterTagNameFunc(keyOf)
	return v
})

// validate checks a part against the tags of the document's types.
func (l *loader) validate(p *part) {
	doc := p.doc
	if p.order > 0 {
		doc.Zone = "included" // an included file need not name a zone
	}
	broken, _ := errors.AsType[validator.ValidationErrors](structs().Struct(&doc))
	// The validator meets the keys of a map in no order.
	slices.SortStableFunc(broken, func(a, b validator.FieldError) int {
		return strings.Compare(a.Namespace(), b.Namespace())
	})
	for _, e := range broken {
		if l.faults.full() {
			return
		}
		path := strings.TrimPrefix(e.Namespace(), "Document")
		l.invalid(placeOf(path, reflect.ValueOf(doc), p.top()), e)
	}
}

func (l *loader) invalid(at *place, e validator.FieldError) {
	value := reflect.ValueOf(e.Value())
	switch {
	case e.Tag() == "oneof":
		hint := l.suggestValue(value.String(), strings.Fields(e.Param()))
		l.reject(at, "unknown %s %s%s", at.field, quote(value.String()), hint)
	case e.Tag() == "datetime":
		l.reject(at, "%s must be a date such as 2026-03-01, but is %s", at.field, quote(value.String()))
	case e.Tag() == "min":
		l.reject(at, "%s is empty%s", label(at), emptyHints[at.field])
	case at.isItem || strings.HasSuffix(e.Namespace(), "]"):
		l.reject(at, "%s is empty", label(at))
	default:
		l.reject(at, "the key %s is missing", quote(at.field))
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
func placeOf(path string, v reflect.Value, at *place) *place {
	if path == "" {
		return at
	}
	switch v = reflect.Indirect(v); v.Kind() {
	case reflect.Struct:
		key := path[1 : 1+strings.IndexAny(path[1:]+".", ".[")]
		if i := slices.Index(keysOf(v.Type()), key); i >= 0 {
			return placeOf(path[1+len(key):], v.Field(i), at.key(key))
		}
	case reflect.Slice:
		number, rest, _ := strings.Cut(path[1:], "]")
		if i, err := strconv.Atoi(number); err == nil && 0 <= i && i < v.Len() {
			return placeOf(rest, v.Index(i), at.item(i))
		}
	case reflect.Map:
		for end := strings.LastIndex(path, "]"); end > 0; end = strings.LastIndex(path[:end], "]") {
			if value := v.MapIndex(reflect.ValueOf(path[1:end])); value.IsValid() {
				return placeOf(path[end+1:], value, at.key(path[1:end]))
			}
		}
	}
	return at
}
