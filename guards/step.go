package guards

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/rungs/rungs/internal/expr"
	"github.com/rungs/rungs/internal/jsonvalue"
	"github.com/rungs/rungs/internal/pipeline"
	"github.com/rungs/rungs/internal/rules"
	"github.com/rungs/rungs/severity"
)

func (c *compiler) steps(guards []Guard, action, owner string) (steps []*pipeline.Step) {
	for i, g := range guards {
		shared := c.spec.Reusable[g.Policy]
		g.Reason, g.Mode, g.Effect = cmp.Or(g.Reason, shared.Reason), cmp.Or(g.Mode, shared.Mode), cmp.Or(g.Effect, shared.Effect)
		s := &pipeline.Step{
			Name: g.Label(), Place: fmt.Sprintf("%s.guards[%d]", owner, i), Reason: g.Reason,
			Mode: string(cmp.Or(g.Mode, c.spec.Mode, severity.Enforce)), Effect: string(cmp.Or(g.Effect, Block)),
			Form: c.fields(g.Form),
		}
		// A disabled form still says which of its fields are sensitive.
		steps = append(steps, s)
		if s.Mode == rules.Disabled {
			continue
		}
		s.When = c.read(s, c.Env.Condition, g.When)
		c.specialise(s, g)
		if c.Standalone && (s.Hosted || s.Phase == pipeline.PhaseBudget) {
			s.Test = pipeline.Unavailable(s.Kind)
		}
		if (s.Holds || s.Effect == pipeline.Ask) && s.Mode == rules.Enforce {
			c.needs.Held = append(c.needs.Held, action)
		}
		s.Version = "gv-" + c.hash(s, g)
		g.Reason = ""
		s.Meaning = "gm-" + c.hash(s, g)
		c.needs.Enforces = c.needs.Enforces || s.Mode == rules.Enforce
	}
	return steps
}

func (c *compiler) specialise(s *pipeline.Step, g Guard) {
	reusable := c.spec.Reusable[g.Policy]
	s.Reusable = g.Policy
	switch {
	case g.Permission != nil:
		s.Kind, s.Phase, s.Test = "permission", pipeline.PhasePermission, pipeline.Permission(slices.Clone(g.Permission.Profiles))
	case g.Form != nil:
		s.Kind, s.Phase, s.Test = "form", pipeline.PhaseArguments, pipeline.Form(s)
	case g.Require != "" || reusable.Require != "":
		s.Kind, s.Phase = "require", pipeline.PhaseArguments
		source := cmp.Or(g.Require, reusable.Require)
		s.Test = pipeline.Require(c.read(s, c.Env.Condition, source), source)
	case reusable.Budget != nil:
		s.Budget = c.budget(s, *reusable.Budget)
		s.Kind, s.Phase, s.Test = "budget", pipeline.PhaseBudget, s.Budget.Test
	case reusable.Smart != "":
		s.Kind, s.Phase, s.Hosted, s.Holds = "smart", pipeline.PhaseBudget, true, true
		s.Test = pipeline.Smart(reusable.Smart, reusable.Class == ClassInjection || reusable.Class == ClassRecipientOutOfScope)
		c.needs.Models = append(c.needs.Models, reusable.Smart)
	case g.Check != "":
		s.Kind, s.Phase, s.Hosted = "check", pipeline.PhaseCheck, true
		s.Test = pipeline.Check(g.Check)
		c.needs.Checks = append(c.needs.Checks, g.Check)
	case len(g.Update) > 0:
		s.Kind, s.Phase, s.Hosted = "update", pipeline.PhaseUpdate, true
		s.Test = pipeline.SetArgs(s)
		for _, u := range g.Update {
			s.Updates = append(s.Updates, pipeline.Update(u))
			c.needs.Updates = append(c.needs.Updates, u.Func)
		}
	case g.Approval != nil:
		s.Kind, s.Phase, s.Holds = "approval", pipeline.PhaseApproval, true
		lasts, _ := time.ParseDuration(g.Approval.For) // it has been checked, or is omitted
		s.Test = pipeline.Approval(g.Approval.Role, lasts)
		if g.Approval.By != "" {
			s.Test = pipeline.Confirmation(lasts)
		}
	default:
		c.Fail(s.Place, errors.New("the guard is of no kind, or names no reusable policy"))
	}
}

// read compiles one of the step's expressions, or returns nil for an empty one.
func (c *compiler) read(s *pipeline.Step, as func(string, expr.Place) (*expr.Expr, error), source string) *expr.Expr {
	x := c.Compile(as, source, expr.InGuard, source)
	if x != nil {
		s.Reads = append(s.Reads, x)
		c.needs.Effects = c.needs.Effects || x.Reads("effects", "")
	}
	return x
}

// hash keys stored state, so it must not change for a guard that has not.
func (c *compiler) hash(s *pipeline.Step, g Guard) string {
	shared := c.spec.Reusable[g.Policy]
	shared.Reason, shared.Mode, shared.Effect = "", "", "" // the guard has taken them over
	text, err := json.Marshal(struct {
		Guard    Guard
		Reusable Reusable
	}{g, shared})
	c.Fail(s.Place, err)
	content := []string{string(text)}
	for _, x := range s.Reads {
		content = append(content, x.Text())
	}
	return jsonvalue.Sum(nil, content)
}
