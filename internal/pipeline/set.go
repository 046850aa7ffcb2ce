// Package pipeline runs the guards that package guards compiles.
//
// [Set.Plan] picks the guards of one action, and a [Run] takes them through the
// phases. Nothing here keeps state: counters and host functions come in through [Host].
package pipeline

import (
	"cmp"
	"slices"

	"github.com/rungs/rungs/internal/expr"
	"github.com/rungs/rungs/internal/star"
	"github.com/rungs/rungs/internal/typed"
)

// A Set is a zone's compiled actions and playbooks. It is safe for concurrent use.
type Set struct {
	undeclared *Plan
	plans      map[string]*Plan
	patterns   []Action
	playbooks  map[string][]*Task
	needs      Needs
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
	// Actions has the patterns in the order in which they apply.
	Actions   []Action
	Playbooks map[string][]*Task
	Needs     Needs
}

// NewSet takes over the zone.
func NewSet(z Zone) *Set {
	s := &Set{plans: map[string]*Plan{}, playbooks: z.Playbooks, needs: z.Needs}
	s.undeclared = &Plan{Default: z.Default, monitored: z.Monitored}
	s.patterns = slices.DeleteFunc(slices.Clone(z.Actions), func(a Action) bool { return !star.IsPattern(a.Name) })
	for _, a := range z.Actions {
		if !star.IsPattern(a.Name) {
			s.plans[a.Name] = s.withPatterns(s.undeclared.declaring(a), a.Name)
		}
	}
	s.planTasks()
	return s
}

func (p Plan) declaring(a Action) *Plan {
	p.Kind, p.Params, p.Default = a.Kind, a.Params, cmp.Or(a.Default, p.Default)
	p.resource, p.args, p.declared = a.Resource, a.Args, typed.Shapes{}
	for _, f := range p.args {
		p.declared[f.Name] = f.Shape
	}
	p.Shapes = p.declared
	return p.with(a.Steps)
}

// Needs is what a Set asks of the engine that runs it.
type Needs struct {
	// Checks, Updates and Models list the host functions that guards name.
	Checks, Updates, Models []string
	// Durable lists the budgets whose window is a day or a month.
	Durable []string
	// Sensitive lists the arguments that are.
	Sensitive []string
	// Effects means that some guard reads the effects.
	Effects bool
	// Identifiers means that some form field identifies the session.
	Identifiers bool
	// Enforces means that some guard is enforced.
	Enforces bool
	// Holds means that an enforced guard or default can call for a person.
	Holds bool
}

// Needs returns what the Set asks for. Its slices must not be changed.
func (s *Set) Needs() Needs { return s.needs }
