package exchange

import (
	"maps"
	"slices"

	"github.com/rungs/rungs/internal/facts"
	"github.com/rungs/rungs/internal/jsonvalue"
	"github.com/rungs/rungs/internal/rules"
	"github.com/rungs/rungs/ladder/internal/consent"
	"github.com/rungs/rungs/ladder/internal/outcome"
	"github.com/rungs/rungs/record"
)

// askOf says which actions are similar to this one, for an open rule.
func (r *Request) askOf(open *rules.Finding) consent.Ask {
	rule, a, declared := open.Rule, r.Input.Action, r.Source.Facts
	common := []any{a.Name, a.Scope}
	for who := &a.Principal; who != nil; who = who.OnBehalfOf {
		common = append(common, who.ID)
	}
	format1 := slices.Clone(common)
	for _, name := range factsReadBy(rule, declared) {
		if !declared.Asks(name) {
			continue
		}
		// What cannot be told by a subject or a resource is told by the arguments.
		topic, told := declared.Topic(name, r.Source.Input)
		if !told {
			topic.Subject = r.CallDigest
		}
		common = append(common, []any{topic.Fact.Meaning, topic.Subject})
		format1 = append(format1, []any{topic.Fact.Version, topic.Subject})
	}
	ask := consent.Ask{Rule: rule.ID, Version: rule.Meaning, Format1: rule.Version, Policy: rule.Policy, Waits: rule.Ask.Behavior == rules.Hold}
	for _, effect := range open.On(r.Input.Effects) {
		on := []string{"resource", effect.Resource}
		if effect.Resource == "" || effect.Unreadable&record.FieldResource != 0 {
			on = []string{"args", r.CallDigest}
		}
		ask.Similar = append(ask.Similar, jsonvalue.Sum(r.Ledger.DigestKey, append(common, on, a.Cwd)))
		ask.Format1Similar = append(ask.Format1Similar, jsonvalue.Sum(r.Ledger.DigestKey, append(format1, on)))
	}
	return ask
}

func factsReadBy(rule *rules.Entry, declared *facts.Facts) (names []string) {
	for _, path := range rule.Paths {
		switch {
		case path.Root != "facts":
		case path.Name == "":
			return slices.Sorted(maps.Keys(declared.Shapes()))
		default:
			names = append(names, path.Name)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// denial refuses the action if a reviewer's denial stands for an open rule.
func (r *Request) denial(open []*rules.Finding) *outcome.Refusal {
	for _, f := range open {
		if answer, stands := r.Ledger.Standing(r.askOf(f)); stands && !answer.Approved {
			r.Trail.Use(answer.Consent)
			r.Trail.Step(record.RungFallback, "denied", f.Rule.ID, "")
			reason := outcome.Sentences(f.Rule.Statement, "A reviewer has denied actions like this one.")
			return &outcome.Refusal{Rule: f.Rule.ID, Reason: reason, Detail: answer.Reason}
		}
	}
	return nil
}

// excuse takes out of the turn the open rules for which a reviewer's approval
// stands, and reports whether there were any.
func (r *Request) excuse(x *Result, turn *facts.Turn) bool {
	var left []*rules.Finding
	for _, open := range turn.Open {
		answer, stands := r.Ledger.Standing(r.askOf(open))
		if !stands || !answer.Approved || !r.Source.Facts.Excusable(open, *r.Input, *turn) {
			left = append(left, open)
			continue
		}
		x.settled[r.id(open)] = true
		r.Trail.Use(answer.Consent)
		r.Trail.Flag(record.FlagException)
		r.Trail.Step(record.RungFallback, "exception", open.Rule.ID, "")
	}
	some := len(left) < len(turn.Open)
	turn.Open = left
	return some
}
