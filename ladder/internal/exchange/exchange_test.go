package exchange

import (
	"testing"

	"github.com/rungs/rungs/internal/compiled"
	"github.com/rungs/rungs/internal/expr"
	"github.com/rungs/rungs/internal/facts"
	"github.com/rungs/rungs/internal/rules"
	"github.com/rungs/rungs/ladder/internal/consent"
	"github.com/rungs/rungs/ladder/internal/outcome"
	"github.com/rungs/rungs/ladder/internal/state"
	"github.com/rungs/rungs/ladder/internal/state/statetest"
	"github.com/rungs/rungs/ladder/policy"
	"github.com/rungs/rungs/record"
)

const document = `
zone: z
ask: {behavior: hold}
facts: {safe: {type: bool, ask: "Is it safe?", evidence: [{value: args.seen}]}}
policies: [{id: p, rules: [{id: r, statement: Stay safe., severity: hard_block, when: "!facts.safe"}]}]
`

// request evaluates the rule on an action, and returns its open findings. The
// evidence and the agent's answer may be nil.
func request(t *testing.T, txn *state.Txn, evidence, answer any) (*Request, []*rules.Finding) {
	t.Helper()
	p, err := policy.Parse([]byte(document))
	if err != nil {
		t.Fatal(err)
	}
	parts := compiled.Of(p)
	action := &record.Action{Name: "act", Declaration: map[string]any{"safe": answer}}
	in := &expr.Input{Action: action, Args: map[string]any{"seen": evidence}, Effect: new(expr.Effect), Effects: make([]expr.Effect, 1)}
	source := &facts.Source{Facts: parts.Facts, Input: *in}
	in.Absent = source
	judge := func() ([]*rules.Finding, *outcome.Refusal) {
		var e rules.Evaluation
		parts.Enforced.Evaluate(in, nil, &e)
		return e.Settle(1, rules.DefaultAllow, nil).Open, nil
	}
	open, _ := judge()
	return &Request{Ledger: &consent.Ledger{Txn: txn}, Trail: new(outcome.Trail), Key: "k", Source: source, Input: in, Rejudge: judge}, open
}

func TestClimb(t *testing.T) {
	type turn struct {
		evidence, answer any
		want             string // the last step's result
	}
	for name, turns := range map[string][]turn{
		"an answer is not read before it is asked for": {{true, true, "asked"}, {true, true, "verified"}},
		"evidence that comes later verifies it":        {{nil, nil, "asked"}, {nil, true, "asked"}, {true, nil, "verified"}},
		"evidence contradicts it":                      {{false, nil, "asked"}, {false, true, "contradicted"}},
		"silence ends in an Ask":                       {{nil, nil, "asked"}, {nil, nil, "asked"}, {nil, nil, "ask"}},
		"silence does not get past the evidence":       {{false, nil, "asked"}, {false, nil, "asked"}, {false, nil, "fired"}},
	} {
		w := statetest.New(t)
		for i, turn := range turns {
			w.Do(func(txn *state.Txn) {
				r, open := request(t, txn, turn.evidence, turn.answer)
				x := Climb(r, open)
				x.Keep(txn, r.Key, true)
				got, refuses := r.Trail.Steps[len(r.Trail.Steps)-1].Result, turn.want != "verified" && turn.want != "ask"
				if got != turn.want || (x.Refusal != nil) != refuses || (len(x.Calls) == 1) != (got == "ask") {
					t.Errorf("%s, turn %d: %s, with %+v; want %s", name, i+1, got, x, turn.want)
				}
			})
		}
	}
}

func TestQuestionsThatAreNeverAsked(t *testing.T) {
	for evidence, want := range map[any]record.Would{
		true:  {Verdict: record.Allowed, Rule: "r"},
		false: {Verdict: record.Blocked, Rule: "r"},
		nil:   {Verdict: record.ApprovalRequired, Rule: "r", Ask: true},
	} {
		statetest.New(t).Do(func(txn *state.Txn) {
			r, open := request(t, txn, evidence, nil)
			if got := Would(r, open[0]); got != want {
				t.Errorf("monitored, with the evidence %v: %+v, want %+v", evidence, got, want)
			}
			if holds, refusal := Late(r, nil, open); (refusal != nil) != (evidence == false) || refusal == nil && len(holds) != 1 {
				t.Errorf("late, with the evidence %v: %+v, %+v", evidence, holds, refusal)
			}
		})
	}
}
