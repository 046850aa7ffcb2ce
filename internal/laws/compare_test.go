package laws

import (
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"pgregory.net/rapid"
)

var steps = flag.Int("steps", 4000, "how many steps to compare with the model; the other properties grow with it")

const stepsPerScenario = 80

func TestMain(m *testing.M) {
	// Defaults, which the command line overrides. Scenarios shrink themselves.
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.shrinktime": "0s", "rapid.nofailfile": "true"} {
		if err := flag.Set(name, value); err != nil {
			panic(err)
		}
	}
	os.Exit(m.Run())
}

// forAll checks a property of generated scenarios, which returns what is wrong
// or nothing. It takes one scenario for every so many of -steps.
func forAll(t *testing.T, every, length int, property func(scenario) string) {
	t.Helper()
	forAllOf(t, dice.scenario, every, length, property)
}

func forAllOf(t *testing.T, draw func(dice, int) scenario, every, length int, property func(scenario) string) {
	t.Helper()
	if testing.Short() {
		t.Skip("with -short, rapid makes too few runs to reach everything")
	}
	if err := flag.Set("rapid.checks", fmt.Sprint(max(1, *steps/every))); err != nil {
		t.Fatal(err)
	}
	var failed *scenario
	rapid.Check(t, func(t *rapid.T) {
		if failed != nil {
			return
		}
		s := rapid.Custom(func(t *rapid.T) scenario { return draw(dice{t}, length) }).Draw(t, "")
		if _, err := load(s.Policy); err != nil {
			t.Fatalf("a generated policy does not load: %v", err)
		}
		if property(s) != "" {
			failed = &s
		}
	})
	if failed != nil {
		s := shrink(*failed, func(s scenario) bool {
			_, err := load(s.Policy)
			return err == nil && property(s) != ""
		})
		t.Fatalf("%s\n%s", property(s), s)
	}
}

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
	t.Log(reached)
	for _, name := range []string{
		"allowed", "blocked", "approval_required",
		"would blocked", "would approval_required", "would blocked ask", "would approval_required ask",
		"next run", "next refuse", "next wait", "next prompt",
		"rung rule", "rung classifier", "rung declaration", "rung fallback",
		"phase 1", "phase 2", "phase 3", "phase 4", "phase 5", "phase 6", "phase 7", "phase 8",
		"guessed_kind", "warning", "verified", "contradicted", "self_assessed", "admitted", "unverified",
		"review", "degraded", "exception", "override", "approved", "confirmed", "repeat",
		"step report", "step answer", "step override", "step revoke", "step swap", "step host", "step advance",
	} {
		if reached[name] == 0 {
			t.Errorf("no step reached %q, so the comparison says nothing of it", name)
		}
	}
}

func TestBudgetsAgreeWithModel(t *testing.T) {
	reached := map[string]int{}
	forAllOf(t, dice.spendingScenario, stepsPerScenario, 60, func(s scenario) string { return compare(s, reached) })
	if reached["blocked"] == 0 || reached["step swap"] == 0 || reached["step report"] == 0 {
		t.Errorf("the steps reached only %v", reached)
	}
}
