package ladder

import (
	"context"
	"slices"

	"github.com/rungs/rungs/internal/expr"
	"github.com/rungs/rungs/internal/pipeline"
	"github.com/rungs/rungs/internal/rules"
)

// Menu returns those of the named actions that may run for the caller, so that
// an agent need not be offered the others. It leaves out an action only if the
// policy blocks it whatever its arguments, facts and effects, and at any time.
//
// Of the caller it reads the principal, the session and the scope, of which any
// dimension may be left out. It reads no state, and records nothing.
func (e *Engine) Menu(ctx context.Context, caller Action, names ...string) (may []string, err error) {
	defer recoverInto(&err)
	var action Action
	if _, err := action.Borrow(&Action{Name: "menu", Principal: caller.Principal, Session: caller.Session, Scope: caller.Scope}); err != nil {
		return nil, err
	}
	z := e.zone.Load()
	var guards pipeline.Run
	var evaluation rules.Evaluation
	for _, action.Name = range names {
		plan := z.Guards.Plan(&action, nil)
		effects := []expr.Effect{{Effect: Effect{Kind: plan.Kind}, NoResource: noResource}}
		in := expr.Input{Context: ctx, Action: &action, Effect: new(effects[0]), Effects: effects}
		if e.observer != nil {
			effects[0].Kind = "" // what it observes comes before what is declared
		}
		byDefault := plan.Default
		if z.Mode == rules.Monitor {
			byDefault = rules.DefaultAllow
		}
		guards.Begin(plan, &in, nil, true)
		z.Enforced.Evaluate(&in, nil, &evaluation)
		kindless := plan.Kind == "" && e.observer == nil && e.classifier == nil
		if !guards.Excludes(knownToMenu) && !evaluation.Excludes(&in, byDefault, kindless, knownToMenu) {
			may = append(may, action.Name)
		}
	}
	return may, ctx.Err()
}

func knownToMenu(paths []*expr.Path) bool {
	return !slices.ContainsFunc(paths, func(p *expr.Path) bool {
		return !slices.Contains([]string{"principal", "action", "session", "params", "kind"}, p.Root)
	})
}
