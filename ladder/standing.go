package ladder

import (
	"maps"
	"slices"

	"github.com/rungs/rungs/internal/facts"
	"github.com/rungs/rungs/internal/jsonvalue"
	"github.com/rungs/rungs/internal/pipeline"
	"github.com/rungs/rungs/internal/rules"
	"github.com/rungs/rungs/ladder/internal/review"
	"github.com/rungs/rungs/record"
)

// askOf says which actions are similar to this one, for an open rule.
func (p *pass) askOf(open *rules.Finding) review.Ask {
	rule, a := open.Rule, &p.action
	common := []any{a.Name, a.Scope}
	for who := &a.Principal; who != nil; who = who.OnBehalfOf {
		common = append(common, who.ID)
	}
	// What cannot be told by a subject or a resource is told by the arguments.
	args := p.sentDigests().Call
	for _, fact := range p.zone.factsReadBy(rule) {
		if p.zone.Facts.Asks(fact) {
			topic, told := p.zone.Facts.Topic(fact, p.facts.Input)
			if !told {
				topic.Subject = args
			}
			common = append(common, []any{topic.Fact, topic.Subject})
		}
	}
	ask := review.Ask{Rule: rule.ID, Version: rule.Version, Policy: rule.Policy}
	for _, effect := range open.On(p.effects) {
		on := []string{"resource", effect.Resource}
		if effect.Resource == "" || effect.Unreadable&record.FieldResource != 0 {
			on = []string{"args", args}
		}
		ask.Similar = append(ask.Similar, jsonvalue.Sum(p.engine.digestKey, append(common, on)))
	}
	return ask
}

func (z *zone) factsReadBy(rule *rules.Entry) (names []string) {
	for _, path := range rule.Paths {
		if path.Root == "facts" && path.Name == "" {
			return slices.Sorted(maps.Keys(z.Facts.Shapes()))
		} else if path.Root == "facts" {
			names = append(names, path.Name)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// denied blocks the action if a reviewer's denial stands for an open rule.
func (p *pass) denied(turn facts.Turn) bool {
	for _, open := range turn.Open {
		if consent, stands := review.Standing(&p.txn, p.askOf(open)); stands && !consent.Approved {
			p.used(consent)
			p.step(record.RungFallback, "denied", open.Rule.ID, "")
			return !p.block(pipeline.PhaseBudget, open.Rule.ID, sentences(open.Rule.Statement, "A reviewer has denied actions like this one."))
		}
	}
	return false
}

// excused takes out of the turn the open rules for which a reviewer's approval
// stands, and reports whether there were any.
func (p *pass) excused(turn *facts.Turn) (some bool) {
	var left []*rules.Finding
	for _, open := range turn.Open {
		consent, stands := review.Standing(&p.txn, p.askOf(open))
		if !stands || !consent.Approved || !p.zone.Facts.Excusable(open, p.in, *turn) {
			left = append(left, open)
			continue
		}
		some, p.exchange.settled[p.opening(open)] = true, true
		p.used(consent)
		p.flag(record.FlagException)
		p.step(record.RungFallback, "exception", open.Rule.ID, "")
	}
	turn.Open = left
	return some
}

func (p *pass) used(answer record.Consent) {
	if !slices.ContainsFunc(p.rec.Answers, func(c record.Consent) bool { return c.Review == answer.Review && c.Rule == answer.Rule }) {
		p.rec.Answers = append(p.rec.Answers, answer)
	}
}
