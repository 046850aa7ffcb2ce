package ladder_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/rungs/rungs/ladder"
	"github.com/rungs/rungs/ladder/store"
	"github.com/rungs/rungs/record"
)

const oneRefund = `
zone: shop
default: allow
facts: {receipt: {type: string, about: session, evidence: [{from: refund, value: result.receipt}]}}
actions:
  refund: {guards: [{policy: once}]}
  mail: {guards: [{require: args.receipt == facts.receipt}]}
reusable: {once: {budget: {limit: 1, window: session}}}
policies: [{id: p, rules: [{id: cap, statement: Too much., severity: hard_block, actions: [refund], when: args.amount > 500}]}]`

func refundOf(amount int) ladder.Action { return action("refund", object{"amount": amount}) }

func returning(result any, err error) func(context.Context, object) (any, error) {
	return func(context.Context, object) (any, error) { return result, err }
}

func neverRuns(t *testing.T) func(context.Context, object) (any, error) {
	return func(context.Context, object) (any, error) {
		t.Error("the function ran")
		return nil, nil
	}
}

// reported returns the outcomes of the journal's reports.
func reported(t *testing.T, engine *ladder.Engine) string {
	t.Helper()
	page, err := engine.Journal(t.Context(), ladder.Query{Kind: record.KindReport})
	if err != nil {
		t.Fatal(err)
	}
	var outcomes []string
	for _, sealed := range page.Records {
		event, err := sealed.Event()
		if err != nil {
			t.Fatal(err)
		}
		outcomes = append(outcomes, event.Result)
	}
	return strings.Join(outcomes, " ")
}

func refusalIn(t *testing.T, err error) ladder.Decision {
	t.Helper()
	refused, ok := errors.AsType[*ladder.RefusedError](err)
	if !ok {
		t.Fatalf("%v is not a refusal", err)
	}
	return refused.Decision
}

func TestDoReportsHowTheFunctionEnded(t *testing.T) {
	errBank := errors.New("the bank is down")
	for name, tc := range map[string]struct {
		err     error
		cancels bool
		outcome string
		// again is what becomes of a second refund, and mail of one that cites the receipt.
		again, mail record.Next
	}{
		"done":                {nil, false, "done", ladder.Refuse, ladder.Run},
		"failed":              {errBank, false, "failed", ladder.Refuse, ladder.Refuse},
		"no effect":           {fmt.Errorf("%w, so %w", errBank, ladder.ErrNoEffect), false, "cancelled", ladder.Run, ladder.Refuse},
		"done, but too late":  {nil, true, "done", ladder.Refuse, ladder.Run},
		"ended by its caller": {context.Canceled, true, "failed", ladder.Refuse, ladder.Refuse},
	} {
		t.Run(name, func(t *testing.T) {
			engine := newEngine(t, oneRefund)
			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			result, err := engine.Do(ctx, refundOf(80), func(context.Context, object) (any, error) {
				if tc.cancels {
					cancel()
				}
				return object{"receipt": "R1"}, tc.err
			})
			if !errors.Is(err, tc.err) || !cmp.Equal(result, object{"receipt": "R1"}) || reported(t, engine) != tc.outcome {
				t.Errorf("Do = %v, %v, and reported %q", result, err, reported(t, engine))
			}
			decide(t, engine, action("mail", object{"receipt": "R1"}), tc.mail)
			decide(t, engine, refundOf(80), tc.again)
		})
	}
}

func TestDoReportsAPanicAndLetsItGoOn(t *testing.T) {
	engine := newEngine(t, oneRefund)
	defer func() {
		if cause := recover(); cause != "oops" || reported(t, engine) != "failed" {
			t.Errorf("recovered %v, and reported %q", cause, reported(t, engine))
		}
	}()
	_, _ = engine.Do(t.Context(), refundOf(80), func(context.Context, object) (any, error) { panic("oops") })
}

