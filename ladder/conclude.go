package ladder

import (
	"slices"

	"github.com/rungs/rungs/internal/pipeline"
	"github.com/rungs/rungs/internal/rules"
	"github.com/rungs/rungs/internal/typed"
	"github.com/rungs/rungs/ladder/internal/outcome"
	"github.com/rungs/rungs/record"
)

// conclude turns what the stages found into the outcome that goes on record. It
// also returns the reason for the caller, which has the host's and the
// reviewer's own words.
func conclude(a *attempt, refusal *outcome.Refusal, phase pipeline.Phase) (o record.Outcome, detailed string) {
	notices := informative(a)
	a.flag(record.FlagWarning, len(a.guards.Warnings)+len(notices) > 0)
	a.flag(record.FlagOverride, len(a.overrides) > 0)
	o.Would, o.Phase, o.Review = would(a), phase, a.consent.Review
	o.Rung, o.Flags = a.trail.Rung(), a.trail.Flags

	switch {
	case refusal != nil:
		if len(refusal.Needs) > 0 {
			refusal.Reason = outcome.Sentences(refusal.Reason, subjectHint(a.facts.AboutResource()))
		}
		o.Verdict, o.Next, o.Rule, o.Reason = Blocked, Refuse, refusal.Rule, refusal.Reason
		o.Questions, o.RequiredContext, detailed = refusal.Questions, refusal.Needs, refusal.Reason
		if refusal.Detail != "" {
			detailed = outcome.Sentences(refusal.Reason, a.redact().Text(refusal.Detail))
		}
		return o, detailed
	case len(a.consent.Calls) > 0:
		o.Verdict, o.Rule = ApprovalRequired, a.consent.Calls[0].Rule
		advice := a.consent.Advice()
		if a.mode == previewing {
			advice = ""
		}
		o.Reason, detailed = outcome.Sentences(a.consent.Reason(false), advice), outcome.Sentences(a.consent.Reason(true), advice)
	default:
		o.Verdict = Allowed
		if rule := a.enforced.Dominating(); rule != nil {
			o.Rule = rule.ID
		}
		if len(o.Flags) > 0 {
			o.Reason, detailed = qualifications(a, notices, false), qualifications(a, notices, true)
		}
	}
	o.Next = a.consent.Next
	if o.LetThrough() {
		o.Phase = pipeline.PhaseCommit
	}
	return o, detailed
}

func subjectHint(fact string) string {
	if fact == "" {
		return ""
	}
	return "The fact " + fact + " is about the action's resource. If it is not meant to be, write about: session, or another subject, in its declaration."
}

// informative returns the statements of the informative rules that fired.
func informative(a *attempt) (statements []string) {
	for i := 0; a.judged && i < len(a.enforced.Findings); i++ {
		if f := &a.enforced.Findings[i]; f.Rule.Level == rules.Informative && f.Fired() {
			statements = append(statements, f.Rule.Statement)
		}
	}
	return statements
}

// qualifications is the reason of an action that is allowed, but not plainly.
func qualifications(a *attempt, notices []string, detailed bool) string {
	var notes []string
	for _, o := range a.guards.Warnings {
		notes = append(notes, o.Reason)
		if detailed && o.HostReason != "" {
			notes = append(notes, a.redact().Text(o.HostReason))
		}
	}
	notes = slices.Compact(append(notes, notices...))
	for _, flag := range a.trail.Flags {
		notes = append(notes, qualification(a, flag))
	}
	return outcome.Sentences(notes...)
}

func qualification(a *attempt, flag record.Flag) string {
	switch flag {
	case record.FlagGuessedKind:
		if a.zone.Mode != rules.Monitor {
			return "Its kind was guessed to be " + typed.Word(a.guess) + "."
		}
	case record.FlagVerified:
		return "What the agent declared was verified."
	case record.FlagUnverified:
		return "It is allowed on the agent's word, unverified."
	case record.FlagException:
		return "A reviewer's approval stands for it."
	case record.FlagOverride:
		return "An override lifts a rule for it."
	case record.FlagApproved:
		return "A reviewer approved it."
	case record.FlagConfirmed:
		return "The person confirmed it."
	}
	return ""
}
