package record

import (
	"bytes"
	"encoding/json"
	"errors"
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
