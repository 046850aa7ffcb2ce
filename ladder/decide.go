package ladder

import (
	"context"
	"errors"
	"fmt"
	"maps"

	"github.com/rungs/rungs/internal/jsonvalue"
	"github.com/rungs/rungs/ladder/store"
	"github.com/rungs/rungs/record"
)

// A Decision is the answer for one attempt. The zero Decision does not proceed.
// The caller owns it.
//
// Its Outcome gives it Verdict, Next, Reason, Rule, Rung, Phase, Flags,
// Questions, RequiredContext, Review and Would, and the method Proceed.
type Decision struct {
	// ID is also the record's. For a repeat it is the first decision's.
	ID string `json:"id,omitempty"`
	record.Outcome
	// Args are the final arguments. The verdict is for these and no others.
	Args map[string]any `json:"args,omitempty"`
	// Identifiers are what the person has declared in this session, unverified.
	Identifiers map[string]any `json:"identifiers,omitempty"`
	// SignedVerdict is a compact JWS, if the engine has a signer.
	SignedVerdict string        `json:"signed_verdict,omitempty"`
	Record        record.Sealed `json:"record,omitempty"`
	// FirstSpent is set for a repeat whose first decision charged a budget, used
	// up an approval or prompted a person.
	FirstSpent bool `json:"first_spent,omitempty"`
	// HostErr joins the errors and panics of the host's own functions, for its
	// logs. Their text may hold anything, so it is in no reason and no record.
	HostErr error `json:"-"`
}

// An UnknownOutcomeError means that a decision may or may not have been
// committed, as when a connection breaks. Its action must not run. Report the
// decision as Cancelled, to give back whatever it has spent.
type UnknownOutcomeError struct {
	// Decision is the decision's id.
	Decision string
	Err      error
}

func (e *UnknownOutcomeError) Error() string {
	return fmt.Sprintf("the decision %s: %v", e.Decision, e.Err)
}

func (e *UnknownOutcomeError) Unwrap() error { return e.Err }

// Decide says whether the action may run, and records the answer. What is
// missing comes back as RequiredContext or Questions.
//
// It returns an error only for a malformed action (a [*MalformedError]), a
// failed store or signer, or a context that has ended. The decision beside an
// error is blocked. The action's maps are neither changed nor kept.
func (e *Engine) Decide(ctx context.Context, action Action) (decision Decision, err error) {
	err = e.decide(ctx, &action, callOptions{mode: deciding}, &decision)
	return decision, err
}

// Check is a strict Decide, for callers that cannot be asked. A wrong shape, a
// missing value or a question is an [Incomplete] error beside the blocked
// decision, and counts no refusal.
func (e *Engine) Check(ctx context.Context, action Action) (decision Decision, err error) {
	err = e.decide(ctx, &action, callOptions{mode: checking}, &decision)
	return decision, err
}

// Preview says what Decide would, for menus and batches. It reads state and
// changes none. It skips smart, check and update guards, and whatever reads an
// updated argument, so Decide may still refuse what it allows. It has no
// record, and never proceeds, and its Args may be the action's own map.
func (e *Engine) Preview(ctx context.Context, action Action) (decision Decision, err error) {
	err = e.decide(ctx, &action, callOptions{mode: previewing}, &decision)
	return decision, err
}

// An Incomplete is why Check could not decide.
type Incomplete string

// The errors that are Check's own.
const (
	ErrShape    Incomplete = "a value has the wrong shape"
	ErrMissing  Incomplete = "a value is missing"
	ErrQuestion Incomplete = "a question is open"
)

func (i Incomplete) Error() string { return string(i) }

// A mode is one of the three ways to ask.
type mode uint8

const (
	deciding mode = iota
	checking
	previewing
)

// callOptions is how a caller asks.
type callOptions struct {
	mode     mode
	resolver *resolver
	// can stands in for the abilities of the action's agent, unless it is nil.
	can *Abilities
}

func (e *Engine) decide(ctx context.Context, action *Action, how callOptions, d *Decision) error {
	a, _ := e.attempts.Get().(*attempt)
	if a == nil {
		a = new(attempt)
	}
	a.engine, a.zone, a.ctx, a.mode, a.host.resolver = e, e.zone.Load(), ctx, how.mode, how.resolver
	a.can = e.abilities(action.Agent)
	if how.can != nil {
		a.can = *how.can
	}
	err := a.decide(action, d)
	if errors.Is(err, store.ErrUnknownOutcome) && a.id != "" {
		err = &UnknownOutcomeError{a.id, err}
	}
	if err != nil {
		*d = failure(err)
	} else if a.mode == checking {
		err = incomplete(d, a.misshapen)
	}
	d.HostErr = a.host.errs
	a.request, a.findings = request{}, findings{}
	e.attempts.Put(a)
	return err
}

func (a *attempt) decide(action *Action, d *Decision) (err error) {
	defer recoverInto(&err)
	if err := a.ctx.Err(); err != nil {
		return err
	}
	a.simple, err = a.given.Borrow(action)
	// The verdict binds these arguments, whatever becomes of the caller's.
	switch {
	case err != nil:
		return err
	case a.mode == previewing:
	case a.simple:
		a.given.Args = maps.Clone(a.given.Args)
	default:
		a.given.Args = jsonvalue.Clone(a.given.Args)
	}
	a.now = a.engine.clock.Now()
	if err := checkDigestKey(a.ctx, a.engine, a.now, a.mode != previewing); err != nil {
		return err
	}
	a.turn.Turns = &a.engine.turns
	return a.turn.Retry(a.ctx, func() error { return a.run(d) })
}

func failure(err error) Decision {
	reason := "No decision could be made and recorded, so the action must not run."
	if malformed, ok := errors.AsType[*MalformedError](err); ok {
		reason = malformed.Error()
	}
	return Decision{Outcome: record.Outcome{Verdict: Blocked, Next: Refuse, Reason: reason, Rung: record.RungRule}}
}

func incomplete(d *Decision, misshapen bool) error {
	switch {
	case misshapen:
		return fmt.Errorf("%w: %s", ErrShape, d.Reason)
	case len(d.RequiredContext) > 0:
		return fmt.Errorf("%w: %s", ErrMissing, d.Reason)
	case len(d.Questions) > 0:
		return fmt.Errorf("%w: the rule %s asks: %s", ErrQuestion, d.Rule, d.Questions[0].Text)
	}
	return nil
}
