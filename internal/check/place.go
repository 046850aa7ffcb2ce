// Package check finds and gathers the faults of a policy. The checks of rules,
// guards and facts stand beside their spec types, and are written with it.
package check

import (
	"fmt"
	"strings"
)

// A File is one source of a policy: a file, or structs that were built in Go.
type File struct {
	*Report
	Name string
	// Order is 0 for the policy's own file, and counts up for those it includes.
	Order int
}

// Top is the place of the whole file.
func (f *File) Top() *Place { return &Place{File: f} }

// A Place is a path into a file. It is cheap to make, and is turned into a
// position only when there is something to report.
type Place struct {
	File *File
	Up   *Place // nil at the top

	Field  string
	Index  int
	IsItem bool // the last step is Index, not Field
	// OnKey points at the key rather than its value.
	OnKey bool
	// Offset is a byte within the value, if InValue.
	Offset  int
	InValue bool
	// Position, if not nil, is the exact place, where the path would not find it.
	Position *Position

	// Keys and Items are set where several files are merged. They lead each entry
	// to its place in the file that has it.
	Keys  map[string]*Place
	Items []*Place
}

// A Position counts from 1, and is 0 where it is not known.
type Position struct{ Line, Column int }

// Key steps to the value of a key.
func (p *Place) Key(field string) *Place {
	if merged := p.Keys[field]; merged != nil {
		return merged
	}
	return &Place{File: p.File, Up: p, Field: field}
}

// Name steps to a key itself.
func (p *Place) Name(field string) *Place {
	key := *p.Key(field)
	key.OnKey = true
	return &key
}

// Item steps into a list.
func (p *Place) Item(index int) *Place {
	if p.Items != nil {
		return p.Items[index]
	}
	return &Place{File: p.File, Up: p, Index: index, IsItem: true}
}

// Inside points at a byte of the value. A negative offset points at its start.
func (p *Place) Inside(offset int) *Place {
	moved := *p
	moved.Offset, moved.InValue = offset, offset >= 0
	return &moved
}

// Steps returns the path from the top down.
func (p *Place) Steps() []*Place {
	if p.Up == nil {
		return nil
	}
	return append(p.Up.Steps(), p)
}

// Path is as in policies[0].rules[2].when.
func (p *Place) Path() string {
	var path strings.Builder
	for _, step := range p.Steps() {
		switch {
		case step.IsItem:
			fmt.Fprintf(&path, "[%d]", step.Index)
		case step.Field == "" || len(step.Field) > 80 || strings.ContainsAny(step.Field, `.[]" `):
			path.WriteString("[" + Quote(step.Field) + "]")
		default:
			path.WriteString("." + step.Field)
		}
	}
	return strings.TrimPrefix(path.String(), ".")
}

// Label names a place within its subject.
func (p *Place) Label() string {
	if p.IsItem {
		return "each item of " + p.Up.Label()
	}
	return Clip(p.Field, 80)
}