func TestDoRunsWithTheFinalArgumentsAndItsDecision(t *testing.T) {
	engine := newEngine(t, "{zone: z, default: allow, actions: {refund: {guards: [{update: {amount: price}}]}}}",
		ladder.WithUpdate("price", func(context.Context, ladder.Call) (any, error) { return 25, nil }))
	got, err := engine.Do(t.Context(), refundOf(80), func(ctx context.Context, args object) (any, error) {
		return fmt.Sprint(args, " ", ladder.DecisionFrom(ctx).Verdict), nil
	})
	if got != "map[amount:25] allowed" || err != nil || ladder.DecisionFrom(t.Context()).Proceed() {
		t.Errorf("Do = %v, %v", got, err)
	}
}

func TestDoRunsNothingThatIsRefused(t *testing.T) {
	engine := newEngine(t, oneRefund)
	_, err := engine.Do(t.Context(), refundOf(900), neverRuns(t))
	if d := refusalIn(t, err); d.Rule != "cap" || err.Error() != "Too much." || open(t, d.Record).ID != d.ID {
		t.Errorf("refused by %q: %v", d.Rule, err)
	}
	_, err = engine.Do(t.Context(), ladder.Action{Name: "refund"}, neverRuns(t))
	if _, malformed := errors.AsType[*ladder.MalformedError](err); !malformed {
		t.Errorf("with no principal: %v", err)
	}
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := engine.Do(ended, refundOf(80), neverRuns(t)); !errors.Is(err, context.Canceled) || reported(t, engine) != "" {
		t.Errorf("with an ended context: %v, and reported %q", err, reported(t, engine))
	}
}

func TestDoNeverLeavesItToAPrompt(t *testing.T) {
	engine := newEngine(t, "{zone: z, default: allow, actions: {refund: {guards: [{approval: {}}]}}}")
	refund := refundOf(80)
	refund.Agent = "claude-code"
	_, err := engine.Do(t.Context(), refund, neverRuns(t))
	if d := refusalIn(t, err); d.Next != ladder.Wait || d.Review == "" {
		t.Errorf("next is %s, with the review %q", d.Next, d.Review)
	}
}

// An afterCommit store lets a test change what a commit returns.
type afterCommit struct {
	store.Store
	then func(store.Commit, error) error
}

func (s afterCommit) Commit(ctx context.Context, namespace string, c store.Commit) error {
	return s.then(c, s.Store.Commit(ctx, namespace, c))
}

func TestDoGivesBackWhatItSpentAndCouldNotUse(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	for _, tc := range []struct {
		caller context.Context
		fault  func() error
		want   error
	}{
		{t.Context(), func() error { return store.ErrUnknownOutcome }, store.ErrUnknownOutcome},
		{ctx, func() error { cancel(); return nil }, context.Canceled},
	} {
		struck := false
		engine := newEngine(t, oneRefund, ladder.WithStore(afterCommit{store.NewMemory(), func(c store.Commit, err error) error {
			if struck || c.Entry.Kind != record.KindDecision {
				return err
			}
			struck = true
			return tc.fault()
		}}))
		if _, err := engine.Do(tc.caller, refundOf(80), neverRuns(t)); !errors.Is(err, tc.want) || reported(t, engine) != "cancelled" {
			t.Errorf("Do = %v, want %v, and reported %q", err, tc.want, reported(t, engine))
		}
		decide(t, engine, refundOf(80), ladder.Run)
	}
}

func TestDoSaysThatAnActionRanUnreported(t *testing.T) {
	engine := newEngine(t, oneRefund)
	notJSON := make(chan int)
	result, err := engine.Do(t.Context(), refundOf(80), returning(notJSON, nil))
	unreported, ok := errors.AsType[*ladder.UnreportedError](err)
	if !ok || result != notJSON || !errors.Is(err, ladder.ErrInvalid) {
		t.Fatalf("Do = %v, %v", result, err)
	}
	unreported.Report.Result = object{"receipt": "R1"}
	if err := engine.Report(t.Context(), unreported.Report); err != nil || reported(t, engine) != "done" {
		t.Errorf("sending it again: %v", err)
	}
}

