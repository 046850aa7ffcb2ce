package ladder

import (
	"fmt"
	"slices"

	"github.com/rungs/rungs/internal/pipeline"
	"github.com/rungs/rungs/internal/rules"
	"github.com/rungs/rungs/internal/typed"
	"github.com/rungs/rungs/ladder/internal/consent"
	"github.com/rungs/rungs/ladder/internal/exchange"
	"github.com/rungs/rungs/ladder/internal/outcome"
	"github.com/rungs/rungs/ladder/internal/recorder"
	"github.com/rungs/rungs/ladder/internal/redact"
	"github.com/rungs/rungs/ladder/internal/state"
	"github.com/rungs/rungs/record"
)

// seekConsent is the end of the seventh phase: nothing has refused, and the
// action is allowed unless a person must be asked, or has said no.
func seekConsent(a *attempt, _ pipeline.Phase) *outcome.Refusal {
	open := calls(a)
	if len(open) == 0 && !a.zone.held.includes(a.action.Name) {
		a.consent.Next = Run
		return nil
	}
	// Few actions that nothing holds were ever reviewed, so the commit can look for that.
	if len(open) == 0 && a.mode != previewing && !a.retried {
		slots := a.slots()
		a.txn.AssumeAbsent(slots[:]...)
	}
	confirms := func(c consent.Call) bool { return c.Confirm }
	if a.given.ConfirmedBy != "" && slices.ContainsFunc(open, confirms) && a.hostConfirms() {
		open, a.confirmed = slices.DeleteFunc(open, confirms), true
	}
	a.consent = a.ledger.Seek(consentRequest(a, open))
	if denial := a.consent.Denial; denial != nil {
		a.trail.Use(denial.Consent)
		return denial.Refusal()
	}
	a.trail.Flag(a.consent.Flags...)
	if a.consent.Approved {
		a.trail.Use(a.consent.Spent.Consent)
		a.trail.Flag(record.FlagApproved)
	}
	if a.confirmed && (record.Outcome{Next: a.consent.Next}).LetThrough() {
		a.trail.Use(record.Consent{By: []string{a.given.ConfirmedBy}, Approved: true})
		a.trail.Flag(record.FlagConfirmed)
	}
	return nil
}

func consentRequest(a *attempt, calls []consent.Call) consent.Request {
	return consent.Request{
		Calls: calls, Can: consent.Abilities(a.can), Slots: a.slots(), Subject: a.subject,
		Unholdable: len(calls) == 0 && !a.zone.holds.includes(a.action.Name),
		Show:       func() (consent.Shown, string) { return show(a), a.decisionID(false) },
	}
}

// calls returns the holds in the order in which they were gathered, and then
// the fallback Asks.
func calls(a *attempt) (calls []consent.Call) {
	if len(a.guards.Holds) == 0 && len(a.ruling.Held) == 0 && a.ruling.Uncovered < 0 && a.exchange == nil && a.lateHolds == nil {
		return nil
	}
	redactor := a.redact()
	guardsIn := func(from, to pipeline.Phase) {
		for _, o := range a.guards.Holds {
			if from <= o.Phase && o.Phase <= to {
				c := exchange.Delivered(consent.Ground{
					Rule: o.Name, Version: o.Meaning, Format1: o.Version, Reason: o.Reason, Role: o.Role, Hold: true, Confirm: o.Confirm, For: o.For,
				}, a.zone.Ask)
				c.Detail = redactor.Text(o.HostReason)
				calls = append(calls, c)
			}
		}
	}
	guardsIn(pipeline.PhasePermission, pipeline.PhaseArguments)
	calls = appendRuleHolds(calls, a.ruling.Held)
	calls = append(calls, a.lateHolds...)
	if a.ruling.Uncovered >= 0 {
		reason := fmt.Sprintf("No rule allows %s, so a person must.", describe(a, a.ruling.Uncovered))
		calls = append(calls, exchange.Delivered(consent.Ground{Reason: reason, Hold: true}, a.zone.Ask))
	}
	guardsIn(pipeline.PhaseBudget, pipeline.PhaseBudget)
	var asks []consent.Call
	if a.exchange != nil {
		for _, c := range a.exchange.Calls {
			if c.Hold {
				calls = append(calls, c)
			} else {
				asks = append(asks, c)
			}
		}
	}
	guardsIn(pipeline.PhaseCheck, pipeline.PhaseApproval)
	return append(calls, asks...)
}

// appendRuleHolds appends one call for each rule, however many effects it holds.
// A rule that fired on one gives its statement, though it cannot read another.
func appendRuleHolds(calls []consent.Call, held []*rules.Finding) []consent.Call {
	at := map[*rules.Entry]int{}
	for _, f := range held {
		i, listed := at[f.Rule]
		if !listed {
			i, at[f.Rule] = len(calls), len(calls)
			calls = append(calls, exchange.Hold(f.Rule, f.Rule.Statement))
		}
		switch c := &calls[i]; {
		case f.Doubt == nil:
			c.Reason, c.Unreadable = f.Rule.Statement, nil
		case !listed:
			c.Reason, c.Unreadable = outcome.Unchecked(f.Rule.ID, f.Doubt), f.Doubt
		}
	}
	return calls
}

// show returns all that a review is bound to, as a reviewer may see it.
func show(a *attempt) (s consent.Shown) {
	redactor := a.redact()
	action := recorder.WithFetched(a.action, &a.facts, true)
	evidence := a.evidenceRead()
	s.Volatile = slices.Concat(
		volatile("args", action.Args, a.in.ArgShapes), volatile("facts", merged(action.Facts, evidence), a.in.FactShapes))

	action.Reply = ""
	action, s.Withheld = redactor.Action(action)
	s.Evidence, s.Withheld = redactor.Values("facts", evidence, s.Withheld)
	action.Args, s.Withheld = redact.MaskValues("args", action.Args, s.Withheld)
	action.Facts, s.Withheld = redact.MaskValues("facts", action.Facts, s.Withheld)
	s.Evidence, s.Withheld = redact.MaskValues("facts", s.Evidence, s.Withheld)
	action.Resource, s.Resource = redact.Mask(action.Resource), redact.Mask(redactor.Resource(a.own.Resource))
	if s.Resource != a.own.Resource {
		s.Withheld = append(s.Withheld, "resource")
	}
	for _, e := range a.effects {
		if !e.Unobserved {
			s.Effects = append(s.Effects, redactor.Effect(e.Effect))
		}
	}
	slices.Sort(s.Withheld)
	s.Action, s.Withheld = state.Action(action), slices.Compact(s.Withheld)
	return s
}

func volatile(root string, values map[string]any, shapes typed.Shapes) (paths []string) {
	for name, value := range values {
		if value != nil && shapes[name].Volatile {
			paths = append(paths, typed.Path(root, name))
		}
	}
	slices.Sort(paths)
	return paths
}
