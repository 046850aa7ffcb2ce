package expr

import (
	"cmp"

	"github.com/rungs/rungs/record"
)

// An effectField reads one field of an effect, with the one function of the
// three that suits its type.
type effectField struct {
	bit  record.Fields
	text func(*Effect) string
	flag func(*Effect) bool
	// words also counts the members that are in place when the list is unreadable.
	words func(*Effect) ([]string, int)
	// lacks is a further cause for the field to be unreadable.
	lacks func(*Effect) bool
}

var effectFields = map[string]*effectField{
	"kind":       {bit: record.FieldKind, text: func(e *Effect) string { return e.Kind }},
	"resource":   {bit: record.FieldResource, text: func(e *Effect) string { return e.Resource }},
	"program":    {bit: record.FieldProgram, text: func(e *Effect) string { return e.Program }},
	"host":       {bit: record.FieldHost, text: func(e *Effect) string { return e.Host }},
	"flags":      {bit: record.FieldFlags, words: func(e *Effect) ([]string, int) { return e.Flags, e.PlacedFlags }},
	"operands":   {bit: record.FieldOperands, words: func(e *Effect) ([]string, int) { return e.Operands, e.PlacedOperands }},
	"piped_from": {bit: record.FieldPipedFrom, words: func(e *Effect) ([]string, int) { return e.PipedFrom, 0 }},
	"recursive":  {bit: record.FieldRecursive, flag: func(e *Effect) bool { return e.Recursive }},
	"wildcard":   {bit: record.FieldWildcard, flag: func(e *Effect) bool { return e.Wildcard }},
	"runs_code":  {bit: record.FieldRunsCode, flag: func(e *Effect) bool { return e.RunsCode }},
	"options":    {bit: record.FieldFlags, lacks: func(e *Effect) bool { return e.MoreOptions }, words: func(e *Effect) ([]string, int) { return e.Options, 0 }},
	"harm":       {bit: record.FieldHarm, text: func(e *Effect) string { return e.Harm }},
	"system":     {bit: record.FieldHarm, text: func(e *Effect) string { return e.System }},
	"place":      {bit: record.FieldHarm, text: func(e *Effect) string { return e.Place }},
	"pattern":    {text: (*Effect).pattern},
	"presumed":   {flag: func(e *Effect) bool { return e.Presumed }},
	"names_only": {flag: func(e *Effect) bool { return e.NamesOnly }},
	"additive":   {flag: func(e *Effect) bool { return e.Additive }},
	"opaque":     {flag: func(e *Effect) bool { return e.Unreadable != 0 }},
}

// pattern gives as much of the resource as is known.
func (e *Effect) pattern() string {
	if e.Unreadable&record.FieldResource == 0 && e.NoResource == nil {
		return e.Resource
	}
	return cmp.Or(e.Pattern, "/**")
}

var effectType = func() *staticType {
	s := &staticType{kinds: mapKind, name: "an effect", fields: map[string]*staticType{}}
	for name, field := range effectFields {
		switch {
		case field.text != nil:
			s.fields[name] = stringType
		case field.flag != nil:
			s.fields[name] = boolType
		default:
			s.fields[name] = wordsType
		}
	}
	return s
}()

// A partial is a list of which only some members are known.
type partial struct {
	known  []any
	placed int // the leading members whose positions are certain
	doubt  *Doubt
}

func (f *effectField) readable(e *Effect) bool {
	return e.Unreadable&f.bit == 0 && (f.lacks == nil || !f.lacks(e)) &&
		(f.bit != record.FieldKind || e.Kind != "") &&
		(f.bit != record.FieldResource || e.NoResource == nil)
}

// field returns a field's value, a partial or a *Doubt, or nil if there is no such field.
func (e *Effect) field(name string) any {
	f := effectFields[name]
	switch {
	case f == nil:
		return nil
	case !f.readable(e):
		return e.unreadable(name, f)
	case f.text != nil:
		return f.text(e)
	case f.flag != nil:
		return f.flag(e)
	}
	words, _ := f.words(e)
	return boxed(words)
}

func (e *Effect) unreadable(name string, f *effectField) any {
	if f.bit == record.FieldResource && e.NoResource != nil {
		return e.NoResource
	}
	doubt := &Doubt{
		Unreadable: []string{"effect." + name},
		NeedsKind:  f.bit == record.FieldKind || e.Unobserved && e.Kind == "",
	}
	if e.Limit != "" {
		doubt.Unreadable[0] = "what lies past the limit of " + e.Limit
	}
	if f.words == nil {
		return doubt
	}
	words, placed := f.words(e)
	return partial{boxed(words), min(placed, len(words)), doubt}
}
