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
	"github.com/rungs/rungs/internal/star"
	"github.com/rungs/rungs/internal/typed"
)

// Facts is a zone's compiled fact declarations. It is safe for concurrent use.
type Facts struct {
	byName map[string]*Fact
	shapes typed.Shapes
	// fromResults is all the evidence that a report can give.
	fromResults []*Evidence
}

// What a fact keeps of its evidence. The empty word is Latest.
const (
	Latest = "latest"
	First  = "first"
	All    = "all"
	Sum    = "sum"
)

// A Fact is a compiled declaration.
type Fact struct {
	Name string
	// Meaning is a hash of what evidence is kept under: the name, type, subject
	// and Keep. Version is of the whole declaration, as format 1 had it.
	Meaning, Version string
	Shape            typed.Shape
	Ask, Keep        string
	About            *expr.Expr
	AboutSession     bool
	Evidence         []*Evidence

	fromAction []*Evidence
	hasResults bool
}

// Evidence is one place where a fact's value can be observed.
type Evidence struct {
	// Version is a hash of the entry.
	Version string
	// From is empty for the action that is being decided.
	From               string
	About, Value, When *expr.Expr
	MaxAge             time.Duration
	// AtStart means that it is drawn when its action is let through.
	AtStart bool

	fact   *Fact
	folded string
}

// New takes over the facts.
func New(declared []*Fact) *Facts {
	f := &Facts{byName: map[string]*Fact{}, shapes: typed.Shapes{}}
	for _, fact := range declared {
		for _, s := range fact.Evidence {
			s.fact, s.folded = fact, star.Fold(s.From)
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

// Plain reports whether the fact is declared, and only the host can give it.
func (f *Facts) Plain(name string) bool {
	fact := f.byName[name]
	return fact != nil && fact.Ask == "" && len(fact.Evidence) == 0
}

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
