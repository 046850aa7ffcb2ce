package laws

import (
	"fmt"
	"testing"

	"github.com/rungs/rungs/ladder"
)

// menuScenario adds a block whose condition may hold merely because a menu has no arguments.
func (d dice) menuScenario(steps int) scenario {
	z := d.zone()
	absent := func(path string) *cond { return &cond{Op: "!", Of: []*cond{{Op: "has", Path: path}}} }
	when := d.cond(1, []*cond{absent("args.tag"), absent("facts.vip"), {Op: "in", Path: "principal.roles", Value: "lead"}}, kindAtoms)
	z.Policies = append(z.Policies, group{ID: "menu", Rules: []rule{
		{ID: "bare", Statement: "So.", Severity: "hard_block", Derogable: d.oneIn(3), row: row{When: when}},
	}})
	return d.history(z, steps)
}

func TestWhatAMenuHidesIsNeverLetThrough(t *testing.T) {
	reached := map[string]int{}
	forAllOf(t, dice.menuScenario, 50, 12, func(s scenario) string {
		r := mustRig(t, s)
		for i, step := range s.Steps {
			out, a := r.call(step), step.Decide
			if a == nil {
				continue
			}
			for _, scope := range []map[string]string{a.Scope, nil} {
				may, err := r.engine.Menu(t.Context(), ladder.Action{Principal: a.Principal, Session: a.Session, Scope: scope}, a.Name)
				if err != nil || len(may) > 0 {
					continue
				}
				reached["hidden"]++
				if out.Verdict != "blocked" {
					return fmt.Sprintf("step %d is not on the menu for the scope %v, and gave %+v", i+1, scope, out)
				}
			}
		}
		return ""
	})
	mustReach(t, reached, "hidden")
}
