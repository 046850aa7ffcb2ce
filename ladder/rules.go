package ladder

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/rungs/rungs/guards"
	"github.com/rungs/rungs/internal/typed"
	"github.com/rungs/rungs/record"
	"github.com/rungs/rungs/severity"
)

// judge evaluates the rules, and blocks if they do. It runs again whenever
// they have more to go on: a verified fact, or an updated argument.
func (p *pass) judge(phase guards.Phase) bool {
	if p.evaluate(); p.guessKind() {
		p.evaluate()
	}
	p.judged, p.rec.Overrides = true, nil
	p.lift(&p.enforced, true)
	p.lift(&p.monitored, false)

	byDefault := p.plan.Default
	if p.zone.Mode == severity.Monitor {
		byDefault = severity.DefaultAllow
	}
	p.ruling = p.enforced.Settle(len(p.effects), byDefault, nil)
	switch p.ruling.Stop {
	case severity.GoOn:
		return true
	case severity.Uncovered:
		return p.block(phase, "", "No rule allows "+p.describe(p.ruling.Uncovered)+".")
	case severity.Fired:
		return p.block(phase, p.ruling.By[0].Rule.ID, p.ruling.By[0].Rule.Statement)
	case severity.Lacking:
		return p.blockForLack(phase)
	}
	first := p.ruling.By[0]
	return p.block(phase, first.Rule.ID, unjudged(first.Rule, first.Doubt))
}

func (p *pass) evaluate() {
	p.zone.Enforced.Evaluate(&p.in, p.guards.Pending, &p.enforced)
	p.zone.Monitored.Evaluate(p.guards.Monitored, p.guards.MonitoredPending, &p.monitored)
}

func (p *pass) blockForLack(phase guards.Phase) bool {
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
	return p.block(phase, first.ID, unjudged(first, &severity.Doubt{Missing: lacked}))
}

func unjudged(rule *severity.Entry, doubt *severity.Doubt) string {
	return fmt.Sprintf("%s The rule %s cannot be judged: %s.", strings.TrimSpace(rule.Statement), rule.ID, doubt)
}

// describe names the action and one of its effects, in words that may go on record.
func (p *pass) describe(effect int) string {
	name := typed.Word(p.action.Name)
	if p.effects[effect].Unobserved {
		return name
	}
	t := p.touch(effect)
	switch what := cmp.Or(t.Resource, t.Program); {
	case t.Kind == "":
		return name
	case what == "":
		return fmt.Sprintf("%s (%s)", name, typed.Word(t.Kind))
	default:
		return fmt.Sprintf("%s (%s %s)", name, typed.Word(t.Kind), typed.Word(what))
	}
}

// would is the strongest outcome of the monitored guards and rules.
func (p *pass) would() *record.Would {
	would := p.guards.Would
	if !p.judged || len(p.monitored.Findings) == 0 && p.zone.Mode != severity.Monitor {
		return would
	}
	byDefault := severity.DefaultAllow
	if p.zone.Mode == severity.Monitor {
		byDefault = p.plan.Default
	}
	ruling := p.monitored.Settle(len(p.effects), byDefault, &p.enforced)
	switch {
	case ruling.Stop == severity.Uncovered:
		return would.Or(record.Would{Verdict: Blocked})
	case ruling.Stop != severity.GoOn:
		return would.Or(record.Would{Verdict: Blocked, Rule: ruling.By[0].Rule.ID})
	case len(ruling.Held) > 0:
		would = would.Or(record.Would{Verdict: ApprovalRequired, Rule: ruling.Held[0].Rule.ID})
	case ruling.Uncovered >= 0:
		would = would.Or(record.Would{Verdict: ApprovalRequired})
	}
	for _, open := range ruling.Open {
		fallback := record.Would{Verdict: ApprovalRequired, Rule: open.Rule.ID, Ask: true}
		if open.Rule.Fallback == severity.FallbackBlock {
			fallback.Verdict = Blocked
		}
		would = would.Or(fallback)
	}
	return would
}
