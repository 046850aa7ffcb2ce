// Package guards runs the ordered checks that stand before an action:
// permissions, playbooks, forms, conditions, budgets, the host's own functions
// and approvals.
//
// [Compile] turns a [Spec] into a [Set]. [Set.Plan] picks the guards of one
// action, and a [Run] takes them through the phases. Nothing here keeps state:
// counters and host functions come in through [Host]. Most programs use package
// ladder, which drives this one.
package guards

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/rungs/rungs/internal/expr"
	"github.com/rungs/rungs/internal/star"
	"github.com/rungs/rungs/internal/typed"
	"github.com/rungs/rungs/severity"
)

// A Set is a zone's compiled actions and playbooks. It is safe for concurrent use.
type Set struct {
	undeclared *Plan
	plans      map[string]*Plan
	patterns   []pattern
	playbooks  map[string][]*task
	needs      Needs
}

type pattern struct {
	text  string
	steps []*step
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

// A compiler gathers errors, so that its methods can return values alone.
type compiler struct {
	spec  Spec
	env   *severity.Env
	needs *Needs
	err   error
}

// Compile expects a Spec that package policy would accept.
func Compile(spec Spec, env *severity.Env) (*Set, error) {
	s := &Set{plans: map[string]*Plan{}, playbooks: map[string][]*task{}}
	c := &compiler{spec: spec, env: env, needs: &s.needs}
	s.undeclared = &Plan{Default: cmp.Or(spec.Default, severity.DefaultBlock), monitored: spec.Mode == severity.Monitor}

	c.noteDefault(spec.Default)

	names := slices.Sorted(maps.Keys(spec.Actions))
	listed := map[string]bool{}
	for _, name := range slices.Concat(spec.PatternOrder, names) {
		if star.IsPattern(name) && !listed[name] {
			listed[name] = true
			s.patterns = append(s.patterns, pattern{name, c.steps(spec.Actions[name].Guards, "actions."+name)})
		}
	}
	for _, name := range names {
		if !star.IsPattern(name) {
			s.plans[name] = s.withPatterns(c.plan(name, *s.undeclared), name)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(spec.Playbooks)) {
		s.playbooks[name] = c.tasks(name)
	}
	s.planTasks()

	for _, list := range []*[]string{&s.needs.Checks, &s.needs.Updates, &s.needs.Models, &s.needs.Durable, &s.needs.Sensitive} {
		slices.Sort(*list)
		*list = slices.Compact(*list)
	}
	return s, c.err
}

func (c *compiler) plan(name string, p Plan) *Plan {
	action := c.spec.Actions[name]
	p.Kind, p.Params, p.Default = action.Kind, action.Params, cmp.Or(action.Default, p.Default)
	c.noteDefault(action.Default)
	p.resource = c.expression(c.env.Value, action.Resource, expr.InResource)
	p.args = c.fields(action.Args)
	p.declared = typed.Shapes{}
	for _, f := range p.args {
		p.declared[f.name] = f.shape
	}
	p.Shapes = p.declared
	return p.with(c.steps(action.Guards, "actions."+name))
}

func (c *compiler) noteDefault(d severity.Default) {
	c.needs.Holds = c.needs.Holds || d == severity.DefaultAsk && c.spec.Mode != severity.Monitor
}

// A field is a compiled Arg.
type field struct {
	Arg
	name  string
	shape typed.Shape
}

func (c *compiler) fields(args map[string]Arg) (fields []field) {
	for _, name := range slices.Sorted(maps.Keys(args)) {
		arg := args[name]
		fields = append(fields, field{arg, name, typed.Shape{Type: arg.Type, Values: arg.Values, Sensitive: arg.Sensitive}})
		if arg.Sensitive {
			c.needs.Sensitive = append(c.needs.Sensitive, name)
		}
		c.needs.Identifiers = c.needs.Identifiers || arg.Identifies
	}
	return fields
}

// expression returns nil for an empty source.
func (c *compiler) expression(as func(string, expr.Place) (*expr.Expr, error), source string, at expr.Place) *expr.Expr {
	if source == "" {
		return nil
	}
	x, err := as(source, at)
	if err != nil {
		c.fail(source, err)
		return nil
	}
	return x
}

func (c *compiler) fail(where string, err error) {
	if err != nil {
		c.err = errors.Join(c.err, fmt.Errorf("%s: %w", where, err))
	}
}
