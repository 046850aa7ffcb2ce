package agentconfig

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/tailscale/hujson"
)

// A Handler is one hook in an agent's settings.
type Handler struct {
	Type      string `json:"type"`
	Command   string `json:"command"`
	Timeout   int64  `json:"timeout"`
	OnFailure string `json:"onFailure,omitempty"`
}

// A Group has no matcher, so its hooks are for every tool.
type Group struct {
	Hooks []Handler `json:"hooks"`
}

// A document is a settings file whose untouched parts keep every byte.
type document struct {
	root          hujson.Value
	newline, step string
}

// open takes an empty text for an empty object.
func (a Agent) open(text []byte) (*document, error) {
	d := &document{newline: "\n", step: "  "}
	if bytes.Contains(text, []byte("\r\n")) {
		d.newline = "\r\n"
	}
	text = bytes.TrimPrefix(text, []byte(byteOrderMark))
	if len(bytes.TrimSpace(text)) == 0 {
		text = []byte("{}" + d.newline)
	}
	var err error
	d.root, err = a.parse(text)
	if err != nil {
		return nil, err
	}
	if members := d.root.Value.(*hujson.Object).Members; len(members) > 0 {
		before := members[0].Name.BeforeExtra
		if at := bytes.LastIndexByte(before, '\n'); at >= 0 && len(bytes.TrimSpace(before[at:])) == 0 {
			d.step = string(before[at+1:])
		}
	}
	return d, nil
}

// merge renews the hook under an event, or adds it after the others: Codex
// trusts a hook by its position, so none may move.
func (d *document) merge(m Machine, event string, h Handler) (replaced []Command, _ error) {
	hooks, err := d.member(&d.root, 1, "hooks", struct{}{})
	if err != nil {
		return nil, err
	}
	groups, err := d.member(hooks, 2, event, []Group{})
	if err != nil {
		return nil, err
	}
	for value := range groups.All() {
		command, found := m.commandOf(value)
		if !found {
			continue
		}
		if command.Wrapped {
			return nil, fmt.Errorf("it already starts the hook inside a longer command, which would be lost: %s", command.Text)
		}
		replaced = append(replaced, command)
		if err := d.renew(value, h); err != nil {
			return nil, err
		}
	}
	if len(replaced) == 0 {
		list := groups.Value.(*hujson.Array)
		group := d.value(Group{[]Handler{h}}, 3)
		group.BeforeExtra, list.AfterExtra = d.space(list.AfterExtra, 3)
		list.Elements = append(list.Elements, group)
	}
	return replaced, nil
}

// commandOf reports whether a value is a handler that starts the hook.
func (m Machine) commandOf(handler *hujson.Value) (Command, bool) {
	if command := handler.Find("/command"); command != nil && command.Value.Kind() == '"' {
		return m.commandIn(command.Value.(hujson.Literal).String())
	}
	return Command{}, false
}

// renew keeps the handler's other fields, such as its name.
func (d *document) renew(handler *hujson.Value, h Handler) error {
	fields := d.value(h, 0)
	for _, field := range fields.Value.(*hujson.Object).Members {
		want := field.Value.Value.(hujson.Literal)
		value, err := d.member(handler, 6, field.Name.Value.(hujson.Literal).String(), json.RawMessage(want))
		if err != nil {
			return err
		}
		if value.Value.(hujson.Literal).String() != want.String() {
			value.Value = want
		}
	}
	return nil
}

// member returns an object's member, which must be of the same kind as initial.
// It adds one that is missing or null. The depth is the member's indentation.
func (d *document) member(parent *hujson.Value, depth int, name string, initial any) (*hujson.Value, error) {
	object, fresh := parent.Value.(*hujson.Object), d.value(initial, depth)
	var found *hujson.Value
	for i := range object.Members {
		if object.Members[i].Name.Value.(hujson.Literal).String() != name {
			continue
		}
		if found != nil {
			return nil, fmt.Errorf("it has %q twice in one object, and only one of them can count", name)
		}
		found = &object.Members[i].Value
	}
	switch {
	case found == nil:
		key := d.value(name, depth)
		key.BeforeExtra, object.AfterExtra = d.space(object.AfterExtra, depth)
		fresh.BeforeExtra = hujson.Extra(" ")
		object.Members = append(object.Members, hujson.ObjectMember{Name: key, Value: fresh})
		return lastOf(parent), nil
	case found.Value.Kind() == 'n':
		found.Value = fresh.Value
	case found.Value.Kind() != fresh.Value.Kind():
		kinds := map[hujson.Kind]string{'{': "an object", '[': "a list", '"': "a string"}
		return nil, fmt.Errorf("its %q is not %s", name, cmp.Or(kinds[fresh.Value.Kind()], "a number"))
	}
	return found, nil
}

// space returns what goes before a new last item, and after it. A comment that
// stood before the closing bracket stays with the item that it followed.
func (d *document) space(closing hujson.Extra, depth int) (before, after hujson.Extra) {
	line := func(depth int) string { return d.newline + strings.Repeat(d.step, depth) }
	return hujson.Extra(strings.TrimRight(string(closing), " \t\r\n") + line(depth)), hujson.Extra(line(depth - 1))
}

// value lays out one of this package's own values, which cannot fail.
func (d *document) value(v any, depth int) hujson.Value {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent(strings.Repeat(d.step, depth), d.step)
	_ = encoder.Encode(v)
	value, _ := hujson.Parse([]byte(strings.ReplaceAll(strings.TrimSpace(text.String()), "\n", d.newline)))
	return value
}
