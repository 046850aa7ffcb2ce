package ladder_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/rungs/rungs/ladder"
	"github.com/rungs/rungs/ladder/laddertest"
	"github.com/rungs/rungs/ladder/store"
	"github.com/rungs/rungs/record"
)

const heldActions = `
zone: shop
default: allow
actions:
  refund: {guards: [{approval: {role: lead, for: 10m}}]}
  wire: {guards: [{approval: {role: finance}}]}
  post: {guards: [{approval: {}}]}
  cancel: {guards: [{approval: {by: on_behalf_of}}]}`

var customer = ladder.Principal{ID: "u1"}

func succeed(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func failWith(t *testing.T, want, err error) {
	t.Helper()
	if !errors.Is(err, want) {
		t.Errorf("the error is %v, want %v", err, want)
	}
}

func TestAwaitEndsWithTheAnswer(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		shared := ladder.WithStore(store.NewMemory())
		waiter, other := newEngine(t, heldActions, shared), newEngine(t, heldActions, shared)
		for answerer, within := range map[*ladder.Engine]time.Duration{waiter: 0, other: time.Second} {
			id := decide(t, waiter, refundOf(int(within)), ladder.Wait).Review
			answered := time.Now().Add(time.Minute)
			time.AfterFunc(time.Minute, func() { approve(t, answerer, id) })
			review, err := waiter.Await(t.Context(), id)
			if late := time.Since(answered); err != nil || review.Status != ladder.ReviewApproved || review.ClosedBy != lead.ID || late > within {
				t.Errorf("Await = %s by %q, %v, %s after the answer", review.Status, review.ClosedBy, err, late)
			}
		}
	})
}

func TestAwaitEndsWithoutAnAnswer(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		clock := laddertest.NewClock(start)
		engine := newEngine(t, heldActions, ladder.WithClock(clock))
		id := decide(t, engine, refundOf(1), ladder.Wait).Review
		ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
		defer cancel()
		_, err := engine.Await(ctx, id)
		failWith(t, context.DeadlineExceeded, err)

		review, err := engine.Review(t.Context(), id)
		if err != nil || review.Status != ladder.ReviewOpen || review.Action.Name != "refund" {
			t.Fatalf("Review = %+v, %v", review, err)
		}
		time.AfterFunc(time.Minute, func() { clock.Advance(review.Expires.Sub(start)) })
		for _, id := range []string{id, "", "rev-none", "\x00é"} {
			_, err = engine.Await(t.Context(), id)
			failWith(t, ladder.ErrNotFound, err)
		}
	})
}

func TestDoWaitsForAReviewer(t *testing.T) {
	for name, tc := range map[string]struct {
		end func(ctx context.Context, engine *ladder.Engine, review string) error
		// want is the refusal's verdict, or empty if the function runs.
		want record.Verdict
	}{
		"approved": {func(ctx context.Context, engine *ladder.Engine, review string) error {
			return engine.Answer(ctx, review, ladder.Answer{By: lead, Approve: true})
		}, ""},
		"denied": {func(ctx context.Context, engine *ladder.Engine, review string) error {
			return engine.Answer(ctx, review, ladder.Answer{By: lead})
		}, ladder.Blocked},
		"withdrawn": {func(ctx context.Context, engine *ladder.Engine, review string) error {
			return engine.Withdraw(ctx, review, "host", "")
		}, ladder.ApprovalRequired},
		"never answered": {func(context.Context, *ladder.Engine, string) error { return nil }, ladder.ApprovalRequired},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				shared := ladder.WithStore(store.NewMemory())
				engine, other := newEngine(t, heldActions, shared), newEngine(t, heldActions, shared)
				ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
				defer cancel()
				refund, waits := refundOf(300), 0
				refund.ID = "call-1"
				result, err := engine.Do(ctx, refund, returning("ran", nil), ladder.WaitForReviewer(func(d ladder.Decision) {
					waits++
					time.AfterFunc(time.Second, func() { succeed(t, tc.end(ctx, other, d.Review)) })
				}))
				if waits != 1 || (result == "ran") != (tc.want == "") || errors.Is(err, context.DeadlineExceeded) != (name == "never answered") {
					t.Fatalf("Do = %v, %v, after %d waits", result, err, waits)
				}
				if tc.want != "" && refusalIn(t, err).Verdict != tc.want {
					t.Errorf("the verdict is %s", refusalIn(t, err).Verdict)
				}
			})
		})
	}
}