// A function may change something, and then pass on the error of another that did not.
func TestAnInnerNoEffectDoesNotUndoTheOuterAction(t *testing.T) {
	engine := newEngine(t, oneRefund)
	_, err := engine.Do(t.Context(), refundOf(80), func(ctx context.Context, _ object) (any, error) {
		return engine.Do(ctx, action("notify", nil), returning(nil, ladder.ErrNoEffect))
	})
	if got := reported(t, engine); got != "failed cancelled" || !errors.Is(err, ladder.ErrNoEffect) {
		t.Errorf("reported %q, with %v", got, err)
	}
}

type refundInput struct {
	Amount int64  `json:"amount"`
	Note   string `json:"-"`
}

type refundOutput struct {
	Receipt string `json:"receipt"`
}

func TestGuardWrapsATypedFunction(t *testing.T) {
	engine := newEngine(t, oneRefund)
	refund := ladder.Guard(engine, "refund", func(_ context.Context, in refundInput) (refundOutput, error) {
		return refundOutput{fmt.Sprint("R", in.Amount, in.Note)}, nil
	})
	_, err := refund(t.Context(), refundInput{Amount: 80})
	if _, malformed := errors.AsType[*ladder.MalformedError](err); !malformed || !strings.Contains(err.Error(), "ladder.As") {
		t.Errorf("with no caller: %v", err)
	}
	ctx := ladder.As(t.Context(), action("", nil))
	if out, err := refund(ctx, refundInput{Amount: 900}); refusalIn(t, err).Rule != "cap" || out.Receipt != "" {
		t.Errorf("a refund of 900 = %v, %v", out, err)
	}
	// The note was not judged, so the function does not get it. No digit is lost.
	if out, err := refund(ctx, refundInput{-(1<<53 + 1), "unseen"}); err != nil || out.Receipt != "R-9007199254740993" {
		t.Errorf("a refund = %v, %v", out, err)
	}
	decide(t, engine, action("mail", object{"receipt": "R-9007199254740993"}), ladder.Run)
}

func TestGuardRefusesWhatDoesNotFit(t *testing.T) {
	engine := newEngine(t, "{zone: z, default: allow, actions: {refund: {guards: [{update: {amount: price}}]}}}",
		ladder.WithUpdate("price", func(context.Context, ladder.Call) (any, error) { return 2.5, nil }))
	ctx := ladder.As(t.Context(), action("", nil))
	refund := ladder.Guard(engine, "refund", func(ctx context.Context, _ refundInput) (any, error) { return neverRuns(t)(ctx, nil) })
	if _, err := refund(ctx, refundInput{}); !errors.Is(err, ladder.ErrNoEffect) || reported(t, engine) != "cancelled" {
		t.Errorf("with a fraction for an integer: %v, and reported %q", err, reported(t, engine))
	}
	_, err := ladder.Guard(engine, "echo", func(_ context.Context, in string) (string, error) { return in, nil })(ctx, "text")
	if _, malformed := errors.AsType[*ladder.MalformedError](err); !malformed {
		t.Errorf("with an input that is no object: %v", err)
	}
}

const confirmedCancel = "{zone: z, default: allow, actions: {cancel: {guards: [{approval: {by: on_behalf_of}}]}}}"

func forCustomer(a ladder.Action) ladder.Action {
	a.Principal.OnBehalfOf = &ladder.Principal{ID: "u1"}
	return a
}

func TestAConfirmationInAContextIsForOneCallOfItsAction(t *testing.T) {
	engine := newEngine(t, confirmedCancel)
	var cancel func(context.Context, object) (any, error)
	cancel = ladder.Guard(engine, "cancel", func(ctx context.Context, in object) (any, error) {
		_, err := cancel(ctx, in)
		return refusalIn(t, err).Next, nil
	})
	caller := forCustomer(action("cancel", object{"order": "A"}))
	caller.ConfirmedBy = "u1"
	ctx := ladder.As(t.Context(), caller)
	if _, err := cancel(ctx, object{"order": "B"}); err == nil {
		t.Error("the yes to one order cancelled another")
	}
	if inner, err := cancel(ctx, caller.Args); err != nil || inner != ladder.Wait {
		t.Errorf("the confirmed call: %v; the one inside it: %v", err, inner)
	}
	if _, err := cancel(ctx, caller.Args); err == nil {
		t.Error("one yes ran twice")
	}
}
