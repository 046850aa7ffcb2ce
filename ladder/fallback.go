package ladder

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rungs/rungs/internal/facts"
	"github.com/rungs/rungs/internal/pipeline"
	"github.com/rungs/rungs/internal/rules"
	"github.com/rungs/rungs/record"
)

// fallBack is the fourth rung. Each open rule ends in its own way, and the
// strongest wins.
func (p *pass) fallBack(turn facts.Turn) bool {
	var blocker *rules.Entry
	var why string
	p.step(record.RungDeclaration, "exhausted", "", "")
	for _, open := range turn.Open {
		end := p.zone.Facts.Fallback(open, p.in, turn)
		p.exchange.settled[p.opening(open)] = true
		p.step(record.RungFallback, string(end.End), open.Rule.ID, open.Doubt.Detail())
		if end.End == facts.Admitted {
			p.exchange.Memory = p.exchange.Memory.Admit(end.Admitted)
			p.flag(record.FlagAdmitted)
		}
		switch reason := reasonFor(open.Rule, end); {
		case end.Blocks && blocker == nil:
			blocker, why = open.Rule, reason
		case !end.Blocks && end.End != facts.Unverified:
			p.exchange.calls = append(p.exchange.calls, p.callOf(open, reason, end.Answered))
		}
	}
	if blocker != nil {
		return p.block(pipeline.PhaseBudget, blocker.ID, why)
	}
	if slices.ContainsFunc(p.rec.Rungs, func(s record.RungStep) bool { return s.Result == string(facts.Unverified) }) {
		p.flag(record.FlagUnverified)
	}
	return true
}

func reasonFor(rule *rules.Entry, end facts.Ending) string {
	switch end.End {
	case facts.Untriable:
		return unjudged(rule, end.Doubt)
	case facts.Fired:
		return sentences(rule.Statement, "What was observed shows that this rule applies.")
	case facts.Admitted:
		return sentences(rule.Statement, fmt.Sprintf("What was declared for %s makes this rule apply.", strings.Join(end.Admitted, ", ")))
	}
	return sentences(rule.Statement, unproved)
}

const unproved = "Nothing shows that the action keeps to this rule."

// callOf is the hold of an open require_approval rule, or the Ask of another.
func (p *pass) callOf(open *rules.Finding, reason string, answered bool) call {
	c := holdBy(open.Rule, reason)
	if open.Rule.Level != rules.RequireApproval {
		c.Hold, c.ask = false, p.askOf(open)
		c.ask.Answered = answered
	}
	return c
}

// holdUnasked deals with a question that only the updated action raises, when
// it is too late to ask: like a rule that cannot read, it holds or blocks.
func (p *pass) holdUnasked() bool {
	for _, open := range p.unsettled() {
		if open.Rule.Fallback == rules.FallbackBlock {
			return p.block(pipeline.PhaseUpdate, open.Rule.ID, sentences(open.Rule.Statement, unproved))
		}
		p.ruling.Held = append(p.ruling.Held, open)
	}
	return true
}
