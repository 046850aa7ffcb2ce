package examples_test

import (
	"context"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"fmt"
	"os"

	"github.com/rungs/rungs/ladder"
	"github.com/rungs/rungs/ladder/store"
	"github.com/rungs/rungs/record"
)

// A refund goes from refusal, through a lead's approval, to a tool that checks
// the signature for itself.
func Example_refund() {
	key, digestKey := must(ecdsa.GenerateKey(elliptic.P256(), rand.Reader)), []byte("in real use, 32 random bytes")
	engine := must(ladder.New(must(ladder.Load(os.DirFS("policies"), "shop.yaml")),
		ladder.WithStore(store.NewMemory()), // in real use, sqlstore
		ladder.WithSigner(key),
		ladder.WithDigestKey(digestKey),
		ladder.WithCheck("eligible", func(_ context.Context, call ladder.Call) error {
			if call.Action.Args["order_id"] == "order-13" {
				return ladder.Refusal("Already refunded.")
			}
			return nil
		}),
		ladder.WithUpdate("quoteFee", func(context.Context, ladder.Call) (any, error) { return 3, nil }),
	))
	refund := ladder.Action{
		Session: "s1", Principal: agent, Name: "refund",
		Args: map[string]any{"order_id": "order-42", "amount": 300},
	}
	decide := func() ladder.Decision {
		decision := must(engine.Decide(ctx, refund))
		fmt.Printf("phase %d, %s: %s\n", decision.Phase, decision.Next, decision.Reason)
		return decision
	}

	// The account must come from the customer, not from the agent.
	decide()
	refund.Args["iban"] = "XX00 1234"
	decide()
	refund.SetBy = map[string]ladder.Source{"iban": ladder.ByPerson}
	decide()

	// The lead sees the final action, with its fee and without the account.
	for _, review := range must(engine.Reviews(ctx, "lead")) {
		fmt.Println("to review:", review.Action.Name, review.Action.Args)
		check(engine.Answer(ctx, review.ID, ladder.Answer{By: lead, Approve: true}))
	}
	decision := decide()

	// The tool needs only the public key and the digest key.
	verifier := must(record.NewVerifier(must(record.JWKS(key.Public())), record.WithDigestKey(digestKey)))
	call := ladder.Action{Principal: agent, Name: "refund", Args: decision.Args}
	fmt.Println("at the tool:", verifier.Verify(ctx, decision.SignedVerdict, call))
	check(engine.Report(ctx, ladder.Report{Decision: decision.ID, Outcome: ladder.Done}))

	// The approval and the signature were each for one run.
	fmt.Println("at the tool:", verifier.Verify(ctx, decision.SignedVerdict, call))
	decide()
	// Output:
	// phase 3, refuse: Missing: args.iban.
	// phase 3, refuse: args.iban must come from the person.
	// phase 7, wait: A lead approves refunds above 200. The action waits for a reviewer.
	// to review: refund map[amount:300 fee:3 order_id:order-42]
	// phase 8, run: A reviewer approved it.
	// at the tool: <nil>
	// at the tool: signed verdict refused (spent): it was used before
	// phase 7, wait: A lead approves refunds above 200. The action waits for a reviewer.
}
