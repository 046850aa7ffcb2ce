package laws

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
)

const stepsPerScenario = 80

func difference(want, got outcome) string {
	if fmt.Sprint(want) == fmt.Sprint(got) {
		return ""
	}
	return cmp.Diff(want, got, cmpopts.EquateEmpty())
}

func compare(s scenario, reached map[string]int) string {
	m := newModel(s)
	r, err := newRig(s)
	if err != nil {
		return err.Error()
	}
	for i, step := range s.Steps {
		want, got := m.do(step), r.do(step)
		if step.Preview != nil {
			want.Cited = nil // it has no record
		}
		if diff := difference(want, got); diff != "" {
			return fmt.Sprintf("step %d (-model +engine):\n%s", i+1, diff)
		}
		if reached["steps"]++; step.action() != nil {
			for _, name := range append(got.Flags, got.Verdict, "next "+got.Next, "rung "+got.Rung, fmt.Sprint("phase ", got.Phase)) {
				reached[name]++
			}
			if got.Would.Verdict != "" {
				reached[fmt.Sprint("would ", got.Would.Verdict, map[bool]string{true: " ask"}[got.Would.Ask])]++
			}
		} else if !got.Err {
			reached["step "+kindOf(step)]++
		}
	}
	return ""
}

// kindOf returns the key of a step in a case file.
func kindOf(s step) string { return strings.Split(text(s), `"`)[1] }

func TestEngineAgreesWithModel(t *testing.T) {
	reached := map[string]int{}
	forAll(t, stepsPerScenario, stepsPerScenario, func(s scenario) string { return compare(s, reached) })
	forAllOf(t, dice.heldScenario, 3*stepsPerScenario, stepsPerScenario, func(s scenario) string { return compare(s, reached) })
	mustReach(t, reached,
		"allowed", "blocked", "approval_required",
		"would blocked", "would approval_required", "would blocked ask", "would approval_required ask",
		"next run", "next refuse", "next wait", "next prompt",
		"rung rule", "rung classifier", "rung declaration", "rung fallback",
		"phase 1", "phase 2", "phase 3", "phase 4", "phase 5", "phase 6", "phase 7", "phase 8",
		"guessed_kind", "warning", "verified", "contradicted", "self_assessed", "admitted", "unverified",
		"review", "degraded", "exception", "override", "approved", "confirmed", "repeat",
		"step report", "step answer", "step override", "step revoke", "step swap", "step host", "step advance",
	)
}

func TestBudgetsAgreeWithModel(t *testing.T) {
	reached := map[string]int{}
	forAllOf(t, dice.spendingScenario, stepsPerScenario, 60, func(s scenario) string { return compare(s, reached) })
	mustReach(t, reached, "allowed", "blocked", "step swap", "step report")
}
