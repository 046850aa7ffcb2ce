package record

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"unicode/utf8"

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
	case !utf8.Valid(text):
		return &MalformedError{"", errors.New("not valid UTF-8")}
	}
	r := reader{tokens: json.NewDecoder(bytes.NewReader(text))}
	r.tokens.UseNumber()
	read := r.action()
	if _, err := r.tokens.Token(); !errors.Is(err, io.EOF) {
		r.fail("", errors.New("followed by more text"))
	}
	if len(read.Reply) > maxReply {
		r.fail("reply", errLongReply)
	}
	if r.err != nil {
		return r.err
	}
	*a = read
	return nil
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

// A reader reads an action token by token. After its first fault it reads
// nothing more, and every value looks like null.
type reader struct {
	tokens *json.Decoder
	err    *MalformedError
}

func (r *reader) action() (a Action) {
	texts := map[string]*string{
		"id": &a.ID, "session": &a.Session, "agent": &a.Agent, "name": &a.Name, "description": &a.Description,
		"resource": &a.Resource, "playbook": &a.Playbook, "cwd": &a.Cwd, "reply": &a.Reply,
	}
	objects := map[string]*map[string]any{"args": &a.Args, "facts": &a.Facts, "declaration": &a.Declaration}
	r.fields("", func(key string) {
		switch {
		case texts[key] != nil:
			*texts[key] = r.text(key)
		case objects[key] != nil:
			*objects[key] = r.object(key)
		case key == "scope":
			a.Scope = readWords[string](r, key)
		case key == "set_by":
			a.SetBy = readWords[Source](r, key)
		case key == "principal":
			if p := r.principal(key, 0); p != nil {
				a.Principal = *p
			}
		default:
			r.unknown("", key, "id, session, agent, principal, name, description, resource, args, set_by, scope, facts, playbook, cwd, reply and declaration")
		}
	})
	return a
}

func (r *reader) principal(field string, depth int) *Principal {
	var p Principal
	present := r.fields(field, func(key string) {
		switch {
		case depth >= jsonvalue.MaxDepth:
			r.fail("principal.on_behalf_of", jsonvalue.ErrTooDeep)
		case key == "id":
			p.ID = r.text(field + ".id")
		case key == "roles":
			p.Roles = r.texts(field + ".roles")
		case key == "attrs":
			p.Attrs = r.object(field + ".attrs")
		case key == "on_behalf_of":
			p.OnBehalfOf = r.principal(field+".on_behalf_of", depth+1)
		default:
			r.unknown(field, key, "id, roles, attrs and on_behalf_of")
		}
	})
	if !present {
		return nil
	}
	return &p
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
