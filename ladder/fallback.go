package ladder

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rungs/rungs/declare"
	"github.com/rungs/rungs/guards"
	"github.com/rungs/rungs/record"
	"github.com/rungs/rungs/severity"
)

// fallBack is the fourth rung. Each open rule ends in its own way, and the
// strongest wins.
func (p *pass) fallBack(turn declare.Turn) bool {
	var blocker *severity.Entry
	var why string
	p.step(record.RungDeclaration, "exhausted", "", "")
	for _, open := range turn.Open {
		end := p.zone.Facts.Fallback(open, p.in, turn)
		p.exchange.settled[p.opening(open)] = true
		p.step(record.RungFallback, string(end.End), open.Rule.ID, open.Doubt.Detail())
		if end.End == declare.Admitted {
			p.exchange.Memory = p.exchange.Memory.Admit(end.Admitted)
			p.flag(record.FlagAdmitted)
		}
		switch reason := reasonFor(open.Rule, end); {
		case end.Blocks && blocker == nil:
			blocker, why = open.Rule, reason
		case !end.Blocks && end.End != declare.Unverified:
			p.exchange.calls = append(p.exchange.calls, p.callOf(open, reason, end.Answered))
		}
	}
	if blocker != nil {
		return p.block(guards.PhaseBudget, blocker.ID, why)
	}
	if slices.ContainsFunc(p.rec.Rungs, func(s record.RungStep) bool { return s.Result == string(declare.Unverified) }) {
		p.flag(record.FlagUnverified)
	}
	return true
}

func reasonFor(rule *severity.Entry, end declare.Ending) string {
	switch end.End {
	case declare.Untriable:
		return unjudged(rule, end.Doubt)
	case declare.Fired:
		return sentences(rule.Statement, "What was observed shows that this rule applies.")
	case declare.Admitted:
		return sentences(rule.Statement, fmt.Sprintf("What was declared for %s makes this rule apply.", strings.Join(end.Admitted, ", ")))
	}
	return sentences(rule.Statement, unproved)
}

const unproved = "Nothing shows that the action keeps to this rule."

// callOf is the hold of an open require_approval rule, or the Ask of another.
func (p *pass) callOf(open *severity.Finding, reason string, answered bool) call {
	c := holdBy(open.Rule, reason)
	if open.Rule.Level != severity.RequireApproval {
		c.Hold, c.ask = false, p.askOf(open)
		c.ask.Answered = answered
	}
	return c
}

// holdUnasked deals with a question that only the updated action raises, when
// it is too late to ask: like a rule that cannot read, it holds or blocks.
func (p *pass) holdUnasked() bool {
	for _, open := range p.unsettled() {
		if open.Rule.Fallback == severity.FallbackBlock {
			return p.block(guards.PhaseUpdate, open.Rule.ID, sentences(open.Rule.Statement, unproved))
		}
		p.ruling.Held = append(p.ruling.Held, open)
	}
	return true
}
