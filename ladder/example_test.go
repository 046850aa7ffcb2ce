package ladder_test

import (
	"context"
	"errors"
	"fmt"
	"log"

	"github.com/rungs/rungs/ladder"
)

// engineFor and exitOn stand in for a real program's handling of errors.
func engineFor(text string, options ...ladder.Option) *ladder.Engine {
	policy, err := ladder.Parse([]byte(text))
	exitOn(err)
	engine, err := ladder.New(policy, options...)
	exitOn(err)
	return engine
}

func exitOn(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func ExampleEngine_Do() {
	ctx, engine := context.Background(), engineFor(`
zone: shop
default: allow
actions: {refund: {guards: [{policy: once}]}}
reusable: {once: {budget: {limit: 1, window: session}, reason: One refund a conversation.}}`)

	refund := func(_ context.Context, args map[string]any) (any, error) {
		if args["order"] != "A-1001" {
			return nil, fmt.Errorf("there is no such order, so %w", ladder.ErrNoEffect)
		}
		return "refunded", nil
	}
	// The first refund has no effect, so the budget is still there for the second.
	for _, order := range []string{"A-1", "A-1001", "A-1001"} {
		action := ladder.Action{Session: "chat-1", Principal: ladder.Principal{ID: "agent-7"}, Name: "refund", Args: map[string]any{"order": order}}

		result, err := engine.Do(ctx, action, refund)
		if refused, ok := errors.AsType[*ladder.RefusedError](err); ok {
			fmt.Println(refused.Decision.Verdict, "by", refused.Decision.Rule)
		} else if err != nil {
			fmt.Println("failed:", err)
		} else {
			fmt.Println(result)
		}
	}
	// Output:
	// failed: there is no such order, so it had no effect
	// refunded
	// blocked by once
}

func ExampleGuard() {
	ctx, engine := context.Background(), engineFor(`
zone: shop
default: allow
actions: {refund: {guards: [{require: args.amount <= 500, reason: Refunds above 500 go through finance.}]}}`)

	type Refund struct {
		Order  string `json:"order"`
		Amount int    `json:"amount"`
	}
	refund := ladder.Guard(engine, "refund", func(_ context.Context, r Refund) (string, error) {
		return fmt.Sprintf("paid back %d for %s", r.Amount, r.Order), nil
	})

	ctx = ladder.As(ctx, ladder.Action{Session: "chat-1", Principal: ladder.Principal{ID: "agent-7"}})
	fmt.Println(refund(ctx, Refund{Order: "A-1001", Amount: 80}))

	_, err := refund(ctx, Refund{Order: "A-1002", Amount: 900})
	fmt.Println(err)
	// Output:
	// paid back 80 for A-1001 <nil>
	// Refunds above 500 go through finance.
}

func ExampleWithFact() {
	orders := map[any]any{"A-1001": map[string]any{"total": 80}, "A-1002": map[string]any{"total": 80, "fraud_hold": true}}

	source := ladder.WithFact("order", func(_ context.Context, call ladder.Call) (any, error) {
		return orders[call.Action.Args["order"]], nil // nil if there is none
	})
	engine := engineFor(`
zone: shop
default: allow
facts: {order: {type: map}}
actions: {refund: {args: {order: {type: string, required: true}}}}
policies:
  - id: fraud
    rules:
      - {id: held, statement: That order is on hold., severity: hard_block, actions: [refund], when: has(facts.order.fraud_hold)}`, source)

	for _, order := range []string{"A-1001", "A-1002"} {
		d, err := engine.Decide(context.Background(), ladder.Action{Principal: ladder.Principal{ID: "agent-7"}, Name: "refund", Args: map[string]any{"order": order}})
		exitOn(err)
		fmt.Println(order, d.Verdict)
	}
	// Output:
	// A-1001 allowed
	// A-1002 blocked
}

func ExampleWithKeyedFact() {
	catalogue := map[string]any{"tea": map[string]any{"age": 0}, "gin": map[string]any{"age": 18}, "jam": map[string]any{"age": 0}}

	source := ladder.WithKeyedFact("products", func(_ context.Context, _ ladder.Call, id string) (any, error) {
		fmt.Println("looking up", id)
		return catalogue[id], nil
	})
	engine := engineFor(`
zone: shop
default: allow
facts: {products: {type: map}}
actions:
  buy:
    guards:
      - require: args.ids.all(id, facts.products[id].age == 0)
        reason: An agent buys nothing that has an age limit.`, source)

	d, err := engine.Decide(context.Background(), ladder.Action{Principal: ladder.Principal{ID: "agent-7"}, Name: "buy", Args: map[string]any{"ids": []string{"tea", "tea", "gin"}}})
	exitOn(err)
	fmt.Println(d.Reason)
	// Output:
	// looking up tea
	// looking up gin
	// An agent buys nothing that has an age limit.
}

func ExampleEngine_Resolve() {
	ctx, engine := context.Background(), engineFor(`
zone: shop
default: allow
facts: {paid: {type: number}}
actions: {refund: {guards: [{require: args.amount <= facts.paid && args.amount <= principal.attrs.limit}]}}`)
	action := ladder.Action{Principal: ladder.Principal{ID: "agent-7"}, Name: "refund", Args: map[string]any{"amount": 80}}
	known := map[string]any{"facts.paid": 120, "principal.attrs.limit": 100}

	d, err := engine.Resolve(ctx, action, func(_ context.Context, need ladder.Need) (any, error) {
		fmt.Println("fetching", need.Path)
		return known[need.Path], nil
	})
	exitOn(err)
	fmt.Println(d.Verdict)
	// Output:
	// fetching facts.paid
	// fetching principal.attrs.limit
	// allowed
}

func ExampleEngine_Menu() {
	ctx, engine := context.Background(), engineFor(`
zone: shop
actions:
  find_order: {default: allow}
  refund: {default: allow, guards: [{require: args.amount <= 500}]}
  close_account: {default: allow, guards: [{permission: {profiles: [lead]}}]}`)
	caller := ladder.Action{Principal: ladder.Principal{ID: "agent-7", Roles: []string{"support"}}}

	offered, err := engine.Menu(ctx, caller, "find_order", "refund", "close_account", "drop_table")
	exitOn(err)
	fmt.Println(offered)
	// Output: [find_order refund]
}

// Records are found by their session, and by the resources that they touch.
func ExampleEngine_Records() {
	ctx, engine := context.Background(), engineFor("{zone: shop, default: allow}")
	for _, action := range []ladder.Action{
		{Session: "chat-1", Name: "find_order", Resource: "A-1001"},
		{Session: "chat-1", Name: "find_order", Resource: "A-1002"},
		{Session: "chat-2", Name: "refund", Resource: "A-1001"},
	} {
		action.Principal.ID = "agent-7"
		_, err := engine.Decide(ctx, action)
		exitOn(err)
	}

	for _, query := range []ladder.Query{{Session: "chat-1"}, {Resource: "A-1001"}} {
		page, err := engine.Records(ctx, query)
		exitOn(err)
		fmt.Println(query.Session + query.Resource)
		for _, sealed := range page.Records {
			r, err := sealed.Open()
			exitOn(err)
			fmt.Println("-", r.Session, r.Action, r.Effects[0].Resource)
		}
	}
	// Output:
	// chat-1
	// - chat-1 find_order A-1002
	// - chat-1 find_order A-1001
	// A-1001
	// - chat-2 refund A-1001
	// - chat-1 find_order A-1001
}
