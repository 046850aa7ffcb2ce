// Package exchange takes a decision's open questions up the third and fourth
// rungs of the ladder, and remembers what was said between attempts.
package exchange

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/rungs/rungs/declare"
	"github.com/rungs/rungs/internal/expr"
	"github.com/rungs/rungs/internal/facts"
	"github.com/rungs/rungs/internal/rules"
	"github.com/rungs/rungs/ladder/internal/consent"
	"github.com/rungs/rungs/ladder/internal/outcome"
	"github.com/rungs/rungs/ladder/internal/state"
	"github.com/rungs/rungs/record"
)

// life is how long an exchange is remembered, from its first refusal.
const life = 24 * time.Hour

// Key returns the key of the exchange about an action, as it was sent, in a session.
func Key(session, digest string) string { return state.Key("exchange", nil, session, digest) }

// A Request is an attempt that has open questions.
type Request struct {
	Ledger *consent.Ledger
	Trail  *outcome.Trail
	Key    string
	Source *facts.Source
	Input  *expr.Input
	// CallDigest is of the action as it was sent.
	CallDigest string
	// Rejudge evaluates the rules again, and returns the findings that are still open.
	Rejudge func() ([]*rules.Finding, *outcome.Refusal)
}

// A Result is what came of the questions. Its exported fields with a JSON name
// are stored between attempts.
type Result struct {
	Memory facts.Memory `json:"memory"`
	Until  time.Time    `json:"until"`

	Refusal *outcome.Refusal `json:"-"`
	// Calls is the holds and Asks that the questions ended in.
	Calls []consent.Call `json:"-"`
	// Early is the Asks that will follow a first refusal whatever the agent
	// answers, if a review is to open for them at once.
	Early []consent.Call `json:"-"`

	// counted is Memory with this refusal in it.
	counted *facts.Memory
	settled map[findingID]bool
}

// A findingID names an open finding across evaluations. It has the whole effect,
// since commands differ in more than their kind and resource.
type findingID struct {
	rule   *rules.Entry
	effect string
}

func (r *Request) id(f *rules.Finding) findingID {
	if f.Effect == rules.EveryEffect {
		return findingID{rule: f.Rule}
	}
	return findingID{f.Rule, fmt.Sprintf("%#v", r.Input.Effects[f.Effect].Effect)}
}

// Climb takes turns until the open findings are settled, or the action is refused.
func Climb(r *Request, open []*rules.Finding) *Result {
	txn, declared := r.Ledger.Txn, r.Source.Facts
	x, begun := state.Get[Result](txn, r.Key)
	x.settled = map[findingID]bool{}
	turn := facts.Turn{Open: open, Memory: x.Memory, Evidence: r.Source.Evidence}
	if begun {
		turn.Declarations = []map[string]any{declare.Read(r.Input.Action.Reply), r.Input.Action.Declaration}
	} else {
		x.Until = txn.Now().Add(life)
	}
	for len(turn.Open) > 0 && x.Refusal == nil {
		step := declared.Next(turn)
		x.Memory, turn.Memory, turn.Declarations = step.Heard, step.Heard, nil
		if step.Move == facts.SelfAssessed || step.Move == facts.Contradicted {
			x.Refusal = r.refuseOnAnswer(step, turn.Open)
			break
		}
		x.Refusal = r.denial(turn.Open)
		switch {
		case x.Refusal != nil:
		case step.Move == facts.Verified:
			r.Source.Verify(step.Facts)
			r.Trail.Flag(record.FlagVerified)
			r.Trail.Step(record.RungDeclaration, "verified", step.Rule.ID, strings.Join(step.Facts, ", "))
			turn.Open, x.Refusal = r.Rejudge()
		case r.excuse(&x, &turn):
		case step.Move == facts.Refuse:
			r.ask(&x, turn, step)
		default:
			r.fallBack(&x, turn)
			return &x
		}
	}
	return &x
}

func (r *Request) refuseOnAnswer(step facts.Step, open []*rules.Finding) *outcome.Refusal {
	names := strings.Join(step.Facts, ", ")
	flag, why := record.FlagSelfAssessed, "The agent's own assessment is that the action violates this rule."
	if step.Move == facts.Contradicted {
		flag, why = record.FlagContradicted, fmt.Sprintf("What was declared for %s differs from what was observed.", names)
		for _, f := range open {
			if slices.ContainsFunc(f.Doubt.Questions, func(fact string) bool { return slices.Contains(step.Facts, fact) }) {
				r.Ledger.BreakStreak(f.Rule.Policy)
			}
		}
	}
	r.Trail.Flag(flag)
	r.Trail.Step(record.RungDeclaration, string(flag), step.Rule.ID, names)
	return &outcome.Refusal{Rule: step.Rule.ID, Reason: outcome.Sentences(step.Rule.Statement, why)}
}

// ask refuses with questions.
func (r *Request) ask(x *Result, turn facts.Turn, step facts.Step) {
	ids := make([]string, len(step.Questions))
	for i, q := range step.Questions {
		ids[i] = q.ID
	}
	r.Trail.Step(record.RungDeclaration, "asked", step.Rule.ID, strings.Join(ids, ", "))
	x.Refusal, x.counted = &outcome.Refusal{Rule: step.Rule.ID, Reason: step.Refusal, Questions: step.Questions}, &step.Refused

	// Where no answer could be verified, a person will be asked anyway.
	verifiable := func(f *rules.Finding) bool { return len(f.Doubt.Questions) > 0 || f.Rule.Fallback != rules.FallbackAsk }
	delivered := func(f *rules.Finding) bool { return f.Rule.Ask.Delivery != rules.ToAgent }
	if turn.Memory.Refusals == 0 && !slices.ContainsFunc(turn.Open, verifiable) && slices.ContainsFunc(turn.Open, delivered) {
		for _, f := range turn.Open {
			x.Early = append(x.Early, r.call(f, outcome.Sentences(f.Rule.Statement, f.Rule.Assess), false))
		}
	}
}

// Keep stores what was heard. If count is set, a refusal with questions uses up
// one of the action's allowance.
func (x *Result) Keep(t *state.Txn, key string, count bool) {
	kept := Result{Memory: x.Memory, Until: x.Until}
	if count && x.counted != nil {
		kept.Memory = *x.counted
	}
	if kept.Memory.Refusals > 0 {
		state.Put(t, key, kept, kept.Until)
	}
}

// Forget ends the exchange about an action that is let through, if there is one.
func Forget(t *state.Txn, key string) {
	state.Get[Result](t, key)
	t.Delete(key)
}
