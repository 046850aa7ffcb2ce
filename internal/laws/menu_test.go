package laws

import (
	"fmt"
	"testing"

	"github.com/rungs/rungs/ladder"
)

func TestWhatAMenuHidesIsNeverLetThrough(t *testing.T) {
	reached := map[string]int{}
	forAll(t, 100, 20, func(s scenario) string {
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
