package ladder

import (
	"context"
	"errors"
	"fmt"
	"time"
)

// A RefusedError is how Do says that the action did not run. Its text is the
// decision's reason, which is written for the agent.
type RefusedError struct{ Decision Decision }

func (e *RefusedError) Error() string { return e.Decision.Reason }

// An UnreportedError means that the action ran, and its report failed. Do not
// run it again: send the Report again.
type UnreportedError struct {
	Report Report
	Err    error
}

func (e *UnreportedError) Error() string {
	return "the action ran, but could not be reported: " + e.Err.Error()
}

func (e *UnreportedError) Unwrap() error { return e.Err }

// ErrNoEffect is what a function under Do returns, or wraps, if it has changed
// nothing. The action's charges and approval are then given back.
var ErrNoEffect = errors.New("it had no effect")

// A DoOption changes how Do works.
type DoOption func(*doOptions)

type doOptions struct {
	wait   bool
	onHold func(Decision)
}

// WaitForReviewer makes Do wait while the action is held, until a person has
// answered or the context ends. If held is not nil, it is called as each wait
// begins, and can tell someone of the review.
func WaitForReviewer(held func(Decision)) DoOption {
	return func(d *doOptions) { d.wait, d.onHold = true, held }
}

// reportTimeout bounds a report that outlives its caller's context.
const reportTimeout = 30 * time.Second

// Do decides on the action and, if it may run, calls run with the final
// arguments and reports how that ended: done with its result, cancelled for
// ErrNoEffect, and failed for another error or a panic, which then goes on. It
// reports even if the context has ended.
//
// It returns what run does. If the action is blocked, held or asked a question,
// the error is a [*RefusedError]; see [WaitForReviewer]. Nobody is prompted, so
// whatever needs a person opens a review.
func (e *Engine) Do(ctx context.Context, action Action, run func(ctx context.Context, args map[string]any) (result any, err error), options ...DoOption) (result any, err error) {
	var how doOptions
	for _, option := range options {
		option(&how)
	}
	d, err := permit(ctx, e, &action, how)
	if err != nil {
		return nil, err
	}
	report := Report{Decision: d.ID, Outcome: Failed}
	defer func() {
		if failure := reportAnyway(ctx, e, report); failure != nil && report.Outcome != Cancelled {
			err = errors.Join(err, &UnreportedError{report, failure})
		} else if failure != nil {
			err = errors.Join(err, fmt.Errorf("cancelling the decision %s: %w", d.ID, failure))
		}
	}()
	if err := ctx.Err(); err != nil {
		report.Outcome = Cancelled
		return nil, err
	}
	result, err = run(context.WithValue(ctx, decisionKey{}, d), d.Args)
	report.Result = result
	_, inner := errors.AsType[cancelledError](err)
	switch {
	case err == nil:
		report.Outcome = Done
	case errors.Is(err, ErrNoEffect) && !inner:
		report.Outcome, err = Cancelled, cancelledError{err}
	}
	return result, err
}

// A cancelledError has already cancelled its own action. It says nothing of an
// outer one, whose function may pass it on after having had an effect.
type cancelledError struct{ error }

func (e cancelledError) Unwrap() error { return e.error }

// permit returns a decision that lets the action run, or an error.
func permit(ctx context.Context, e *Engine, action *Action, how doOptions) (d Decision, err error) {
	can := e.abilities(action.Agent)
	can.Retry = can.Retry || can.Prompt // so that losing the prompt degrades no hold
	can.Prompt, can.Wait = false, can.Wait || how.wait
	for {
		err = e.decide(ctx, action, callOptions{can: &can}, &d)
		if unknown, ok := errors.AsType[*UnknownOutcomeError](err); ok {
			// If this fails too, the error still has the id.
			_ = reportAnyway(ctx, e, Report{Decision: unknown.Decision, Outcome: Cancelled})
		}
		if err != nil || d.Proceed() {
			return d, err
		}
		refused := &RefusedError{d}
		if !how.wait || d.Next != Wait {
			return d, refused
		}
		if how.onHold != nil {
			how.onHold(d)
		}
		review, err := e.Await(ctx, d.Review)
		if err != nil {
			return d, errors.Join(refused, err)
		}
		// Any other ending leaves nothing to try with: a new try would only ask again.
		if review.Status != ReviewApproved && review.Status != ReviewDenied {
			refused.Decision.Reason = fmt.Sprintf("The action did not run: its review was closed unanswered (%s).", review.Status)
			return d, refused
		}
		d = Decision{}
	}
}

func reportAnyway(ctx context.Context, e *Engine, r Report) error {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), reportTimeout)
	defer cancel()
	return e.Report(ctx, r)
}

type decisionKey struct{}

// DecisionFrom returns the decision that lets the function under Do run, for
// its signed verdict or its identifiers. It is the zero Decision elsewhere.
func DecisionFrom(ctx context.Context) Decision {
	d, _ := ctx.Value(decisionKey{}).(Decision)
	return d
}
