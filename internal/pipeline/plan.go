package pipeline

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/rungs/rungs/internal/expr"
	"github.com/rungs/rungs/internal/jsonvalue"
	"github.com/rungs/rungs/internal/rules"
	"github.com/rungs/rungs/internal/star"
	"github.com/rungs/rungs/internal/typed"
	"github.com/rungs/rungs/record"
)

// A Plan is all that the policy declares for one action. It must not be changed.
type Plan struct {
	Kind    string
	Default string
	Params  map[string]any
	// Shapes is the declared arguments and the fields of forms.
	Shapes typed.Shapes
	// Task is the id of the playbook's task that applies.
	Task string
	// Updated lists the arguments that enforced guards set.
	Updated []string

	// wouldUpdate also lists the arguments that monitored guards set.
	wouldUpdate []string
	monitored   bool
	resource    *expr.Expr
	args        []Field
	declared    typed.Shapes
	steps       []*Step
	// closed is why step_open refuses.
	closed string
	// closedArgs refuses undeclared arguments.
	closedArgs bool
}

// Plan returns the guards of an action, given the tasks of its playbook that
// its session has done.
func (s *Set) Plan(a *record.Action, done []string) *Plan {
	if a.Playbook != "" {
		return s.planInPlaybook(a, done)
	}
	return s.planOf(a.Name)
}

func (s *Set) planOf(name string) *Plan {
	if p := s.plans[name]; p != nil {
		return p
	}
	return s.respeltPlan(star.Fold(name))
}

func (s *Set) respeltPlan(folded string) *Plan {
	if p := s.respelt[folded]; p != nil {
		return p
	}
	return s.withPatterns(s.undeclared, folded)
}

func (s *Set) withPatterns(p *Plan, folded string) *Plan {
	for _, pattern := range s.patterns {
		if star.Match(pattern.Name, folded) {
			p = p.with(pattern.Steps)
		}
	}
	return p
}

// with returns a copy of the plan with more guards after its own.
func (p Plan) with(steps []*Step) *Plan {
	p.steps, p.Updated, p.wouldUpdate = slices.Clip(p.steps), slices.Clip(p.Updated), slices.Clip(p.wouldUpdate)
	for _, s := range steps {
		p.declare(s.Form)
		if s.Mode == rules.Disabled || p.Kind == record.Read && s.Phase > PhaseBudget {
			continue
		}
		p.steps = append(p.steps, s)
		for _, u := range s.Updates {
			p.wouldUpdate = append(p.wouldUpdate, u.Arg)
			if !s.monitored() {
				p.Updated = append(p.Updated, u.Arg)
			}
		}
	}
	return &p
}

// declare adds fields to Shapes. What is sensitive anywhere stays so.
func (p *Plan) declare(fields []Field) {
	if len(fields) == 0 {
		return
	}
	shapes := typed.Shapes{}
	maps.Copy(shapes, p.Shapes)
	for _, f := range fields {
		shape, declared := shapes[f.Name]
		if !declared {
			shape = f.Shape
		}
		shape.Sensitive = shape.Sensitive || f.Sensitive
		shapes[f.Name] = shape
	}
	p.Shapes = shapes
}

// Budgeted reports whether an enforced budget is among the guards.
func (p *Plan) Budgeted() bool {
	return slices.ContainsFunc(p.steps, func(s *Step) bool { return s.Kind == "budget" && !s.monitored() })
}

// Resource works out the resource of an action that names none. It also
// returns what the expression reads, which is nil if the policy gives none.
func (p *Plan) Resource(in *expr.Input) (string, *expr.Doubt, []*expr.Path) {
	if p.resource == nil {
		return "", nil, nil
	}
	value, doubt := p.resource.Value(in)
	text, isText := value.(string)
	number, isNumber := jsonvalue.DecimalOf(value)
	path := "resource"
	if paths := p.resource.Paths(); len(paths) > 0 {
		path = paths[0].Text
	}
	switch {
	case doubt != nil:
	case isNumber:
		text = string(number.Append(nil))
	case !isText:
		doubt = &expr.Doubt{Error: fmt.Sprintf("the resource, from %s, is neither a string nor a number", path)}
	case text == "":
		doubt = &expr.Doubt{Missing: []string{path}}
	}
	return text, doubt, p.resource.Paths()
}

// Misfits says which of the arguments are not of their declared type, look like
// one that the policy knows, or have no place in a closed action. The types of a
// form's fields are left to the form. simple is as record.Action.Borrow reports it.
func (s *Set) Misfits(p *Plan, a *record.Action, simple bool) []string {
	misfits := p.declared.Misfits("args", a.Args, false)
	if misspelt := s.spellings.Misspelt(a.Name, a.Args, simple); misspelt != "" {
		return append(misfits, misspelt)
	}
	if p.closedArgs {
		others := maps.Clone(a.Args)
		maps.DeleteFunc(others, func(name string, _ any) bool {
			_, declared := p.Shapes[name]
			return declared || slices.Contains(p.wouldUpdate, name)
		})
		misfits = append(misfits, typed.Shapes{}.Misfits("args", others, true)...)
	}
	return misfits
}

func list(words []string) string { return strings.Join(words, ", ") }
