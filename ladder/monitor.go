package ladder

import (
	"github.com/rungs/rungs/internal/rules"
	"github.com/rungs/rungs/record"
)

// would is the strongest outcome of the monitored guards and rules.
func (p *pass) would() *record.Would {
	would := p.guards.Would
	if !p.judged || len(p.monitored.Findings) == 0 && p.zone.Mode != rules.Monitor {
		return would
	}
	byDefault := rules.DefaultAllow
	if p.zone.Mode == rules.Monitor {
		byDefault = p.plan.Default
	}
	ruling := p.monitored.Settle(len(p.effects), byDefault, &p.enforced)
	switch {
	case ruling.Stop == rules.Uncovered:
		return would.Or(record.Would{Verdict: Blocked})
	case ruling.Stop != rules.GoOn:
		return would.Or(record.Would{Verdict: Blocked, Rule: ruling.By[0].Rule.ID})
	case len(ruling.Held) > 0:
		would = would.Or(record.Would{Verdict: ApprovalRequired, Rule: ruling.Held[0].Rule.ID})
	case ruling.Uncovered >= 0:
		would = would.Or(record.Would{Verdict: ApprovalRequired})
	}
	for _, open := range ruling.Open {
		fallback := record.Would{Verdict: ApprovalRequired, Rule: open.Rule.ID, Ask: true}
		if open.Rule.Fallback == rules.FallbackBlock {
			fallback.Verdict = Blocked
		}
		would = would.Or(fallback)
	}
	return would
}

// shareWithMonitored gives monitored guards and rules what was observed, where
// their own updates give them an input of their own.
func (p *pass) shareWithMonitored() {
	if m := p.guards.Monitored; m != &p.in {
		m.Facts, m.Absent, m.Effects = p.in.Facts, p.in.Absent, p.in.Effects
	}
}
