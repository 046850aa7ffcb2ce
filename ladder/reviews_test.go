package ladder_test

import (
	"context"
	"errors"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/rungs/rungs/ladder"
	"github.com/rungs/rungs/ladder/store"
	"github.com/rungs/rungs/record"
)

func TestEachRoleMustApprove(t *testing.T) {
	engine := newEngine(t, "{zone: z, default: allow, actions: {pay: {guards: [{approval: {role: lead}}, {approval: {role: finance}}]}}}")
	pay := action("pay", nil)
	pay.Principal.OnBehalfOf = &ladder.Principal{ID: "customer"}
	review := decide(t, engine, pay, ladder.Wait).Review
	inboxes := func(want ...int) {
		t.Helper()
		for i, role := range []string{"lead", "finance", "legal", ""} {
			if got, err := engine.Reviews(t.Context(), role); err != nil || len(got) != want[i] {
				t.Errorf("the inbox of %q has %d, %v; want %d", role, len(got), err, want[i])
			}
		}
	}
	answer := func(id, role string, want error) {
		t.Helper()
		by := ladder.Principal{ID: id, Roles: []string{role}}
		if err := engine.Answer(t.Context(), review, ladder.Answer{By: by, Approve: true}); !errors.Is(err, want) {
			t.Errorf("Answer by %q = %v, want %v", id, err, want)
		}
	}

	answer("", "lead", ladder.ErrInvalid)
	answer("agent", "lead", ladder.ErrOwnAction)
	answer("customer", "lead", ladder.ErrOwnAction)
	answer("counsel", "legal", ladder.ErrRole)
	inboxes(1, 1, 0, 1)
	answer("lead", "lead", nil)
	inboxes(0, 1, 0, 1)
	if again := decide(t, engine, pay, ladder.Wait).Review; again != review {
		t.Errorf("a retry opened %s beside %s", again, review)
	}
	answer("cfo", "finance", nil)
	inboxes(0, 0, 0, 0)
	answer("cfo", "finance", ladder.ErrReviewClosed)

	got := open(t, decide(t, engine, pay, ladder.Run).Record).Answers
	if diff := cmp.Diff([]record.Consent{{Review: review, By: []string{"lead", "cfo"}, Approved: true}}, got); diff != "" {
		t.Error(diff)
	}
}

func TestADenialOutlastsTheModelsDoubt(t *testing.T) {
	opinion := ladder.OpinionAsk
	engine := newEngine(t, "{zone: z, default: allow, actions: {pay: {guards: [{policy: fraud}]}}, reusable: {fraud: {smart: m}}}",
		ladder.WithSmart("m", func(context.Context, ladder.Call) (ladder.Opinion, error) { return opinion, nil }))
	review := decide(t, engine, action("pay", nil), ladder.Wait).Review
	if err := engine.Answer(t.Context(), review, ladder.Answer{By: lead}); err != nil {
		t.Fatal(err)
	}
	opinion = ladder.OpinionPass
	decide(t, engine, action("pay", nil), ladder.Refuse)
	decide(t, engine, action("pay", object{"other": true}), ladder.Run)
}

func TestReportNeedsADecisionThatLetAnActionThrough(t *testing.T) {
	now := start
	engine := newEngine(t, capPolicy, ladder.WithClock(ladder.ClockFunc(func() time.Time { return now })))
	refused := decide(t, engine, action("pay", object{"amount": 150}), ladder.Refuse)
	stale := decide(t, engine, action("pay", object{"amount": 1}), ladder.Run)
	now = now.Add(24 * time.Hour)
	fresh := decide(t, engine, action("pay", object{"amount": 1}), ladder.Run)
	for _, tc := range []struct {
		report ladder.Report
		want   error
	}{
		{ladder.Report{Decision: refused.ID, Outcome: ladder.Done}, ladder.ErrNotFound},
		{ladder.Report{Decision: stale.ID, Outcome: ladder.Done}, ladder.ErrNotFound},
		{ladder.Report{Decision: "cns-none", Outcome: ladder.Done}, ladder.ErrNotFound},
		{ladder.Report{Session: "s1", ID: "none", Outcome: ladder.Done}, ladder.ErrNotFound},
		{ladder.Report{Outcome: ladder.Done}, ladder.ErrInvalid},
		{ladder.Report{Decision: fresh.ID}, ladder.ErrInvalid},
		{ladder.Report{Decision: fresh.ID, Outcome: ladder.Done}, nil},
	} {
		if err := engine.Report(t.Context(), tc.report); !errors.Is(err, tc.want) {
			t.Errorf("Report(%+v) = %v, want %v", tc.report, err, tc.want)
		}
	}
}

func TestBudgetWindowsFollowTheCalendar(t *testing.T) {
	// Paris springs forward at 01:00 UTC on 28 March 2027, and falls back at
	// 01:00 UTC on 31 October. Each pair is a window's first and last second.
	for _, tc := range []struct{ window, zone, first, last string }{
		{"day", "Europe/Paris", "2027-03-27T23:00:00Z", "2027-03-28T21:59:59Z"},
		{"day", "Europe/Paris", "2027-10-30T22:00:00Z", "2027-10-31T22:59:59Z"},
		{"hour", "Europe/Paris", "2027-10-31T00:00:00Z", "2027-10-31T00:59:59Z"},
		{"hour", "Asia/Kolkata", "2027-01-15T09:30:00Z", "2027-01-15T10:29:59Z"},
		{"month", "Europe/Paris", "2027-09-30T22:00:00Z", "2027-10-31T22:59:59Z"},
		{"minute", "UTC", "2027-01-15T10:00:00Z", "2027-01-15T10:00:59Z"},
	} {
		t.Run(tc.window+" from "+tc.first, func(t *testing.T) {
			var now time.Time
			engine := newEngine(t, `
zone: z
default: allow
actions: {pay: {guards: [{policy: b}]}}
reusable: {b: {budget: {limit: 1, window: `+tc.window+`, timezone: `+tc.zone+`}}}`,
				ladder.WithStore(store.NewMemory()), ladder.WithClock(ladder.ClockFunc(func() time.Time { return now })))
			at := func(instant string, offset time.Duration, want record.Next) {
				t.Helper()
				parsed, _ := time.Parse(time.RFC3339, instant)
				now = parsed.Add(offset)
				decide(t, engine, action("pay", nil), want)
			}
			at(tc.first, -time.Second, ladder.Run)
			at(tc.first, 0, ladder.Run)
			at(tc.last, 0, ladder.Refuse)
			at(tc.last, time.Second, ladder.Run)
		})
	}
}
