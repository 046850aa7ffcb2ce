package ladder

import (
	"fmt"

	"github.com/rungs/rungs/internal/expr"
	"github.com/rungs/rungs/internal/pipeline"
	"github.com/rungs/rungs/internal/rules"
)

// judge evaluates the rules, and blocks if they do. It runs again whenever
// they have more to go on: a verified fact, or an updated argument.
func (p *pass) judge(phase pipeline.Phase) bool {
	if p.evaluate(); p.guessKind() {
		p.evaluate()
	}
	p.judged, p.rec.Overrides = true, nil
	p.lift(&p.enforced, true)
	p.lift(&p.monitored, false)

	byDefault := p.plan.Default
	if p.zone.Mode == rules.Monitor {
		byDefault = rules.DefaultAllow
	}
	p.ruling = p.enforced.Settle(len(p.effects), byDefault, nil)
	switch p.ruling.Stop {
	case rules.GoOn:
		return true
	case rules.Uncovered:
		return p.block(phase, "", "No rule allows "+p.describe(p.ruling.Uncovered)+".")
	case rules.Fired:
		return p.block(phase, p.ruling.By[0].Rule.ID, p.ruling.By[0].Rule.Statement)
	case rules.Lacking:
		return p.blockForLack(phase)
	}
	first := p.ruling.By[0]
	return p.block(phase, first.Rule.ID, unjudged(first.Rule, first.Doubt))
}

func (p *pass) evaluate() {
	p.zone.Enforced.Evaluate(&p.in, p.guards.Pending, &p.enforced)
	p.zone.Monitored.Evaluate(p.guards.Monitored, p.guards.MonitoredPending, &p.monitored)
}

func (p *pass) blockForLack(phase pipeline.Phase) bool {
	for _, f := range p.ruling.By {
		p.need(f.Doubt.Missing, f.Rule.ID)
	}
	lacked := make([]string, len(p.rec.RequiredContext))
	for i, need := range p.rec.RequiredContext {
		if lacked[i] = need.Path; need.Type != "" {
			lacked[i] += fmt.Sprintf(" (%s)", p.shapeAt(need.Path))
		}
	}
	first := p.ruling.By[0].Rule
	return p.block(phase, first.ID, unjudged(first, &expr.Doubt{Missing: lacked}))
}
