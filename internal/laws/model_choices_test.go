package laws

import (
	"slices"
	"strings"

	"github.com/rungs/rungs/record"
)

// The model follows the manual. Where that is silent it follows the engine, and
// these are such choices.
//
// The pipeline
//   - Arguments and scope are checked before the Observer runs; a form's types in phase 3.
//   - An action with no resource has a missing one. A number may serve as one.
//   - An observed effect without a kind has an undecided resource where the action's
//     own resource expression is undecided.
//   - A failed Observer blocks, before an update too, unless the zone enforces nothing at all.
//   - set_by: agent takes an argument from anyone.
//   - A form's missing or blank field is an objection, which effect: ask turns into a hold.
//   - A reusable policy applies once for each mode and effect that it is named with.
//   - Refusals after the update phase have phase 6; those of the ladder, phase 4;
//     that of a denied hold, phase 7; that of a repeat, phase 1.
//   - The same action is told without the arguments that the host updates, and a
//     repeat of a run with them. Preview gives no repeat, and Check starts none
//     with its questions.
//
// Facts
//   - A fact is not read where the action's own values settle the condition, nor
//     on the right of an && or || whose left side does.
//   - Rules are evaluated once before the Classifier guesses, and fetch what they then read.
//   - A rule asks no source before the updates; it waits for them instead.
//   - Where there was no evidence, none is withdrawn, and the fact stays absent.
//   - A report of an earlier run is not taken while a later one is awaited. It
//     makes an absent fact undecided.
//   - A report is read by the current policy, with only those of the action's
//     arguments that the policy which decided it would have read.
//   - Evidence is withdrawn once the policy no longer has the entry that drew it.
//
// Rules
//   - A rule has one rank for all effects. One that reads nothing of an effect is
//     about all of them at once, so an override or an answer must reach them all.
//   - Lifted rules stay cited, and an override also lifts a rule that is undecided.
//     A disabled rule cannot be overridden.
//   - A Classifier that gives no guess has used no rung; a standing answer, the fourth.
//   - Holds are in the order of their phases, and those of rules in phase 3 even if
//     judged later: unreadable, then fired, then asked too late, then the default.
//   - Among equal outcomes for would, guards come first, then holds, then
//     questions. An approval_required has ask if any rule would have asked.
//
// Questions
//   - An assessment bears only on rules with assess.
//   - Self-assessment and contradiction come before a standing denial, and
//     verification before a standing approval, which does not apply either where
//     the rule fails when tried.
//   - Of the answers that make a rule fire, as few as suffice are admitted.
//   - A blocked action does not have the flag unverified, nor a waiting one approved.
//   - A fact with no about, in an action with no resource, is about the sole
//     resource of its effects. A subject that cannot be told makes only equal
//     arguments similar.
//   - A rule's version includes its fallback, and no other setting of its policy.
//
// Reviews
//   - The Observer's facts are bound like the host's own.
//   - A review opened at the first refusal shows the holds gathered so far.
//   - Only an action's last review is reused; a prompted one, only by a prompt.
//   - A later approval of an action replaces an earlier, and so does a later standing
//     answer, except that an approval given while a denial stands is dropped. What
//     was replaced does not return. Of several approvers, the narrowest reach counts.
//   - An approval with the reach once skips no question.
//
// After a swap, denials count only for the actions that the policy can hold, and
// exchanges for those that it can ask about. A policy with no identifying field
// gives no identifiers (the generated ones always have one).

const (
	sessionLife  = 7 * day
	reportWithin = day
)

func (r rule) readsEffect() bool {
	return r.Kinds != nil || r.reads("kind") || r.reads("resource") || r.reads("effect.program")
}

// about returns the effects that a finding is about.
func (f finding) about(effects []record.Effect) []record.Effect {
	if !f.readsEffect() {
		return effects
	}
	return effects[f.effect : f.effect+1]
}

// rankedAsOne gives the findings of one rule the same place in the order: that
// of the most dimensions among those that fired, or else among all.
func rankedAsOne(own []finding) []finding {
	most, fired := 0, slices.ContainsFunc(own, func(f finding) bool { return f.holds })
	for _, f := range own {
		if f.holds == fired {
			most = max(most, f.dimensions)
		}
	}
	for i := range own {
		own[i].dimensions = most
	}
	return own
}

// soleResource is the one resource of the effects, if all can be read.
func soleResource(effects []record.Effect) string {
	if len(effects) == 0 || slices.ContainsFunc(effects, func(e record.Effect) bool { return e.Unreadable != 0 || e.Resource != effects[0].Resource }) {
		return ""
	}
	return effects[0].Resource
}

func (z *zone) enforcedRules() (rules []rule) {
	for _, g := range z.Policies {
		if z.mode(g.Mode) == "enforce" {
			rules = append(rules, g.Rules...)
		}
	}
	return rules
}

func (z *zone) enforcedGuards() []guard {
	return filter(z.guards(), func(g guard) bool { return z.mode(g.Mode) == "enforce" })
}

// enforces reports whether anything can stop an action.
func (z *zone) enforces() bool {
	return z.Mode != "monitor" || z.enforcedRules() != nil || len(z.enforcedGuards()) > 0
}

// rulesOn returns the enforced rules that name an action, or all actions.
func (z *zone) rulesOn(action string) []rule {
	return filter(z.enforcedRules(), func(r rule) bool { return z.applies(rule{Actions: r.Actions}, record.Action{Name: action}, true) })
}

// holds reports whether anything can hold an action of this name.
func (z *zone) holds(action string) bool {
	byRule := func(r rule) bool {
		return r.Severity == "require_approval" || r.Severity == "hard_block" && r.readsEffect() || z.questions(r)
	}
	byGuard := func(g guard) bool {
		return z.mode(g.Mode) == "enforce" && (g.Approval != nil || g.Effect == "ask" || z.Reusable[g.Policy].Smart != "")
	}
	held := z.Default == "ask" && z.Mode != "monitor" || slices.ContainsFunc(z.rulesOn(action), byRule)
	for pattern, a := range z.Actions {
		held = held || matches(pattern, strings.ToLower(action)) && (a.Default == "ask" && z.Mode != "monitor" || slices.ContainsFunc(z.inheriting(a.Guards), byGuard))
	}
	for _, k := range z.Playbooks["book"].Tasks {
		held = held || strings.EqualFold(k.Action, action) && slices.ContainsFunc(z.inheriting(k.Guards), byGuard)
	}
	return held
}

// asks reports whether a rule can put a question about an action of this name.
func (z *zone) asks(action string) bool { return slices.ContainsFunc(z.rulesOn(action), z.questions) }
