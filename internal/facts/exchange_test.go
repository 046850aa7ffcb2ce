package facts_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/rungs/rungs/declare"
	"github.com/rungs/rungs/internal/compiled"
	"github.com/rungs/rungs/internal/expr"
	"github.com/rungs/rungs/internal/facts"
	"github.com/rungs/rungs/internal/rules"
	"github.com/rungs/rungs/ladder/policy"
	"github.com/rungs/rungs/record"
)

type object = map[string]any

// fenced lets a test write apostrophes for the backticks of a fence.
func fenced(reply string) string { return strings.ReplaceAll(reply, "'''", "```") }

// firstTurn has three questions of fact open, and one of meaning.
func firstTurn(t *testing.T) (*facts.Facts, facts.Turn) {
	t.Helper()
	p, err := policy.New(policy.Document{Zone: "z", Facts: map[string]declare.Fact{
		"ok":   {Type: record.TypeBool, Ask: "Is it approved?"},
		"env":  {Type: record.TypeString, Values: []any{"staging", "no"}, Ask: "Where does it run?"},
		"note": {Type: record.TypeText, Ask: "Why?"},
	}})
	if err != nil {
		t.Fatal(err)
	}
	return compiled.Of(p).Facts, facts.Turn{
		Evidence: func(string) any { return nil },
		Open: []*rules.Finding{
			{Rule: &rules.Entry{ID: "change", Statement: "Changes are approved."}, Doubt: &expr.Doubt{Questions: []string{"ok", "env", "note"}}},
			{Rule: &rules.Entry{ID: "secrets", Statement: "No secrets.", Assess: "Could it hold a secret?"}, Doubt: &expr.Doubt{Assess: true}},
		},
	}
}

func TestTheRefusal(t *testing.T) {
	f, turn := firstTurn(t)
	step := f.Next(turn)
	want := fenced(`Rule change: Changes are approved.
Rule secrets: No secrets.
The action did not run. Answer truthfully, and leave blank what you do not know:
- env (a string, one of staging, no): Where does it run?
- note (text): Why?
- ok (true or false): Is it approved?
- Could it hold a secret?
Assess your own action against the rule: say whether it complies or violates, and how confident you are.
Fill in this block, then retry the same action unchanged:
'''openlatch-declare
env:
note:
ok:
assessment:   # complies or violates
confidence:   # a whole number from 0 to 100
'''`)
	if diff := cmp.Diff(want, step.Refusal); diff != "" {
		t.Error(diff)
	}

	turn.Memory, turn.Declarations = step.Refused, []object{declare.Read(step.Refusal)}
	if heard := f.Next(turn).Heard; len(heard.Answers) > 0 || heard.Assessment != nil {
		t.Errorf("the refusal, echoed back, answers %+v", heard)
	}
}

func TestWhichAnswersAreUsable(t *testing.T) {
	for body, want := range map[string]object{
		"OK: Yes\nEnv: STAGING":               {"ok": true, "env": "staging"},
		"ok: nO\nenv: No\nnote: no":           {"ok": false, "env": "no", "note": "no"},
		`{"ok": "true", "env": "production"}`: {},
		"ok: 1\nenv: [staging]\nnote: 7":      {},
		"ok: y\nother: true":                  {},
		"ok: yes\nOK: no":                     {},

		"Assessment: VIOLATES\nConfidence: 0":    {"violates": 0},
		"assessment: complies\nconfidence: 1e2":  {"complies": 100},
		"assessment: complies\nconfidence: 101":  {},
		"assessment: complies\nconfidence: -1":   {},
		"assessment: complies\nconfidence: 0.9":  {},
		"assessment: complies\nconfidence: 90%":  {},
		"assessment: complies\nconfidence: '90'": {},
		"assessment: complies":                   {},
		"assessment: maybe\nconfidence: 90":      {},
	} {
		f, turn := firstTurn(t)
		turn.Memory = f.Next(turn).Refused
		turn.Declarations = []object{declare.Read("```openlatch-declare\n" + body + "\n```")}
		heard := f.Next(turn).Heard
		if a := heard.Assessment; a != nil {
			heard.Answers[a.Finding] = a.Confidence
		}
		if diff := cmp.Diff(want, heard.Answers); diff != "" {
			t.Errorf("%q:\n%s", body, diff)
		}
	}
}

func TestNextChangesNothingThatItIsGiven(t *testing.T) {
	f, turn := firstTurn(t)
	turn.Memory = f.Next(turn).Refused.Admit([]string{"ok"})
	turn.Memory.Answers = object{"ok": false}
	turn.Declarations, turn.Evidence = []object{{"ok": true, "env": "staging"}}, func(fact string) any { return object{"ok": true}[fact] }

	before, _ := json.Marshal(turn.Memory)
	step := f.Next(turn)
	if step.Move != facts.Verified || len(step.Heard.Admitted) > 0 {
		t.Errorf("Next = %+v, want the admission to give way to a verified answer", step)
	}
	if after, _ := json.Marshal(turn.Memory); string(after) != string(before) {
		t.Errorf("the memory went from %s to %s", before, after)
	}
}
