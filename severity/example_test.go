package severity_test

import (
	"context"
	"fmt"
	"log"

	"github.com/rungs/rungs/record"
	"github.com/rungs/rungs/severity"
)

func Example() {
	set, err := severity.New(severity.Spec{Policies: []severity.Policy{{ID: "refunds", Rules: []severity.Rule{
		{ID: "refunds", Statement: "Support may refund.", Severity: severity.Allow, Actions: []string{"refund"}},
		{ID: "cap", Statement: "Refunds stop at 500.", Severity: severity.HardBlock, Actions: []string{"refund"}, When: "args.amount > 500"},
	}}}})
	if err != nil {
		log.Fatal(err)
	}
	for _, amount := range []any{80, 900, nil} {
		outcome, err := set.Decide(context.Background(), record.Action{
			Principal: record.Principal{ID: "agent-7"}, Name: "refund", Args: map[string]any{"amount": amount},
		})
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(outcome.Verdict, "by", outcome.Rule, "for", amount)
	}
	// Output:
	// allowed by refunds for 80
	// blocked by cap for 900
	// blocked by cap for <nil>
}
