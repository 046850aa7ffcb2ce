package ladder

import (
	"fmt"

	"github.com/rungs/rungs/internal/expr"
	"github.com/rungs/rungs/internal/pipeline"
	"github.com/rungs/rungs/internal/rules"
	"github.com/rungs/rungs/ladder/internal/review"
)

// A call is one reason to ask a person: a hold, or a fallback Ask.
type call struct {
	review.Ground
	rules.Ask
	// ask is set for a fallback Ask.
	ask review.Ask
	// unreadable is set for a rule that holds because it cannot read an effect.
	unreadable *expr.Doubt
}

func holdBy(rule *rules.Entry, reason string) call {
	return call{Ground: review.Ground{Rule: rule.ID, Version: rule.Version, Reason: reason, Role: rule.Role, Hold: true}, Ask: rule.Ask}
}

// calls returns the holds in the order in which they were gathered, and then
// the fallback Asks.
func (p *pass) calls() (holds, asks []call) {
	guardsIn := func(from, to pipeline.Phase) {
		for _, o := range p.guards.Holds {
			if from <= o.Phase && o.Phase <= to {
				ground := review.Ground{Rule: o.Name, Version: o.Version, Reason: p.withHostReason(o), Role: o.Role, Hold: true}
				holds = append(holds, call{Ground: ground, Ask: p.zone.Ask})
			}
		}
	}
	guardsIn(pipeline.PhasePermission, pipeline.PhaseArguments)
	for _, f := range p.ruling.Held {
		switch f.Doubt.Cause() {
		case expr.Decided:
			holds = append(holds, holdBy(f.Rule, f.Rule.Statement))
		case expr.Question:
			holds = append(holds, holdBy(f.Rule, sentences(f.Rule.Statement, unproved)))
		default:
			c := holdBy(f.Rule, unjudged(f.Rule, f.Doubt))
			c.unreadable = f.Doubt
			holds = append(holds, c)
		}
	}
	if p.ruling.Uncovered >= 0 {
		reason := fmt.Sprintf("No rule allows %s, so a person must.", p.describe(p.ruling.Uncovered))
		holds = append(holds, call{Ground: review.Ground{Reason: reason, Hold: true}, Ask: p.zone.Ask})
	}
	guardsIn(pipeline.PhaseBudget, pipeline.PhaseBudget)
	if p.exchange != nil {
		for _, c := range p.exchange.calls {
			if c.Hold {
				holds = append(holds, c)
			} else {
				asks = append(asks, c)
			}
		}
	}
	guardsIn(pipeline.PhaseCheck, pipeline.PhaseApproval)
	return holds, asks
}

// groundsOf lists each rule or guard once, however many effects it is about.
func groundsOf(calls []call) (grounds []review.Ground) {
	listed := map[review.Ground]bool{}
	for _, c := range calls {
		if g := review.Unworded(c.Ground); !listed[g] {
			grounds, listed[g] = append(grounds, c.Ground), true
		}
	}
	return grounds
}

func (p *pass) fileOf(calls []call, subject review.Subject) review.File {
	action, _ := p.withoutSecrets()
	action.Reply = ""
	f := review.File{Review: Review{Decision: p.rec.ID, Action: action, Grounds: groundsOf(calls)}, Subject: subject}
	for _, c := range calls {
		if !c.Hold {
			f.Asks = append(f.Asks, c.ask)
		}
	}
	return f
}

// reviewEarly opens a review at the first refusal, where no answer could be
// verified and so a person will be asked anyway.
func (p *pass) reviewEarly(open []*rules.Finding) {
	calls, _ := p.calls()
	delivered := false
	for _, f := range open {
		if len(f.Doubt.Questions) > 0 || f.Rule.Fallback != rules.FallbackAsk {
			return
		}
		delivered = delivered || f.Rule.Ask.Delivery != rules.ToAgent
		calls = append(calls, p.callOf(f, sentences(f.Rule.Statement, f.Rule.Assess), false))
	}
	if delivered {
		f := p.fileOf(calls, p.subject())
		f.Early = true
		p.rec.Review = review.Open(&p.txn, f)
	}
}
