package ladder

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/rungs/rungs/declare"
	"github.com/rungs/rungs/internal/facts"
	"github.com/rungs/rungs/internal/pipeline"
	"github.com/rungs/rungs/internal/rules"
	"github.com/rungs/rungs/ladder/internal/review"
	"github.com/rungs/rungs/ladder/internal/state"
	"github.com/rungs/rungs/record"
)

// An exchange is the questions and answers about one action in one session.
// Its exported fields are stored between attempts.
type exchange struct {
	Memory facts.Memory `json:"memory"`
	Until  time.Time    `json:"until"`

	// settled is the open findings that this attempt has dealt with.
	settled map[opening]bool
	// calls is the holds and Asks that they ended in.
	calls []call
}

// An opening names an open finding, across evaluations. It has the whole effect,
// since commands differ in more than their kind and resource.
type opening struct {
	rule   *rules.Entry
	effect string
}

func (p *pass) opening(f *rules.Finding) opening {
	if f.Effect == rules.EveryEffect {
		return opening{rule: f.Rule}
	}
	return opening{f.Rule, fmt.Sprintf("%#v", p.effects[f.Effect].Effect)}
}

func (p *pass) unsettled() []*rules.Finding {
	return slices.DeleteFunc(slices.Clone(p.ruling.Open), func(f *rules.Finding) bool {
		return p.exchange != nil && p.exchange.settled[p.opening(f)]
	})
}

// climb takes the open questions up the third and fourth rungs.
func (p *pass) climb() bool {
	if len(p.ruling.Open) == 0 {
		return true
	}
	x, begun := state.Get[exchange](&p.txn, p.exchangeKey())
	if !begun {
		x.Until = p.now.Add(exchangeLife)
	}
	x.settled, p.exchange = map[opening]bool{}, &x
	turn := facts.Turn{Memory: x.Memory, Evidence: p.facts.Evidence}
	if begun {
		turn.Declarations = []map[string]any{declare.Read(p.action.Reply), p.action.Declaration}
	}
	for turn.Open = p.ruling.Open; len(turn.Open) > 0; {
		step := p.zone.Facts.Next(turn)
		x.Memory, turn.Memory, turn.Declarations = step.Heard, step.Heard, nil
		switch {
		case step.Move == facts.SelfAssessed || step.Move == facts.Contradicted:
			return p.blockOnDeclaration(step)
		case p.denied(turn):
			return false
		case step.Move == facts.Verified:
			p.facts.Verify(step.Facts)
			p.flag(record.FlagVerified)
			p.step(record.RungDeclaration, "verified", step.Rule.ID, strings.Join(step.Facts, ", "))
			if !p.judge(pipeline.PhaseBudget) {
				return false
			}
			turn.Open = p.ruling.Open
		case p.excused(&turn):
		case step.Move == facts.Refuse:
			return p.askAgent(turn, step)
		default:
			return p.fallBack(turn)
		}
	}
	return true
}

func (p *pass) exchangeKey() string { return exchangeKey(p.action.Session, p.sentDigests().Action) }

// step records that a rung was used.
func (p *pass) step(rung record.Rung, result, rule, detail string) {
	order := []record.Rung{record.RungRule, record.RungClassifier, record.RungDeclaration, record.RungFallback}
	if slices.Index(order, rung) > slices.Index(order, p.rec.Rung) {
		p.rec.Rung = rung
	}
	if line := (record.RungStep{Rung: rung, Result: result, Rule: rule, Detail: detail}); !p.stepped[line] {
		put(&p.stepped, line, true)
		p.rec.Rungs = append(p.rec.Rungs, line)
	}
}

func (p *pass) blockOnDeclaration(step facts.Step) bool {
	names := strings.Join(step.Facts, ", ")
	flag, why := record.FlagSelfAssessed, "The agent's own assessment is that the action violates this rule."
	if step.Move == facts.Contradicted {
		flag, why = record.FlagContradicted, fmt.Sprintf("What was declared for %s differs from what was observed.", names)
		for _, open := range p.ruling.Open {
			if slices.ContainsFunc(open.Doubt.Questions, func(fact string) bool { return slices.Contains(step.Facts, fact) }) {
				review.BreakStreak(&p.txn, open.Rule.Policy)
			}
		}
	}
	p.flag(flag)
	p.step(record.RungDeclaration, string(flag), step.Rule.ID, names)
	return p.block(pipeline.PhaseBudget, step.Rule.ID, sentences(step.Rule.Statement, why))
}

// askAgent refuses with questions. Only Decide counts the refusal.
func (p *pass) askAgent(turn facts.Turn, step facts.Step) bool {
	ids := make([]string, len(step.Questions))
	for i, q := range step.Questions {
		ids[i] = q.ID
	}
	p.rec.Questions = step.Questions
	p.step(record.RungDeclaration, "asked", step.Rule.ID, strings.Join(ids, ", "))
	if p.manner == deciding {
		if p.exchange.Memory = step.Refused; turn.Memory.Refusals == 0 {
			p.reviewEarly(turn.Open)
		}
	}
	return p.block(pipeline.PhaseBudget, step.Rule.ID, step.Refusal)
}

// keepExchange stores what was heard, or forgets it once the action is let
// through: also where this attempt had no question, since an earlier may have.
func (p *pass) keepExchange() {
	switch x := p.exchange; {
	case p.rec.LetThrough() && p.zone.asks:
		if _, begun := state.Get[exchange](&p.txn, p.exchangeKey()); begun {
			p.txn.Delete(p.exchangeKey())
			review.WithdrawEarly(&p.txn, p.sentDigests().Action)
		}
	case x != nil && x.Memory.Refusals > 0:
		state.Put(&p.txn, p.exchangeKey(), x, x.Until)
	}
	if p.rec.Verdict == Blocked && len(p.rec.Questions) == 0 && p.zone.asks {
		review.WithdrawEarly(&p.txn, p.sentDigests().Action)
	}
}
