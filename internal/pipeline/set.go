// Package pipeline runs the guards that package guards compiles.
//
// [Set.Plan] picks the guards of one action, and a [Run] takes them through the
// phases. Nothing here keeps state: counters and host functions come in through [Host].
package pipeline

import (
	"cmp"

	"github.com/rungs/rungs/internal/expr"
	"github.com/rungs/rungs/internal/rules"
	"github.com/rungs/rungs/internal/spelling"
	"github.com/rungs/rungs/internal/star"
	"github.com/rungs/rungs/internal/typed"
)

// A Set is a zone's compiled actions and playbooks. It is safe for concurrent use.
type Set struct {
	undeclared *Plan
	// plans is by name, and respelt by folded name, for spellings that are not declared.
	plans, respelt map[string]*Plan
	// patterns have their names folded.
	patterns  []Action
	spellings *spelling.Index
	playbooks map[string][]*Task
	needs     Needs
}

// An Action is what a policy declares under one name, or one pattern.
type Action struct {
	Name, Kind, Default string
	Resource            *expr.Expr
	Params              map[string]any
	Args                []Field
	// Closed refuses arguments that are not declared.
	Closed bool
	Steps  []*Step
}

// A Zone is all that a Set is built from.
type Zone struct {
	Default   string
	Monitored bool
	// Actions has the patterns in the order in which they apply. No two names
	// differ only in letter case.
	Actions   []Action
	Playbooks map[string][]*Task
	Needs     Needs
	Spellings *spelling.Index
}

// NewSet takes over the zone.
func NewSet(z Zone) *Set {
	s := &Set{
		undeclared: &Plan{Default: z.Default, monitored: z.Monitored},
		plans:      map[string]*Plan{}, respelt: map[string]*Plan{},
		playbooks: z.Playbooks, needs: z.Needs, spellings: z.Spellings,
	}
	z.noteSpellings()
	for _, a := range z.Actions {
		if star.IsPattern(a.Name) {
			s.patterns = append(s.patterns, Action{Name: star.Fold(a.Name), Steps: a.Steps})
		}
	}
	for _, a := range z.Actions {
		if star.IsPattern(a.Name) {
			continue
		}
		s.plans[a.Name] = s.planFor(a)
		// In another letter case the action is restricted alike, but gains nothing.
		a.Kind = ""
		if a.Default == rules.DefaultAllow || z.Default == rules.DefaultBlock {
			a.Default = z.Default
		}
		s.respelt[star.Fold(a.Name)] = s.planFor(a)
	}
	s.planTasks()
	return s
}

func (s *Set) planFor(a Action) *Plan {
	p := *s.undeclared
	p.Kind, p.Params, p.Default = a.Kind, a.Params, cmp.Or(a.Default, p.Default)
	p.resource, p.args, p.closedArgs = a.Resource, a.Args, a.Closed
	p.declare(a.Args)
	p.declared = p.Shapes
	return s.withPatterns(p.with(a.Steps), star.Fold(a.Name))
}

// Needs is what a Set asks of the engine that runs it.
type Needs struct {
	// Checks, Updates and Models list the host functions that guards name.
	Checks, Updates, Models []string
	// Durable lists the budgets whose window is a day or longer.
	Durable []string
	// Sensitive lists the arguments that are.
	Sensitive []string
	// Effects means that some guard reads the effects.
	Effects bool
	// Identifiers means that some form field identifies the session.
	Identifiers bool
	// Enforces means that some guard is enforced.
	Enforces bool
	// Held lists the actions and patterns for which an enforced guard or default
	// can call for a person.
	Held []string
	// IdentifierShapes is the form fields that identify the session.
	IdentifierShapes typed.Shapes
}

// Needs returns what the Set asks for. Its slices must not be changed.
func (s *Set) Needs() Needs { return s.needs }
