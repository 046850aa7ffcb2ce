package policy

import (
	"encoding/json"
	"reflect"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/rungs/rungs/guards"
	"github.com/rungs/rungs/internal/check"
	"github.com/rungs/rungs/internal/jsonvalue"
	"github.com/rungs/rungs/severity"
)

// clone is decode for Go structs: it copies src to dst so that they share
// nothing, and counts it against the limits.
func (l *loader) clone(dst, src reflect.Value, at *check.Place) {
	if src.IsZero() {
		return
	}
	if src.Type() == reflect.TypeFor[[]severity.Rule]() {
		l.rules += src.Len()
	}
	l.size++
	if !l.within(at) {
		return
	}
	switch src.Kind() {
	case reflect.String:
		dst.SetString(l.cloneText(src.String(), at))
	case reflect.Interface:
		if value := l.cloneValue(src.Interface(), at); value != nil {
			dst.Set(reflect.ValueOf(value))
		}
	case reflect.Pointer:
		dst.Set(reflect.New(src.Type().Elem()))
		l.clone(dst.Elem(), src.Elem(), at)
	case reflect.Slice:
		l.cloneList(dst, src, at)
	case reflect.Map:
		l.cloneMap(dst, src, at)
	case reflect.Struct:
		for i, key := range keysOf(src.Type()) {
			l.clone(dst.Field(i), src.Field(i), at.Key(key))
		}
	default:
		dst.Set(src)
	}
}

func (l *loader) cloneList(dst, src reflect.Value, at *check.Place) {
	dst.Set(reflect.MakeSlice(src.Type(), src.Len(), src.Len()))
	for i := range src.Len() {
		if update, ok := reflect.TypeAssert[*guards.Update](src.Index(i).Addr()); ok {
			l.clone(dst.Index(i), src.Index(i), at.Key(update.Arg))
		} else {
			l.clone(dst.Index(i), src.Index(i), at.Item(i))
		}
	}
}

func (l *loader) cloneMap(dst, src reflect.Value, at *check.Place) {
	dst.Set(reflect.MakeMapWithSize(src.Type(), src.Len()))
	keys := src.MapKeys()
	slices.SortFunc(keys, func(a, b reflect.Value) int { return strings.Compare(a.String(), b.String()) })
	for _, key := range keys {
		value := reflect.New(src.Type().Elem()).Elem()
		l.clone(value, src.MapIndex(key), at.Key(l.cloneText(key.String(), at)))
		dst.SetMapIndex(key, value)
	}
}

func (l *loader) cloneText(text string, at *check.Place) string {
	l.size += len(text)
	if l.within(at) && !utf8.ValidString(text) {
		at.Reject("%s is not UTF-8", check.Quote(text))
	}
	return text
}

// cloneValue copies a param or an allowed value. It goes through JSON text, so
// that the value is the same as it would be in a file.
func (l *loader) cloneValue(value any, at *check.Place) (copied any) {
	value, err := jsonvalue.Normalize(value)
	if err != nil {
		at.Reject("the value is %v", err)
		return nil
	}
	text, err := json.Marshal(value)
	if err != nil || jsonvalue.Decode(text, &copied) != nil {
		at.Reject("the value holds a NaN or an infinity")
	}
	l.size += len(text)
	l.within(at)
	return copied
}
