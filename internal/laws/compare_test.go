package laws

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/rungs/rungs/ladder"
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
		for _, name := range r.reached(step, got) {
			reached[name]++
		}
	}
	return ""
}

// reached names what the engine did in the step that it has just taken.
func (r *rig) reached(s step, got outcome) (names []string) {
	a := s.action()
	if a != nil {
		names = slices.Concat(got.Flags, []string{got.Verdict, "next " + got.Next, "rung " + got.Rung, fmt.Sprint("phase ", got.Phase)})
	}
	reviewed := func(is func(ladder.Review) bool) bool { return a != nil && slices.ContainsFunc(r.open, is) }
	for name, did := range map[string]bool{
		"steps":                              true,
		"step " + kindOf(s):                  !got.Err,
		"would " + string(got.Would.Verdict): got.Would.Verdict != "" && !got.Would.Ask,
		"would " + string(got.Would.Verdict) + " ask": got.Would.Ask,
		"report failed":           s.Report != nil && s.Report.Failed && !got.Err,
		"report cancelled":        s.Report != nil && s.Report.Cancelled && !got.Err,
		"update with an Observer": r.host.Observer != nil && slices.Contains(got.Calls, "quote"),
		"source":                  slices.Contains(got.Fetched, "total"),
		"keyed source":            slices.Contains(got.Fetched, "stock.a"),
		"identifiers":             len(got.Identifiers) > 0,
		"review with evidence":    reviewed(func(v ladder.Review) bool { return len(v.Evidence) > 0 }),
		"review withholds":        reviewed(func(v ladder.Review) bool { return len(v.Withheld) > 0 }),
		"review of a change":      reviewed(func(v ladder.Review) bool { return len(v.Changed) > 0 }),
	} {
		if did {
			names = append(names, name)
		}
	}
	return names
}

// kindOf returns the key of a step in a case file.
func kindOf(s step) string { return strings.Split(text(s), `"`)[1] }

func TestEngineAgreesWithModel(t *testing.T) {
	reached := map[string]int{}
	forAll(t, stepsPerScenario, stepsPerScenario, func(s scenario) string { return compare(s, reached) })
	forAllOf(t, dice.heldScenario, 2*stepsPerScenario, stepsPerScenario, func(s scenario) string { return compare(s, reached) })
	mustReach(t, reached,
		"allowed", "blocked", "approval_required",
		"would blocked", "would approval_required", "would blocked ask", "would approval_required ask",
		"next run", "next refuse", "next wait", "next prompt",
		"rung rule", "rung classifier", "rung declaration", "rung fallback",
		"phase 1", "phase 2", "phase 3", "phase 4", "phase 5", "phase 6", "phase 7", "phase 8",
		"guessed_kind", "warning", "verified", "contradicted", "self_assessed", "admitted", "unverified",
		"review", "degraded", "exception", "override", "approved", "confirmed", "repeat",
		"step report", "step answer", "step withdraw", "step retract", "step override", "step revoke", "step swap", "step host", "step advance",
		"report failed", "report cancelled", "update with an Observer", "source", "keyed source", "identifiers",
		"review with evidence", "review withholds", "review of a change",
	)
}

func TestBudgetsAgreeWithModel(t *testing.T) {
	reached := map[string]int{}
	forAllOf(t, dice.spendingScenario, stepsPerScenario, 60, func(s scenario) string { return compare(s, reached) })
	mustReach(t, reached, "allowed", "blocked", "step swap", "step report")
}

func TestEvidenceAgreesWithModel(t *testing.T) {
	reached := map[string]int{}
	forAllOf(t, dice.evidenceScenario, 2*stepsPerScenario, 60, func(s scenario) string { return compare(s, reached) })
	mustReach(t, reached, "warning", "step swap", "step report", "report failed", "report cancelled")
}
