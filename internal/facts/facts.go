// Package facts asks an agent for what the host cannot read, and checks the
// answer against what was observed.
//
// Package declare compiles the [Facts]. [Facts.Next] takes one turn
// of an exchange: the open questions, what is remembered, the reply and the
// evidence. When the refusals are used up, [Facts.Fallback] says how each rule
// ends. Nothing here keeps state.
package facts

import (
	"slices"
	"time"

	"github.com/rungs/rungs/internal/expr"
	"github.com/rungs/rungs/internal/typed"
)

// Facts is a zone's compiled fact declarations. It is safe for concurrent use.
type Facts struct {
	byName map[string]*Fact
	shapes typed.Shapes
	// fromResults is all the evidence that a report can give.
	fromResults []*Evidence
}

// A Fact is a compiled declaration.
type Fact struct {
	Name string
	// Version changes with the declaration, which retires what was kept under it.
	Version  string
	Shape    typed.Shape
	Ask      string
	About    *expr.Expr
	Evidence []*Evidence

	fromAction []*Evidence
	hasResults bool
}

// Evidence is one place where a fact's value can be observed.
type Evidence struct {
	// From is empty for the action that is being decided.
	From               string
	About, Value, When *expr.Expr
	MaxAge             time.Duration

	fact *Fact
}

// New takes over the facts.
func New(declared []*Fact) *Facts {
	f := &Facts{byName: map[string]*Fact{}, shapes: typed.Shapes{}}
	for _, fact := range declared {
		for _, s := range fact.Evidence {
			s.fact = fact
			if s.From == "" {
				fact.fromAction = append(fact.fromAction, s)
			} else {
				fact.hasResults, f.fromResults = true, append(f.fromResults, s)
			}
		}
		f.byName[fact.Name], f.shapes[fact.Name] = fact, fact.Shape
	}
	return f
}

// Shapes returns the declared type of each fact. It must not be changed.
func (f *Facts) Shapes() typed.Shapes { return f.shapes }

// Asks reports whether the agent can be asked for the fact.
func (f *Facts) Asks(name string) bool { return f.byName[name] != nil && f.byName[name].Ask != "" }

// Reads reports whether a subject or any evidence reads root.name.
func (f *Facts) Reads(root, name string) bool {
	reads := func(s *Evidence) bool { return s.reads(root, name) }
	for _, fact := range f.byName {
		if fact.About != nil && fact.About.Reads(root, name) || slices.ContainsFunc(fact.fromAction, reads) {
			return true
		}
	}
	return slices.ContainsFunc(f.fromResults, reads)
}

func (s *Evidence) reads(root, name string) bool {
	return slices.ContainsFunc([]*expr.Expr{s.About, s.Value, s.When}, func(x *expr.Expr) bool {
		return x != nil && x.Reads(root, name)
	})
}
