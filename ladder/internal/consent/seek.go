package consent

import (
	"slices"

	"github.com/rungs/rungs/internal/expr"
	"github.com/rungs/rungs/record"
)

// A Call is one reason to ask a person: a hold, or a fallback Ask.
type Call struct {
	Ground
	// Detail is a host function's own words, which go on no record.
	Detail string
	// ToAgent and ToPlatform say where it is delivered: in the agent's own
	// dialog, and in a review.
	ToAgent, ToPlatform bool
	// Ask is set for a fallback Ask.
	Ask Ask
	// Unreadable is set for a rule that holds because it cannot read an effect.
	Unreadable *expr.Doubt
}

// Abilities is how an agent can be kept from acting. See ladder.Abilities.
type Abilities struct{ Prompt, Wait, Retry bool }

// A Request is an attempt that nothing has refused.
type Request struct {
	// Calls has the holds first.
	Calls []Call
	Can   Abilities
	// Unholdable means that the policy can no longer hold the action, which ends its denials.
	Unholdable bool
	// Slots is from Ledger.Slots. Subject and Show are called only if needed.
	Slots   [2]string
	Subject func() *Subject
	// Show returns what a review shows, and the id of the decision that opens it.
	Show func() (shown Shown, decision string)
}

// A Result is what people have said of an attempt, or must still be asked.
type Result struct {
	// Denial blocks the action. No other field is then set.
	Denial *Verdict
	Next   record.Next
	Flags  []record.Flag
	// Calls is what a person is still to answer, in Review unless that is empty.
	Calls  []Call
	Review string
	// Changed lists the paths of the values that differ from what was reviewed.
	Changed []string
	// Prompted means that a hold went to the agent's own dialog, under the review.
	Prompted bool
	// Spent is the approval that the run uses up, and Approved says whether it
	// was needed.
	Spent    *Verdict
	Approved bool
}

// Seek is the seventh phase. The action is let through unless a person must be
// asked, or has said no.
func (l *Ledger) Seek(r Request) Result {
	l.Txn.Prefetch(r.Slots[:]...)
	slots := [2]slot{l.slot(r.Slots[0]), l.slot(r.Slots[1])}
	known := func(s slot) bool { return s.Review != "" || s.Grant != nil || len(s.Denials) > 0 }
	if len(r.Calls) == 0 && !known(slots[0]) && !known(slots[1]) {
		return Result{Next: record.Run}
	}
	bindings := l.bind(r.Subject(), r.Slots)
	// A denial outlasts its hold: opinions, roles and effects can change.
	if !r.Unholdable {
		if denial := l.denial(bindings); denial != nil {
			return Result{Denial: denial}
		}
	}

	result := Result{Calls: r.Calls}
	result.Next, result.Flags = nextFor(r.Calls, r.Can)
	for i, s := range slots {
		if s.Grant == nil || !s.Grant.isFor(bindings[i]) {
			continue
		}
		granted := among(s.Grant.Grounds)
		left := slices.DeleteFunc(slices.Clone(r.Calls), func(c Call) bool { return granted(c.Ground) })
		// An approval is used only for all the holds, and only if the action then runs.
		next, flags := nextFor(left, r.Can)
		if len(left) < len(r.Calls) && letsThrough(next) && !slices.ContainsFunc(left, func(c Call) bool { return c.Hold }) {
			result = Result{Next: next, Flags: flags, Calls: left, Spent: s.Grant, Approved: true}
		}
	}
	letThrough := letsThrough(result.Next)
	if len(result.Calls) > 0 && (result.Next != record.Prompt || slices.ContainsFunc(result.Calls, func(c Call) bool { return c.ToPlatform })) {
		f := fileOf(result.Calls, r, letThrough)
		f.Prompted = result.Next == record.Prompt && result.Calls[0].Hold
		review := l.open(f, bindings)
		result.Review, result.Changed, result.Prompted = review.ID, review.Changed, f.Prompted
	}
	if letThrough {
		l.spend(bindings, &result)
	}
	return result
}

func letsThrough(next record.Next) bool { return record.Outcome{Next: next}.LetThrough() }

// nextFor says what the caller does. The first case that applies decides.
func nextFor(calls []Call, can Abilities) (record.Next, []record.Flag) {
	some := func(is func(Call) bool) bool { return slices.ContainsFunc(calls, is) }
	held := some(func(c Call) bool { return c.Hold })
	waits := held || some(func(c Call) bool { return c.Ask.Waits })
	switch {
	case len(calls) == 0:
		return record.Run, nil
	case can.Prompt && !some(func(c Call) bool { return !c.ToAgent || c.Role != "" }):
		return record.Prompt, nil
	case waits && can.Wait:
		return record.Wait, nil
	case held || waits && can.Retry:
		return record.Refuse, nil
	case waits:
		return record.Run, []record.Flag{record.FlagReview, record.FlagDegraded}
	}
	return record.Run, []record.Flag{record.FlagReview}
}

func (l *Ledger) denial(bindings [2]Binding) *Verdict {
	for _, b := range bindings {
		s := l.slot(b.Slot)
		at := slices.IndexFunc(s.Denials, func(v Verdict) bool { return v.isFor(b) })
		if at < 0 {
			continue
		}
		denial := s.Denials[at]
		if denial.Once {
			s.Denials = slices.Delete(s.Denials, at, at+1)
			l.putSlot(b.Slot, s)
		}
		return &denial
	}
	return nil
}

// spend uses up the action's approval and closes its review, whatever lets it run.
func (l *Ledger) spend(bindings [2]Binding, result *Result) {
	session := bindings[1].Values["session"]
	for i, b := range bindings {
		// Format 1 had one slot for all sessions.
		if f, isOpen := l.loadOpen(l.slot(b.Slot).Review); isOpen && f.Review.Action.Session == session {
			l.supersede(f, Moot)
		}
		s := l.slot(b.Slot)
		if s.Grant == nil || i > 0 && s.Grant.Binding.Values["session"] != session {
			continue
		}
		if result.Spent == nil {
			result.Spent = s.Grant
		}
		s.Grant = nil
		l.putSlot(b.Slot, s)
	}
}

// OpenEarly opens a review at the first refusal, and returns its id.
func (l *Ledger) OpenEarly(r Request) string {
	f := fileOf(r.Calls, r, false)
	f.Early = true
	return l.open(f, l.bind(r.Subject(), r.Slots)).ID
}

func fileOf(calls []Call, r Request, letThrough bool) file {
	f := file{Review: Review{LetThrough: letThrough}}
	f.Review.Shown, f.Review.Decision = r.Show()
	for _, c := range distinct(calls) {
		c.Reason = c.reason(true)
		f.Review.Grounds = append(f.Review.Grounds, c.Ground)
	}
	for _, c := range calls {
		if !c.Hold {
			f.Asks = append(f.Asks, c.Ask)
		}
	}
	return f
}

// distinct lists each rule or guard once, however many effects it is about.
func distinct(calls []Call) (once []Call) {
	listed := map[groundID]bool{}
	for _, c := range calls {
		if !listed[c.id()] {
			once, listed[c.id()] = append(once, c), true
		}
	}
	return once
}
