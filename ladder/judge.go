package ladder

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/rungs/rungs/internal/expr"
	"github.com/rungs/rungs/internal/pipeline"
	"github.com/rungs/rungs/internal/rules"
	"github.com/rungs/rungs/internal/typed"
	"github.com/rungs/rungs/ladder/internal/outcome"
	"github.com/rungs/rungs/ladder/internal/override"
	"github.com/rungs/rungs/record"
)

// applyRules evaluates the rules and settles them. It runs again whenever they
// have more to go on: a verified fact, or an updated argument.
func applyRules(a *attempt, _ pipeline.Phase) *outcome.Refusal {
	evaluate(a)
	if a.engine.classifier != nil && hangsOnKind(a) && guessKind(a) {
		evaluate(a)
	}
	a.judged, a.overrides = true, override.Lift(&a.txn, a.enforced.Findings, &a.in)
	override.Lift(&a.txn, a.monitored.Findings, &a.in)

	byDefault := a.plan.Default
	// Until the updates have run, an observed effect may yet come to be covered.
	if a.zone.Mode == rules.Monitor || a.engine.observer != nil && len(a.guards.Pending) > 0 {
		byDefault = rules.DefaultAllow
	}
	a.ruling = a.enforced.Settle(len(a.effects), byDefault, nil)
	return refusalByRules(a, &a.ruling)
}

func evaluate(a *attempt) {
	a.host.deferFacts = len(a.guards.Pending) > 0
	a.zone.Enforced.Evaluate(&a.in, a.guards.Pending, &a.enforced)
	a.facts.Monitoring = true
	a.zone.Monitored.Evaluate(a.guards.Monitored, a.guards.MonitoredPending, &a.monitored)
	a.facts.Monitoring, a.host.deferFacts = false, false
	if len(a.guards.Pending) > 0 {
		deferUnsettled(a, a.enforced.Findings)
		deferUnsettled(a, a.monitored.Findings)
	}
}

// deferUnsettled leaves for the final action what the updates may change. Its
// questions stay open, since later is too late to ask them.
func deferUnsettled(a *attempt, findings []rules.Finding) {
	for i := range findings {
		f := &findings[i]
		unsettled := a.engine.observer != nil && f.Rule.ReadsEffect || (*guardHost)(a).Unsettled(f.Rule.Paths)
		if unsettled && f.Doubt.Cause() != expr.Question {
			f.Deferred, f.Doubt = true, nil
		}
	}
}

func hangsOnKind(a *attempt) bool {
	hangs := func(f rules.Finding) bool { return f.Doubt != nil && f.Doubt.NeedsKind }
	return slices.ContainsFunc(a.enforced.Findings, hangs) ||
		a.zone.Mode == rules.Monitor && slices.ContainsFunc(a.monitored.Findings, hangs)
}

// refusalByRules words a ruling that stops the action. It is nil for another.
func refusalByRules(a *attempt, ruling *rules.Ruling) *outcome.Refusal {
	switch ruling.Stop {
	case rules.GoOn:
		return nil
	case rules.Uncovered:
		return &outcome.Refusal{Reason: notAllowed(a, ruling.Uncovered)}
	}
	first := ruling.By[0]
	refusal := &outcome.Refusal{Rule: first.Rule.ID, Reason: first.Rule.Statement}
	doubt := first.Doubt
	if ruling.Stop == rules.Lacking {
		for _, f := range ruling.By {
			refusal.Needs = a.needs(refusal.Needs, f.Doubt.Missing, f.Rule.ID)
		}
		doubt = new(expr.Doubt)
		for _, need := range refusal.Needs {
			lacked := need.Path
			if need.Type != "" {
				lacked += fmt.Sprintf(" (%s)", a.shapeAt(need.Path))
			}
			doubt.Missing = append(doubt.Missing, lacked)
		}
	}
	if doubt != nil {
		refusal.Reason = outcome.Unchecked(first.Rule.ID, doubt)
	}
	return refusal
}

// describe names the action and one of its effects, in words that may go on record.
func describe(a *attempt, effect int) string {
	name := typed.Word(a.action.Name)
	if a.effects[effect].Unobserved {
		return name
	}
	t := a.redact().Touch(&a.effects[effect].Effect)
	switch what := cmp.Or(t.Resource, t.Program); {
	case t.Kind == "":
		return name
	case what == "":
		return fmt.Sprintf("%s (%s)", name, typed.Word(t.Kind))
	default:
		return fmt.Sprintf("%s (%s %s)", name, typed.Word(t.Kind), typed.Word(what))
	}
}

// notAllowed says that no rule covers an effect, and cites up to three allow
// rules that apply to it but for their conditions.
func notAllowed(a *attempt, effect int) string {
	var room [256]byte
	text := append(append(append(room[:0], "No rule allows "...), describe(a, effect)...), '.')
	lead, left := " What is allowed: ", 3
	for _, rule := range a.enforced.Evaluated {
		if left > 0 && rule.Level == rules.Allow && (len(rule.Kinds) == 0 || slices.Contains(rule.Kinds, a.effects[effect].Kind)) {
			text, lead, left = append(append(text, lead...), rule.Statement...), " ", left-1
		}
	}
	return string(text)
}

// would is the strongest outcome of the monitored guards and rules.
func would(a *attempt) *record.Would {
	would := a.guards.Would
	if !a.judged || len(a.monitored.Findings) == 0 && a.zone.Mode != rules.Monitor {
		return would
	}
	byDefault := rules.DefaultAllow
	if a.zone.Mode == rules.Monitor {
		byDefault = a.plan.Default
	}
	ruling := a.monitored.Settle(len(a.effects), byDefault, &a.enforced)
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
	return wouldAsk(a, would, ruling.Open)
}
