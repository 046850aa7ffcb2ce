package ladder_test

import (
	"context"
	"fmt"
	"time"

	"github.com/rungs/rungs/ladder"
)

const leadsApprove = "{zone: shop, default: allow, actions: {refund: {guards: [{approval: {role: lead}}]}}}"

func ExampleEngine_Await() {
	ctx, engine := context.Background(), engineFor(leadsApprove)
	action := ladder.Action{Principal: ladder.Principal{ID: "agent-7"}, Name: "refund"}
	held, err := engine.Decide(ctx, action)
	exitOn(err)

	// This could as well be another process on the same store.
	go func() {
		lead := ladder.Principal{ID: "lead-1", Roles: []string{"lead"}}
		exitOn(engine.Answer(ctx, held.Review, ladder.Answer{By: lead, Approve: true}))
	}()
	review, err := engine.Await(ctx, held.Review)
	exitOn(err)
	fmt.Println(review.Status, "by", review.ClosedBy)

	// An approval runs nothing by itself: the next attempt spends it.
	d, err := engine.Decide(ctx, action)
	exitOn(err)
	fmt.Println(d.Next, d.Flags)
	// Output:
	// approved by lead-1
	// run [approved]
}

func ExampleWaitForReviewer() {
	ctx, engine := context.Background(), engineFor(leadsApprove)
	action := ladder.Action{Principal: ladder.Principal{ID: "agent-7"}, Name: "refund"}
	refund := func(context.Context, map[string]any) (any, error) { return "refunded", nil }
	tellLeads := func(review string) {
		lead := ladder.Principal{ID: "lead-1", Roles: []string{"lead"}}
		exitOn(engine.Answer(ctx, review, ladder.Answer{By: lead, Approve: true}))
	}

	ctx, cancel := context.WithTimeout(ctx, 10*time.Minute)
	defer cancel()
	result, err := engine.Do(ctx, action, refund, ladder.WaitForReviewer(func(held ladder.Decision) {
		tellLeads(held.Review)
	}))
	fmt.Println(result, err)
	// Output: refunded <nil>
}

func ExampleEngine_Inbox() {
	ctx, engine := context.Background(), engineFor(leadsApprove)
	_, err := engine.Decide(ctx, ladder.Action{Principal: ladder.Principal{ID: "agent-7"}, Name: "refund", Args: map[string]any{"amount": 300}})
	exitOn(err)
	user := ladder.Principal{ID: "lead-1", Roles: []string{"lead"}}

	page, err := engine.Inbox(ctx, ladder.ReviewQuery{Roles: user.Roles, Anyone: true, Person: user.ID})
	exitOn(err)
	for _, review := range page.Reviews {
		fmt.Println(review.Action.Name, review.Action.Args, "awaits", review.Awaiting)
	}
	// Output: refund map[amount:300] awaits [lead]
}

// The person whom the agent acts for confirms an action, through a review or
// through the host's own dialog.
func Example_confirmation() {
	ctx, engine := context.Background(), engineFor(`
zone: shop
default: allow
actions: {cancel_order: {guards: [{approval: {by: on_behalf_of, for: 10m}}]}}`)
	customer := ladder.Principal{ID: "customer-1"}
	action := ladder.Action{Principal: ladder.Principal{ID: "agent-7", OnBehalfOf: &customer}, Name: "cancel_order"}

	d, err := engine.Decide(ctx, action)
	exitOn(err)
	fmt.Println(d.Next)
	exitOn(engine.Answer(ctx, d.Review, ladder.Answer{By: customer, Approve: true}))
	d, err = engine.Decide(ctx, action)
	exitOn(err)
	fmt.Println(d.Next, d.Flags)

	// The host has shown the customer exactly this action, and they said yes.
	action.ConfirmedBy = customer.ID
	d, err = engine.Decide(ctx, action)
	exitOn(err)
	fmt.Println(d.Next, d.Flags)
	// Output:
	// wait
	// run [approved]
	// run [confirmed]
}

func ExampleWithListener() {
	listener := ladder.WithListener(func(_ context.Context, event ladder.Event) {
		if event.Kind == ladder.ReviewOpened {
			fmt.Println(event.Action, "waits for", event.Roles)
		}
	})
	ctx, engine := context.Background(), engineFor(leadsApprove, listener)

	_, err := engine.Decide(ctx, ladder.Action{Principal: ladder.Principal{ID: "agent-7"}, Name: "refund"})
	exitOn(err)
	exitOn(engine.Flush(ctx))
	// Output: refund waits for [lead]
}

func ExampleEngine_Outbox() {
	ctx, engine := context.Background(), engineFor(leadsApprove, ladder.WithOutbox())
	_, err := engine.Decide(ctx, ladder.Action{Principal: ladder.Principal{ID: "agent-7"}, Name: "refund"})
	exitOn(err)
	send := func(event ladder.Event) error {
		_, err := fmt.Println(event.Kind, event.Action)
		return err
	}

	events, err := engine.Outbox(ctx, "")
	exitOn(err)
	var delivered []string
	for _, event := range events {
		if send(event) == nil {
			delivered = append(delivered, event.ID)
		}
	}
	events, err = engine.Outbox(ctx, "", delivered...)
	exitOn(err)
	fmt.Println(len(events), "left")
	// Output:
	// review.opened refund
	// 0 left
}
