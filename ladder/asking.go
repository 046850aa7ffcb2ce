package ladder

import (
	"slices"

	"github.com/rungs/rungs/internal/pipeline"
	"github.com/rungs/rungs/internal/rules"
	"github.com/rungs/rungs/ladder/internal/review"
	"github.com/rungs/rungs/record"
)

// askPerson is the end of the seventh phase: nothing has refused, and the action
// is allowed unless a person must be asked, or has said no.
func (p *pass) askPerson() bool {
	holds, asks := p.calls()
	// A denial outlasts its hold: opinions, facts, roles and effects can change.
	if len(holds) > 0 || p.zone.holds {
		if consent, rule, denied := review.Denial(&p.txn, p.subject()); denied {
			p.used(consent)
			return p.block(pipeline.PhaseApproval, rule, "A reviewer has denied this action.")
		}
	}
	var approval record.Consent
	if len(holds) > 0 {
		if approval, p.approved = review.Approval(&p.txn, p.subject(), groundsOf(holds)); p.approved {
			holds = nil
		}
	}
	if len(holds)+len(asks) > 0 {
		p.deliver(slices.Concat(holds, asks))
	} else {
		p.rec.Verdict, p.rec.Next = Allowed, Run
	}
	if !p.rec.LetThrough() {
		p.rec.Phase = pipeline.PhaseApproval
		return false
	}
	if p.rec.Phase = pipeline.PhaseCommit; p.approved {
		review.Spend(&p.txn, p.subject())
		p.used(approval)
		p.flag(record.FlagApproved)
	}
	return true
}

// deliver puts the calls to a person, in a review or in the agent's own dialog.
func (p *pass) deliver(calls []call) {
	next, flags := nextFor(calls, p.engine.abilities(p.action.Agent))
	p.rec.Verdict, p.rec.Next, p.rec.Rule = ApprovalRequired, next, calls[0].Rule
	for _, flag := range flags {
		p.flag(flag)
	}
	if p.rec.Reason = sentences(summary(calls)...); p.manner == previewing {
		return
	}
	p.rec.Reason += " " + advice[next]

	onlyToAgent := !slices.ContainsFunc(calls, func(c call) bool { return c.Delivery != rules.ToAgent })
	if next != Prompt || !onlyToAgent {
		f := p.fileOf(calls, p.subject())
		f.Review.LetThrough, f.Prompted = p.rec.LetThrough(), next == Prompt && calls[0].Hold
		p.rec.Review, p.prompted = review.Open(&p.txn, f), f.Prompted
	}
}

var advice = map[record.Next]string{
	Prompt: "Please confirm it.",
	Wait:   "The action waits for a reviewer.",
	Refuse: "The action did not run. Retry it unchanged once a reviewer has approved it.",
	Run:    "The action runs, and a person will review it.",
}

// nextFor says what the caller does. The first case that applies decides.
func nextFor(calls []call, can Abilities) (record.Next, []record.Flag) {
	some := func(is func(call) bool) bool { return slices.ContainsFunc(calls, is) }
	held := some(func(c call) bool { return c.Hold })
	waits := held || some(func(c call) bool { return c.Behavior == rules.Hold })
	switch {
	case can.Prompt && !some(func(c call) bool { return c.Delivery == rules.ToPlatform || c.Role != "" }):
		return Prompt, nil
	case waits && can.Wait:
		return Wait, nil
	case held || waits && can.Retry:
		return Refuse, nil
	case waits:
		return Run, []record.Flag{record.FlagReview, record.FlagDegraded}
	}
	return Run, []record.Flag{record.FlagReview}
}
