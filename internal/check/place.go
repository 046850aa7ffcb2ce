package check

import (
	"fmt"
	"iter"
	"strings"
)

// A Source is where a spec came from. It takes what is found in it.
type Source interface {
	Report(at *Place, level Level, message string)
	// Excused reports whether the value, or one around it, could not be read.
	// Whatever else seems wrong in it only follows from that.
	Excused(at *Place) bool
	// Suggest returns the end of a message about an unknown word, or "".
	Suggest(word string, names iter.Seq[string]) string
	// File is the name of its file, if it has one.
	File() string
}

// A Level is how bad a finding is.
type Level uint8

// The levels.
const (
	Warning Level = iota
	Fault
	Unreadable // a fault that excuses the value
)

// A Place is a path into a spec.
type Place struct {
	Source Source
	Up     *Place // nil at the top

	Field  string
	Index  int
	IsItem bool // the last step is Index, not Field
	// OnKey points at the key rather than its value.
	OnKey bool
}

// Key steps to the value of a key.
func (p *Place) Key(field string) *Place { return &Place{Source: p.Source, Up: p, Field: field} }

// Name steps to a key itself.
func (p *Place) Name(field string) *Place {
	return &Place{Source: p.Source, Up: p, Field: field, OnKey: true}
}

// Item steps into a list.
func (p *Place) Item(index int) *Place {
	return &Place{Source: p.Source, Up: p, Index: index, IsItem: true}
}

// Fault reports what stops the spec from loading.
func (p *Place) Fault(format string, args ...any) { p.report(Fault, format, args...) }

// Warn reports what loads, but is probably not meant.
func (p *Place) Warn(format string, args ...any) { p.report(Warning, format, args...) }

func (p *Place) report(level Level, format string, args ...any) {
	p.Source.Report(p, level, fmt.Sprintf(format, args...))
}

// Excused reports whether the value could not be read.
func (p *Place) Excused() bool { return p.Source.Excused(p) }

// Path is as in policies[0].rules[2].when.
func (p *Place) Path() string {
	switch {
	case p.Up == nil:
		return ""
	case p.IsItem:
		return fmt.Sprintf("%s[%d]", p.Up.Path(), p.Index)
	case p.Field == "" || len(p.Field) > 80 || strings.ContainsAny(p.Field, `.[]" `):
		return p.Up.Path() + "[" + Quote(p.Field) + "]"
	case p.Up.Up == nil:
		return p.Field
	}
	return p.Up.Path() + "." + p.Field
}

// Label names a place within its subject.
func (p *Place) Label() string {
	if p.IsItem {
		return "each item of " + p.Up.Label()
	}
	return Clip(p.Field, 80)
}