func TestAWithdrawnReviewTakesNoAnswer(t *testing.T) {
	engine := newEngine(t, heldActions)
	id := decide(t, engine, refundOf(1), ladder.Wait).Review
	succeed(t, engine.Withdraw(t.Context(), id, "host", "The agent gave up."))
	failWith(t, ladder.ErrReviewClosed, engine.Withdraw(t.Context(), id, "host", ""))
	failWith(t, ladder.ErrReviewClosed, engine.Answer(t.Context(), id, ladder.Answer{By: lead, Approve: true}))
	review, _ := engine.Review(t.Context(), id)
	journal, _ := engine.Journal(t.Context(), ladder.Query{Kind: record.KindWithdrawal})
	if listed := inbox(t, engine, ladder.ReviewQuery{}); review.Status != ladder.ReviewWithdrawn || len(listed) > 0 || len(journal.Records) != 1 {
		t.Errorf("it is %s, with %v listed and %d entries", review.Status, listed, len(journal.Records))
	}
	if decide(t, engine, refundOf(1), ladder.Wait).Review == id {
		t.Error("a later attempt opened no other review")
	}
}

func TestAnAnswerCanBeTakenBack(t *testing.T) {
	const asks = `
zone: z
default: allow
ask: {behavior: hold}
facts: {rude: {type: bool, ask: "Is it rude?", about: session}}
policies: [{id: p, rules: [{id: kind, statement: Be kind., severity: hard_block, actions: [post], when: facts.rude}]}]`
	for name, tc := range map[string]struct {
		policy  string
		answer  ladder.Answer
		inForce record.Next
	}{
		"a denial":            {heldActions, ladder.Answer{By: lead}, ladder.Refuse},
		"an unspent approval": {heldActions, ladder.Answer{By: lead, Approve: true}, ""},
		"a standing approval": {asks, ladder.Answer{By: lead, Approve: true, Reach: ladder.ReachZone}, ladder.Run},
		"a standing denial":   {asks, ladder.Answer{By: lead, Reach: ladder.ReachZone}, ladder.Refuse},
	} {
		t.Run(name, func(t *testing.T) {
			engine, post := newEngine(t, tc.policy), action("post", nil)
			// The agent answers no question, so that in the end a person is asked.
			try := func() (d ladder.Decision) {
				for asked := true; asked; asked = len(d.Questions) > 0 {
					d, _ = engine.Decide(t.Context(), post)
				}
				return d
			}
			id := try().Review
			succeed(t, engine.Answer(t.Context(), id, tc.answer))
			for i := 0; i < 2 && tc.inForce != ""; i++ {
				if d := try(); d.Next != tc.inForce {
					t.Fatalf("under the answer, next is %s: %s", d.Next, d.Reason)
				}
			}
			failWith(t, ladder.ErrOwnAction, engine.Retract(t.Context(), id, post.Principal, ""))
			succeed(t, engine.Retract(t.Context(), id, lead, "A mistake."))
			failWith(t, ladder.ErrNotFound, engine.Retract(t.Context(), id, lead, ""))
			if d := try(); d.Next != ladder.Wait || d.Review == id {
				t.Errorf("once it is taken back, next is %s: %s", d.Next, d.Reason)
			}
		})
	}
}

func TestOnlyThePersonActedForConfirms(t *testing.T) {
	engine, cancel := newEngine(t, heldActions), forCustomer(action("cancel", nil))
	id := decide(t, engine, cancel, ladder.Wait).Review
	for _, by := range []ladder.Principal{lead, cancel.Principal, {ID: "U1"}, {ID: "u1", OnBehalfOf: &lead}} {
		if err := engine.Answer(t.Context(), id, ladder.Answer{By: by, Approve: true}); err == nil {
			t.Fatalf("%+v confirmed", by)
		}
	}
	succeed(t, engine.Answer(t.Context(), id, ladder.Answer{By: customer}))
	decide(t, engine, cancel, ladder.Refuse)
	id = decide(t, engine, cancel, ladder.Wait).Review
	succeed(t, engine.Answer(t.Context(), id, ladder.Answer{By: customer, Approve: true}))
	decide(t, engine, cancel, ladder.Run)
	decide(t, engine, cancel, ladder.Wait)
}

