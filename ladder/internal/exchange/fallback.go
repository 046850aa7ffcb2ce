package exchange

import (
	"fmt"
	"strings"

	"github.com/rungs/rungs/internal/facts"
	"github.com/rungs/rungs/internal/rules"
	"github.com/rungs/rungs/ladder/internal/consent"
	"github.com/rungs/rungs/ladder/internal/outcome"
	"github.com/rungs/rungs/record"
)

// fallBack is the fourth rung. Each open rule ends in its own way, and the
// strongest wins.
func (r *Request) fallBack(x *Result, turn facts.Turn) {
	unverified := false
	r.Trail.Step(record.RungDeclaration, "exhausted", "", "")
	for _, open := range turn.Open {
		end := r.Source.Facts.Fallback(open, *r.Input, turn)
		x.settled[r.id(open)] = true
		r.Trail.Step(record.RungFallback, string(end.End), open.Rule.ID, open.Doubt.Detail())
		if end.End == facts.Admitted {
			x.Memory = x.Memory.Admit(end.Admitted)
			r.Trail.Flag(record.FlagAdmitted)
		}
		switch {
		case end.End == facts.Unverified:
			unverified = true
		case !end.Blocks:
			x.Calls = append(x.Calls, r.call(open, reasonFor(open.Rule, end), end.Answered))
		case x.Refusal == nil:
			x.Refusal = &outcome.Refusal{Rule: open.Rule.ID, Reason: reasonFor(open.Rule, end)}
		}
	}
	if unverified && x.Refusal == nil {
		r.Trail.Flag(record.FlagUnverified)
	}
}

func reasonFor(rule *rules.Entry, end facts.Ending) string {
	switch end.End {
	case facts.Untriable:
		return outcome.Unchecked(rule.ID, end.Doubt)
	case facts.Fired:
		return outcome.Sentences(rule.Statement, "What was observed shows that this rule applies.")
	case facts.Admitted:
		return outcome.Sentences(rule.Statement, fmt.Sprintf("What was declared for %s makes this rule apply.", strings.Join(end.Admitted, ", ")))
	}
	return outcome.Sentences(rule.Statement, outcome.Unproved)
}

// Hold returns the call by which a rule holds an action.
func Hold(rule *rules.Entry, reason string) consent.Call {
	ground := consent.Ground{Rule: rule.ID, Version: rule.Meaning, Format1: rule.Version, Reason: reason, Role: rule.Role, Hold: true}
	return Delivered(ground, rule.Ask)
}

// Delivered returns the call for a ground, by a policy's way of asking.
func Delivered(ground consent.Ground, ask rules.Ask) consent.Call {
	return consent.Call{Ground: ground, ToAgent: ask.Delivery != rules.ToPlatform, ToPlatform: ask.Delivery != rules.ToAgent}
}

// call is the hold of an open require_approval rule, or the Ask of another.
func (r *Request) call(open *rules.Finding, reason string, answered bool) consent.Call {
	c := Hold(open.Rule, reason)
	if open.Rule.Level != rules.RequireApproval {
		c.Hold, c.Ask = false, r.askOf(open)
		c.Ask.Answered = answered
	}
	return c
}

// Late deals with the questions that are open on the updated action, when it is
// too late to ask. x is nil if none was asked. A rule that the evidence or the
// agent's word now shows to apply has its own severity. Like a rule that cannot
// read, one that was never settled holds the action or blocks it.
func Late(r *Request, x *Result, open []*rules.Finding) (holds []consent.Call, refusal *outcome.Refusal) {
	if x == nil {
		x = new(Result)
	}
	for _, f := range open {
		end := facts.Ending{Blocks: f.Rule.Fallback == rules.FallbackBlock}
		turn := facts.Turn{Memory: x.Memory, Evidence: r.Source.Evidence}
		switch {
		case !r.Source.Facts.Excusable(f, *r.Input, turn):
			end = r.Source.Facts.Fallback(f, *r.Input, turn)
		case x.settled[r.id(f)]:
			continue
		}
		if end.Blocks {
			return nil, &outcome.Refusal{Rule: f.Rule.ID, Reason: reasonFor(f.Rule, end)}
		}
		holds = append(holds, Hold(f.Rule, reasonFor(f.Rule, end)))
	}
	return holds, nil
}

// Would says what would have come of a monitored rule's open questions, by the
// evidence and the standing answers.
func Would(r *Request, open *rules.Finding) record.Would {
	would := record.Would{Verdict: record.Blocked, Rule: open.Rule.ID}
	answer, stands := r.Ledger.Standing(r.askOf(open))
	fired, doubt := r.Source.Facts.Try(open, *r.Input, r.Source.Evidence, nil)
	blocks := open.Rule.Fallback == rules.FallbackBlock
	switch {
	case stands && !answer.Approved, fired && (blocks || open.Rule.Level.Blocks()):
	case fired:
		would.Verdict = record.ApprovalRequired
	case doubt == nil:
		would.Verdict = record.Allowed
	case !r.Source.Facts.Excusable(open, *r.Input, facts.Turn{Evidence: r.Source.Evidence}):
	case stands:
		would.Verdict = record.Allowed
	case blocks:
		would.Ask = true
	default:
		would.Verdict, would.Ask = record.ApprovalRequired, true
	}
	return would
}
