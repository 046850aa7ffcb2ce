package record

import (
	"encoding/json"
	"errors"
	"fmt"

	"github.com/rungs/rungs/internal/jsonvalue"
)

// A reader reads JSON token by token. After its first fault it reads
// nothing more, and every value looks like null.
type reader struct {
	tokens *json.Decoder
	err    *MalformedError
}

func (r *reader) fail(field string, err error) {
	if r.err == nil {
		r.err = &MalformedError{field, err}
	}
}

func (r *reader) unknown(field, key, known string) {
	r.fail(field, fmt.Errorf("given the unknown key %.40q; the keys are %s", key, known))
}

func (r *reader) repeated(field, key string) {
	r.fail(field, fmt.Errorf("given the key %.40q twice", key))
}

func (r *reader) next() json.Token {
	if r.err != nil {
		return nil
	}
	token, err := r.tokens.Token()
	if err != nil { // its text would quote the input
		r.fail("", fmt.Errorf("not valid JSON after byte %d", r.tokens.InputOffset()))
	}
	return token
}

// opens reads the start of an object or a list, and reports false for null.
func (r *reader) opens(field string, start json.Delim, kind string) bool {
	token := r.next()
	if token != nil && token != start {
		r.fail(field, errors.New("not "+kind))
	}
	return token == start
}

// more reports whether an object or a list goes on, and else reads its end.
func (r *reader) more() bool {
	if r.err == nil && r.tokens.More() {
		return true
	}
	r.next()
	return false
}

func (r *reader) text(field string) string {
	token := r.next()
	text, ok := token.(string)
	if token != nil && !ok {
		r.fail(field, errors.New("not a string"))
	}
	return text
}

func (r *reader) texts(field string) (list []string) {
	if r.opens(field, '[', "a list") {
		for r.more() {
			text, ok := r.next().(string)
			if !ok {
				r.fail(field, errors.New("not a list of strings"))
			}
			list = append(list, text)
		}
	}
	return list
}

// fields calls read at each key of an object, and reports false for null.
func (r *reader) fields(field string, read func(key string)) bool {
	if !r.opens(field, '{', "an object") {
		return false
	}
	for seen := map[string]bool{}; r.more(); {
		key := r.text(field)
		if seen[key] {
			r.repeated(field, key)
		}
		seen[key] = true
		read(key)
	}
	return true
}

func readWords[V ~string](r *reader, field string) (words map[string]V) {
	r.fields(field, func(key string) {
		switch word := r.next().(type) {
		case nil:
		case string:
			if words == nil {
				words = map[string]V{}
			}
			words[key] = V(word)
		default:
			r.fail(field, errors.New("not an object of strings"))
		}
	})
	return words
}

func (r *reader) object(field string) map[string]any {
	if !r.opens(field, '{', "an object") {
		return nil
	}
	return r.members(field, 1)
}

func (r *reader) members(field string, depth int) map[string]any {
	object := map[string]any{}
	for r.more() {
		key := r.text(field)
		if _, seen := object[key]; seen {
			r.repeated(field, key)
		}
		object[key] = r.value(field, depth)
	}
	return object
}

// value reads a value that lies inside depth objects and lists.
func (r *reader) value(field string, depth int) any {
	token := r.next()
	start, nests := token.(json.Delim)
	switch {
	case !nests:
		return token
	case depth >= jsonvalue.MaxDepth:
		r.fail(field, jsonvalue.ErrTooDeep)
		return nil
	case start == '{':
		return r.members(field, depth+1)
	}
	list := []any{}
	for r.more() {
		list = append(list, r.value(field, depth+1))
	}
	return list
}