func TestAHostGivesTheYesThatItHolds(t *testing.T) {
	engine, cancel, refund := newEngine(t, heldActions), forCustomer(action("cancel", nil)), forCustomer(refundOf(1))
	cancel.ConfirmedBy = "u2"
	if d, _ := engine.Decide(t.Context(), cancel); d.LetThrough() {
		t.Error("another person's yes counted")
	}
	cancel.ConfirmedBy = ""
	decide(t, engine, cancel, ladder.Wait)
	cancel.ConfirmedBy, refund.ConfirmedBy = "u1", "u1"
	d := decide(t, engine, cancel, ladder.Run)
	answers, asked := open(t, d.Record).Answers, inbox(t, engine, ladder.ReviewQuery{})
	if !d.Has(record.FlagConfirmed) || len(answers) != 1 || !slices.Equal(answers[0].By, []string{"u1"}) || len(asked) > 0 {
		t.Errorf("flags %v and answers %v, with %v still asked", d.Flags, answers, asked)
	}
	decide(t, engine, refund, ladder.Wait) // it is no lead's approval
}

func TestForSetsHowLongAnApprovalLasts(t *testing.T) {
	for after, want := range map[time.Duration]record.Next{9 * time.Minute: ladder.Run, 11 * time.Minute: ladder.Wait} {
		clock := laddertest.NewClock(start)
		engine := newEngine(t, heldActions, ladder.WithClock(clock))
		approve(t, engine, decide(t, engine, refundOf(1), ladder.Wait).Review)
		clock.Advance(after)
		decide(t, engine, refundOf(1), want)
	}
}

// inbox returns the ids on all the pages.
func inbox(t *testing.T, engine *ladder.Engine, q ladder.ReviewQuery) (ids []string) {
	t.Helper()
	for more := true; more; more = q.Cursor != "" {
		page, err := engine.Inbox(t.Context(), q)
		if err != nil || q.Limit > 0 && len(page.Reviews) > q.Limit {
			t.Fatalf("a page of %d, %v", len(page.Reviews), err)
		}
		for _, review := range page.Reviews {
			ids = append(ids, review.ID)
		}
		q.Cursor = page.Cursor
	}
	return ids
}

func TestTheInboxIsPagedByRoleOldestFirst(t *testing.T) {
	clock := laddertest.NewClock(start)
	engine := newEngine(t, heldActions, ladder.WithClock(clock))
	var names, ids []string
	for i := range 20 {
		clock.Advance(time.Second)
		names = append(names, []string{"refund", "wire", "post", "cancel"}[i%4])
		ids = append(ids, decide(t, engine, forCustomer(action(names[i], object{"n": i})), ladder.Wait).Review)
	}
	approve(t, engine, ids[0])
	for _, tc := range []struct {
		query ladder.ReviewQuery
		names []string
	}{
		{ladder.ReviewQuery{}, names},
		{ladder.ReviewQuery{Roles: []string{"lead"}}, []string{"refund"}},
		{ladder.ReviewQuery{Roles: []string{"lead", "finance", "lead"}, Anyone: true}, []string{"refund", "wire", "post"}},
		{ladder.ReviewQuery{Person: "u1"}, []string{"cancel"}},
		{ladder.ReviewQuery{Roles: []string{"legal"}, Person: "u2"}, nil},
	} {
		var want []string
		for i := 1; i < len(ids); i++ {
			if slices.Contains(tc.names, names[i]) {
				want = append(want, ids[i])
			}
		}
		for _, tc.query.Limit = range []int{0, 1, 4} {
			if got := inbox(t, engine, tc.query); !slices.Equal(got, want) {
				t.Errorf("%+v lists %v, want %v", tc.query, got, want)
			}
		}
	}
	_, err := engine.Inbox(t.Context(), ladder.ReviewQuery{Cursor: "2"})
	failWith(t, store.ErrCursor, err)
}

func BenchmarkInbox(b *testing.B) {
	for _, reviews := range []int{100, 100_000} {
		b.Run(fmt.Sprint(reviews), func(b *testing.B) {
			engine := newEngine(b, heldActions)
			for i := range reviews {
				decide(b, engine, refundOf(i), ladder.Wait)
			}
			for role, want := range map[string]int{"lead": 100, "finance": 0} {
				b.Run(fmt.Sprint("page of ", want), func(b *testing.B) {
					b.ReportAllocs()
					for b.Loop() {
						page, err := engine.Inbox(b.Context(), ladder.ReviewQuery{Roles: []string{role}})
						if err != nil || len(page.Reviews) != want {
							b.Fatalf("%d reviews, %v", len(page.Reviews), err)
						}
					}
				})
			}
		})
	}
}
