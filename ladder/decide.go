package ladder

import (
	"context"
	"errors"
	"fmt"

	"github.com/rungs/rungs/internal/jsonvalue"
	"github.com/rungs/rungs/ladder/internal/state"
	"github.com/rungs/rungs/record"
)

// A Decision is the answer for one attempt. The zero Decision does not proceed.
// The caller owns it.
//
// Its Outcome gives it Verdict, Next, Reason, Rule, Rung, Phase, Flags,
// Questions, RequiredContext, Review and Would, and the method Proceed.
type Decision struct {
	// ID is also the record's.
	ID string `json:"id,omitempty"`
	record.Outcome
	// Args are the final arguments. The verdict is for these and no others.
	Args map[string]any `json:"args,omitempty"`
	// Identifiers are what the person has declared in this session, unverified.
	Identifiers map[string]any `json:"identifiers,omitempty"`
	// SignedVerdict is a compact JWS, if the engine has a signer.
	SignedVerdict string        `json:"signed_verdict,omitempty"`
	Record        record.Sealed `json:"record,omitempty"`
	// HostErr joins the errors and panics of the host's own functions, for its
	// logs. Their text may hold anything, so it is in no reason and no record.
	HostErr error `json:"-"`
}

// Decide says whether the action may run, and records the answer. What is
// missing comes back as RequiredContext or Questions.
//
// It returns an error only for a malformed action (a [*MalformedError]), a
// failed store or signer, or a context that has ended. The decision beside an
// error is blocked. The action's maps are neither changed nor kept.
func (e *Engine) Decide(ctx context.Context, action Action) (decision Decision, err error) {
	err = e.decide(ctx, &action, deciding, &decision)
	return decision, err
}

// Check is a strict Decide, for callers that cannot be asked. A wrong shape, a
// missing value or a question is an [Incomplete] error beside the blocked
// decision, and counts no refusal.
func (e *Engine) Check(ctx context.Context, action Action) (decision Decision, err error) {
	err = e.decide(ctx, &action, checking, &decision)
	return decision, err
}

// Preview says what Decide would, for menus and batches. It reads state and
// changes none. It skips smart, check and update guards, and whatever reads an
// updated argument, so Decide may still refuse what it allows. It has no
// record, and never proceeds, and its Args may be the action's own map.
func (e *Engine) Preview(ctx context.Context, action Action) (decision Decision, err error) {
	err = e.decide(ctx, &action, previewing, &decision)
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

// A manner is one of the three ways to ask.
type manner uint8

const (
	deciding manner = iota
	checking
	previewing
)

func (e *Engine) decide(ctx context.Context, action *Action, manner manner, d *Decision) error {
	p, _ := e.passes.Get().(*pass)
	if p == nil {
		p = new(pass)
	}
	defer e.release(p)
	p.engine, p.zone, p.ctx, p.manner = e, e.zone.Load(), ctx, manner
	if err := p.decide(action); err != nil {
		*d = p.failure(err)
		return err
	}
	if p.answer(d); manner == checking {
		return p.incomplete(d)
	}
	return nil
}

func (e *Engine) release(p *pass) {
	p.request = request{}
	p.try = try{}
	e.passes.Put(p)
}

func (p *pass) decide(action *Action) (err error) {
	defer recoverInto(&err)
	if err := p.ctx.Err(); err != nil {
		return err
	}
	if err := p.given.Borrow(action); err != nil {
		return err
	}
	// The verdict binds these arguments, whatever becomes of the caller's.
	if p.manner != previewing {
		p.given.Args = jsonvalue.Clone(p.given.Args)
	}
	p.now = p.engine.clock.Now()
	return state.Retry(p.ctx, p.run)
}

func (p *pass) failure(err error) Decision {
	reason := "No decision could be made and recorded, so the action must not run."
	if malformed, ok := errors.AsType[*MalformedError](err); ok {
		reason = malformed.Error()
	}
	outcome := record.Outcome{Verdict: Blocked, Next: Refuse, Reason: reason, Rung: record.RungRule}
	return Decision{Outcome: outcome, HostErr: p.hostErr}
}

// answer fills in the decision as the caller gets it.
func (p *pass) answer(d *Decision) {
	d.ID, d.Outcome, d.Args, d.Identifiers = p.rec.ID, p.rec.Outcome, p.action.Args, p.identifiers
	d.SignedVerdict, d.Record, d.HostErr = p.rec.SignedVerdict, p.sealed, p.hostErr
	// The caller may read what the record must not: its own action's text.
	if o := p.refusal; o != nil && o.HostReason != "" && !quotes(o.HostReason, p.secrets()) {
		d.Reason = sentences(o.Reason, o.HostReason)
	}
}

func (p *pass) incomplete(d *Decision) error {
	switch {
	case p.refusal != nil && p.refusal.Misshapen:
		return fmt.Errorf("%w: %s", ErrShape, d.Reason)
	case len(d.RequiredContext) > 0:
		return fmt.Errorf("%w: %s", ErrMissing, d.Reason)
	case len(d.Questions) > 0:
		return fmt.Errorf("%w: the rule %s asks: %s", ErrQuestion, d.Rule, d.Questions[0].Text)
	}
	return nil
}
