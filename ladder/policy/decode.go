package policy

import (
	"reflect"
	"slices"
	"strings"
	"sync"

	"go.yaml.in/yaml/v3"

	"github.com/rungs/rungs/guards"
	"github.com/rungs/rungs/internal/check"
	"github.com/rungs/rungs/internal/yamltree"
	"github.com/rungs/rungs/severity"
)

// decode fills v from n. It goes on past a fault, to find the others.
func (l *loader) decode(v reflect.Value, n *yaml.Node, at *check.Place) {
	switch v := v.Addr().Interface().(type) {
	case *any:
		*v = readValue(n, at, 0)
		return
	case *guards.Limit:
		*v = readLimit(n, at)
		return
	case *guards.Updates:
		*v = readUpdates(n, at)
		return
	case *severity.OneOf:
		if n.Kind == yaml.ScalarNode {
			*v = severity.OneOf{readText(n, at)}
			return
		}
	case *Include:
		if n.Kind != yaml.MappingNode {
			v.File = readText(n, at)
			return
		}
	case *[]severity.Rule:
		l.rules += len(n.Content)
		if !l.within(at) {
			return
		}
	}
	switch v.Kind() {
	case reflect.String:
		v.SetString(readText(n, at))
	case reflect.Bool:
		v.SetBool(readBool(n, at))
	case reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		l.decode(v.Elem(), n, at)
	case reflect.Slice:
		l.decodeList(v, n, at)
	case reflect.Map:
		l.decodeMap(v, n, at)
	default:
		l.decodeStruct(v, n, at)
	}
}

func (l *loader) decodeList(v reflect.Value, n *yaml.Node, at *check.Place) {
	if n.Kind != yaml.SequenceNode {
		expected("a list such as [a, b]", n, at)
		return
	}
	v.Set(reflect.MakeSlice(v.Type(), len(n.Content), len(n.Content)))
	for i, item := range n.Content {
		l.decode(v.Index(i), yamltree.Resolve(item), at.Item(i))
	}
}

func (l *loader) decodeMap(v reflect.Value, n *yaml.Node, at *check.Place) {
	v.Set(reflect.MakeMap(v.Type()))
	for _, e := range readMapping(n, at) {
		value := reflect.New(v.Type().Elem()).Elem()
		l.decode(value, e.Value, at.Key(e.Key.Value))
		v.SetMapIndex(reflect.ValueOf(e.Key.Value), value)
	}
}

func readUpdates(n *yaml.Node, at *check.Place) guards.Updates {
	updates := guards.Updates{}
	for _, e := range readMapping(n, at) {
		updates = append(updates, guards.Update{Arg: e.Key.Value, Func: readText(e.Value, at.Key(e.Key.Value))})
	}
	return updates
}

// entries leaves out a repeated key, which is a fault already.
func entries(mapping *yaml.Node) []yamltree.Entry {
	return slices.DeleteFunc(yamltree.Entries(mapping), func(e yamltree.Entry) bool { return e.Repeated })
}

// readMapping returns the entries of what should be a map. Nothing is an empty one.
func readMapping(n *yaml.Node, at *check.Place) []yamltree.Entry {
	if n.Kind != yaml.MappingNode && !yamltree.IsNull(n) {
		expected("a map of keys and values", n, at)
	}
	return entries(n)
}

func (l *loader) decodeStruct(v reflect.Value, n *yaml.Node, at *check.Place) {
	keys := keysOf(v.Type())
	given := make([]bool, len(keys))
	var unknown []yamltree.Entry
	for _, e := range readMapping(n, at) {
		if i := slices.Index(keys, e.Key.Value); i >= 0 {
			given[i] = true
			l.decodeField(v.Field(i), e.Value, at.Key(keys[i]))
		} else if e.Key.Value != "$schema" || at.Up != nil { // how a JSON file names its schema
			unknown = append(unknown, e)
		}
	}
	for _, e := range unknown {
		// What was probably meant is read too, so that one slip is one fault.
		if i := slices.Index(keys, unknownKey(e, keys, at)); i >= 0 && !given[i] {
			given[i] = true
			at.Key(keys[i]).Excuse()
			l.decodeField(v.Field(i), e.Value, at.Key(keys[i]))
		}
	}
}

func (l *loader) decodeField(v reflect.Value, n *yaml.Node, at *check.Place) {
	// A list with nothing under it is empty. Under after, that would open a
	// task from the start, which has to be said.
	if yamltree.IsNull(n) && v.Kind() == reflect.Slice && at.Field != "after" {
		v.Set(reflect.MakeSlice(v.Type(), 0, 0))
		return
	}
	// An empty string would read as omitted: an empty when would be always.
	l.decode(v, n, at)
	if v.Kind() == reflect.String && strings.TrimSpace(v.String()) == "" {
		at.Reject("%s is empty", at.Field)
		v.SetZero()
	}
}

func unknownKey(e yamltree.Entry, keys []string, at *check.Place) (near string) {
	near = at.File.Nearest(e.Key.Value, slices.Values(keys))
	hint := check.DidYouMean(near)
	if near == "" && yamltree.IsNull(e.Value) {
		hint = "; if it is part of a text with a comma, put the text in quotes"
	} else if near == "" {
		hint = "; the keys here are " + check.All(keys)
	}
	at.Name(e.Key.Value).Fault("unknown key %s%s", check.Quote(e.Key.Value), hint)
	return near
}

// keyCache maps a struct type to its keys, which never change.
var keyCache sync.Map

// keysOf lists the keys of a struct in the order of its fields.
func keysOf(t reflect.Type) []string {
	if keys, ok := keyCache.Load(t); ok {
		return keys.([]string)
	}
	var keys []string
	for field := range t.Fields() {
		keys = append(keys, check.KeyOf(field))
	}
	keyCache.Store(t, keys)
	return keys
}
