package inbox

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode/utf16"

	"github.com/rungs/rungs/internal/typed"
	"github.com/rungs/rungs/ladder"
)

const (
	// sheetRoom is how many bytes of a review are drawn, and fieldCost what a field counts for.
	sheetRoom = 256 << 10
	fieldCost = 100
)

// A sheet is all that an answer is bound to, laid out.
type sheet struct {
	Args, Facts, Context []field
	Effects              []effect
	// Cut means that some of it did not fit, which the page must say.
	Cut  bool
	room int
}

type field struct {
	Name, Value string
	// Notes are the page's own words about the value.
	Notes []string
}

type effect struct {
	Kind, Target, Harm, Rest string
	// Opaque means that some of it is known only when it runs.
	Opaque bool
}

func sheetOf(r ladder.Review) *sheet {
	s, a := &sheet{room: sheetRoom}, r.Action
	add := func(name, value string) {
		if value != "" && s.fits() {
			s.Context = append(s.Context, field{Name: name, Value: s.take(value)})
		}
	}
	add("Action", a.Name)
	for p, name := &a.Principal, "Principal"; p != nil; p, name = p.OnBehalfOf, "On behalf of" {
		add(name, p.ID)
	}
	add("Resource", r.Resource)
	add("Folder", a.Cwd)
	add("Playbook", a.Playbook)
	add("Session", a.Session)
	for _, dimension := range slices.Sorted(maps.Keys(a.Scope)) {
		add("Scope "+dimension, a.Scope[dimension])
	}
	s.Args = s.fields(r, "args", a.Args)
	s.Facts = s.fields(r, "facts", a.Facts)
	for _, f := range s.fields(r, "facts", r.Evidence) {
		f.Notes = append(f.Notes, "from evidence")
		s.Facts = append(s.Facts, f)
	}
	for _, e := range r.Effects {
		if s.fits() {
			s.Effects = append(s.Effects, s.effect(e))
		}
	}
	return s
}

func (s *sheet) fits() bool {
	s.room -= fieldCost
	s.Cut = s.Cut || s.room <= 0
	return s.room > 0
}

// take gives a text at most half of the room, so that a long one hides no other.
func (s *sheet) take(text string) string {
	if most := max(s.room/2, fieldCost); len(text) > most {
		text, s.Cut = typed.Cut(text, most)+" […]", true
	}
	s.room -= len(text)
	return text
}

func (s *sheet) fields(r ladder.Review, root string, values map[string]any) (fields []field) {
	for _, name := range slices.Sorted(maps.Keys(values)) {
		if !s.fits() {
			break
		}
		text, isText := values[name].(string)
		// Bare, these would pass for a number, for true or for nothing.
		if !isText || text == "" || text != strings.TrimSpace(text) || json.Valid([]byte(text)) {
			text = jsonText(values[name])
		}
		f, path := field{Name: s.take(name), Value: s.take(text)}, root+"."+name
		if slices.Contains(r.Changed, path) {
			f.Notes = append(f.Notes, "changed since the last review")
		}
		if slices.Contains(r.Volatile, path) {
			f.Notes = append(f.Notes, "not bound, so it may change")
		}
		if source := r.Action.SetBy[name]; root == "args" && source != "" && source != ladder.ByAgent {
			f.Notes = append(f.Notes, "set by the "+string(source))
		}
		fields = append(fields, f)
	}
	return fields
}

// effect leads with the resource, or else the command, and leaves out nothing
// that a person could read.
func (s *sheet) effect(e ladder.Effect) effect {
	command := strings.TrimSpace(strings.Join(slices.Concat([]string{e.Program}, e.Operands, e.Flags, e.Options), " "))
	shown := effect{Kind: e.Kind, Target: s.take(cmp.Or(e.Resource, command)), Harm: strings.ReplaceAll(e.Harm, "_", " "), Opaque: e.Unreadable != 0}
	var details []string
	if e.Resource != "" && command != "" {
		details = append(details, "by "+command)
	}
	e.Kind, e.Harm, e.Program, e.Resource, e.Flags, e.Options, e.Operands = "", "", "", "", nil, nil, nil
	e.Unreadable, e.PlacedFlags, e.PlacedOperands = 0, 0, 0
	var rest map[string]json.RawMessage
	_ = json.Unmarshal([]byte(jsonText(e)), &rest)
	for _, key := range slices.Sorted(maps.Keys(rest)) {
		details = append(details, strings.TrimSuffix(strings.ReplaceAll(key, "_", " ")+": "+string(rest[key]), ": true"))
	}
	shown.Rest = s.take(strings.Join(details, ", "))
	return shown
}

// jsonText is for values that were read from JSON, and so can be written as it.
// It indents only what is short, since indenting can multiply a text's size.
func jsonText(value any) string {
	var compact, indented bytes.Buffer
	encoder := json.NewEncoder(&compact)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value)
	if compact.Len() > 60 && compact.Len() < sheetRoom && json.Indent(&indented, compact.Bytes(), "", "  ") == nil {
		return strings.TrimSpace(indented.String())
	}
	return strings.TrimSpace(compact.String())
}

// escaped writes the invisible characters of JSON text as escapes.
func escaped(text string) string {
	var out strings.Builder
	for _, r := range text {
		if r == '\n' || !invisible(r) {
			out.WriteRune(r)
			continue
		}
		for _, unit := range utf16.AppendRune(nil, r) {
			fmt.Fprintf(&out, `\u%04x`, unit)
		}
	}
	return out.String()
}
