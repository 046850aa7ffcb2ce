package ladder_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"runtime"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/rungs/rungs/ladder"
	"github.com/rungs/rungs/ladder/laddertest"
	"github.com/rungs/rungs/ladder/store"
	"github.com/rungs/rungs/record"
)

func describe(events []ladder.Event) (lines []string) {
	for _, e := range events {
		lines = append(lines, strings.Join(strings.Fields(fmt.Sprintln(e.Kind, e.Action, e.Verdict, e.Result, e.Status, e.By)), " "))
	}
	return lines
}

func TestAListenerIsToldOfEachCommitInOrder(t *testing.T) {
	type key struct{}
	var (
		engine *ladder.Engine
		events []ladder.Event
	)
	engine = newEngine(t, heldActions, ladder.WithListener(func(ctx context.Context, e ladder.Event) {
		events = append(events, e)
		if e.Kind == record.KindDecision {
			if stored, err := engine.Record(ctx, e.ID); err != nil || stored != e.Entry || ctx.Value(key{}) != "mine" {
				t.Errorf("told before the commit, or without the caller's values: %v", err)
			}
		}
	}))
	ctx, cancel := context.WithCancel(context.WithValue(t.Context(), key{}, "mine"))
	refund := action("refund", object{"card": "4111-1111"})
	_, err := engine.Preview(ctx, refund)
	succeed(t, err)
	_, err = engine.Do(ctx, refund, returning("4111-1111", nil), ladder.WaitForReviewer(func(d ladder.Decision) { approve(t, engine, d.Review) }))
	cancel()
	succeed(t, errors.Join(err, engine.Flush(t.Context())))

	want := []string{
		"decision refund approval_required", "review.opened refund open",
		"answer approved", "review.closed refund approved lead",
		"decision refund allowed", "report done",
	}
	if diff := cmp.Diff(want, describe(events)); diff != "" {
		t.Error(diff)
	}
	if text, _ := json.Marshal(events); strings.Contains(fmt.Sprint(events)+string(text), "4111-1111") {
		t.Error("an event holds an argument")
	}
}

func TestAListenerIsToldNothingOfAFailedCommit(t *testing.T) {
	errDown := errors.New("the store is down")
	engine := newEngine(t, heldActions,
		ladder.WithStore(afterCommit{store.NewMemory(), func(c store.Commit, err error) error {
			if c.Entry.Kind == record.KindDecision {
				return errDown
			}
			return err
		}}),
		ladder.WithListener(func(_ context.Context, e ladder.Event) { t.Errorf("told of %s", e.Kind) }))
	_, err := engine.Decide(t.Context(), refundOf(1))
	failWith(t, errDown, err)
	succeed(t, engine.Flush(t.Context()))
}

func TestAListenerChangesNothing(t *testing.T) {
	var spoiled int
	var roles []string
	engine := newEngine(t, heldActions,
		ladder.WithListener(func(_ context.Context, e ladder.Event) {
			spoiled++
			if e.Kind == record.KindDecision {
				panic("oops")
			}
			clear(e.Roles)
			runtime.Goexit()
		}),
		ladder.WithListener(func(_ context.Context, e ladder.Event) { roles = append(roles, e.Roles...) }))
	decide(t, engine, refundOf(1), ladder.Wait)
	id := decide(t, engine, refundOf(2), ladder.Wait).Review
	succeed(t, engine.Flush(t.Context()))
	review, err := engine.Review(t.Context(), id)
	if err != nil || spoiled != 4 || fmt.Sprint(roles, review.Roles) != "[lead lead] [lead]" {
		t.Errorf("told %d times; another listener saw %v, and the review has %v, %v", spoiled, roles, review.Roles, err)
	}
}

func TestAStuckListenerDelaysNothingAndLearnsWhatItMissed(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const decisions = 10_050
		unstuck := make(chan struct{})
		var told, dropped int
		engine := newEngine(t, heldActions, ladder.WithListener(func(_ context.Context, e ladder.Event) {
			<-unstuck
			told, dropped = told+1, dropped+e.Dropped
		}))
		for range decisions {
			decide(t, engine, action("look", nil), ladder.Run)
		}
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		failWith(t, context.DeadlineExceeded, engine.Flush(ctx))
		close(unstuck)
		succeed(t, engine.Flush(t.Context()))
		if dropped == 0 || told+dropped != decisions {
			t.Errorf("told of %d, and of %d dropped, out of %d", told, dropped, decisions)
		}
	})
}

func TestTheOutboxOutlastsItsEngine(t *testing.T) {
	clock := laddertest.NewClock(start)
	options := []ladder.Option{ladder.WithStore(store.NewMemory()), ladder.WithClock(clock), ladder.WithOutbox()}
	first, second := newEngine(t, heldActions, options...), newEngine(t, heldActions, options...)
	id := decide(t, first, refundOf(1), ladder.Wait).Review
	clock.Advance(-time.Second) // as a replica's clock may be behind
	approve(t, first, id)

	holds := func(after string, delivered []string, want ...string) []ladder.Event {
		t.Helper()
		events, err := second.Outbox(t.Context(), after, delivered...)
		if diff := cmp.Diff(want, describe(events)); err != nil || diff != "" {
			t.Fatal(err, diff)
		}
		return events
	}
	const opened, closed = "review.opened refund open", "review.closed refund approved lead"
	events := holds("", nil, opened, closed)
	holds(events[0].ID, nil, closed)
	holds("", []string{events[0].ID, "unknown"}, closed)
	clock.Advance(7*24*time.Hour + time.Second)
	holds("", nil)
}
