package guards

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/rungs/rungs/internal/expr"
	"github.com/rungs/rungs/internal/jsonvalue"
	"github.com/rungs/rungs/severity"
)

// A Phase is a stage of the pipeline. No policy can reorder them.
type Phase = int

// The phases.
const (
	PhasePermission Phase = iota + 1 // the shape check, then permission
	PhasePlaybook                    // step_open
	PhaseArguments                   // required, set_by, form and require; then the rules
	PhaseBudget                      // budgets and smart; then the ladder
	PhaseCheck
	PhaseUpdate // update; then what waited for an updated argument
	PhaseApproval
	PhaseCommit
)

// A step is a compiled guard.
type step struct {
	kind, name, place, reason string
	// version changes with the guard, so that an approval does not outlive it.
	version string
	phase   Phase
	mode    severity.Mode
	effect  Effect
	when    *expr.Expr
	// reads is when, and every other expression of the guard.
	reads []*expr.Expr
	// reusable names the reusable policy, which applies once however often it is named.
	reusable string
	// hosted means that it calls the host; holds, that it can call for a person.
	hosted, holds bool
	form          []field
	updates       Updates
	test          func(r *Run, in *severity.Input) *Objection
}

func (s *step) monitored() bool { return s.mode == severity.Monitor }

// waitsFor reports whether the guard cannot be judged until these arguments
// are updated. The effects may change with any of them.
func (s *step) waitsFor(pending []string) bool {
	if s.phase == PhasePermission || s.form != nil || s.hosted {
		return false
	}
	for _, arg := range pending {
		if slices.ContainsFunc(s.reads, func(x *expr.Expr) bool { return x.Reads("args", arg) || x.Reads("effects", "") }) {
			return true
		}
	}
	return false
}

func (c *compiler) steps(guards []Guard, owner string) (steps []*step) {
	for i, g := range guards {
		s := &step{
			place: fmt.Sprintf("%s.guards[%d]", owner, i), reason: g.Reason,
			mode: cmp.Or(g.Mode, c.spec.Mode, severity.Enforce), effect: cmp.Or(g.Effect, Block),
			form: c.fields(g.Form),
		}
		// A disabled form still says which of its fields are sensitive.
		if steps = append(steps, s); s.mode == severity.Disabled {
			continue
		}
		s.when = c.read(s, c.env.Condition, g.When)
		c.specialise(s, g)
		s.name = cmp.Or(g.Name, s.name, s.kind)
		c.needs.Holds = c.needs.Holds || (s.holds || s.effect == Ask) && !s.monitored()
		s.version = c.version(s, g)
		c.needs.Enforces = c.needs.Enforces || !s.monitored()
	}
	return steps
}

func (c *compiler) specialise(s *step, g Guard) {
	reusable := c.spec.Reusable[g.Policy]
	s.name, s.reusable = g.Policy, g.Policy
	switch {
	case g.Permission != nil:
		s.kind, s.phase, s.test = "permission", PhasePermission, permission(g.Permission.Profiles)
	case g.Form != nil:
		s.kind, s.phase, s.test = "form", PhaseArguments, form(s)
	case g.Require != "" || reusable.Require != "":
		s.kind, s.phase = "require", PhaseArguments
		source := cmp.Or(g.Require, reusable.Require)
		s.test = require(c.read(s, c.env.Condition, source), source)
	case reusable.Budget != nil:
		s.kind, s.phase, s.test = "budget", PhaseBudget, c.budget(s, *reusable.Budget).test
	case reusable.Smart != "":
		s.kind, s.phase, s.hosted, s.holds = "smart", PhaseBudget, true, true
		s.test = smart(reusable.Smart, reusable.Class)
		c.needs.Models = append(c.needs.Models, reusable.Smart)
	case g.Check != "":
		s.kind, s.phase, s.hosted, s.name = "check", PhaseCheck, true, g.Check
		s.test = check(g.Check)
		c.needs.Checks = append(c.needs.Checks, g.Check)
	case len(g.Update) > 0:
		s.kind, s.phase, s.hosted, s.name = "update", PhaseUpdate, true, g.Update[0].Func
		s.updates, s.test = g.Update, update(s)
		for _, u := range g.Update {
			c.needs.Updates = append(c.needs.Updates, u.Func)
		}
	case g.Approval != nil:
		s.kind, s.phase, s.holds = "approval", PhaseApproval, true
		s.test = approval(g.Approval.Role)
	default:
		c.fail(s.place, errors.New("the guard is of no kind, or names no reusable policy"))
	}
}

// read compiles one of the step's expressions, or returns nil for an empty one.
func (c *compiler) read(s *step, as func(string, expr.Place) (*expr.Expr, error), source string) *expr.Expr {
	x := c.expression(as, source, expr.InGuard)
	if x != nil {
		s.reads = append(s.reads, x)
		c.needs.Effects = c.needs.Effects || x.Reads("effects", "")
	}
	return x
}

func (c *compiler) version(s *step, g Guard) string {
	text, err := json.Marshal(struct {
		Guard    Guard
		Reusable Reusable
	}{g, c.spec.Reusable[g.Policy]})
	c.fail(s.place, err)
	content := []string{string(text)}
	for _, x := range s.reads {
		content = append(content, x.Text())
	}
	return "gv-" + jsonvalue.Sum(nil, content)
}
