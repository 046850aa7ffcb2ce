package guards_test

import (
	"context"
	"fmt"
	"log"

	"github.com/rungs/rungs/guards"
	"github.com/rungs/rungs/record"
)

func Example() {
	set, err := guards.New(guards.Spec{Actions: map[string]guards.Action{"refund": {Guards: []guards.Guard{
		{Approval: &guards.Approval{Role: "lead"}, When: "args.amount > 100"},
		{Require: "args.amount <= 500", Reason: "That is more than I may refund."},
		{Permission: &guards.Permission{Profiles: []string{"support"}}},
	}}}})
	if err != nil {
		log.Fatal(err)
	}
	try := func(role string, amount int) {
		outcome, err := set.Decide(context.Background(), record.Action{
			Principal: record.Principal{ID: "agent-7", Roles: []string{role}}, Name: "refund", Args: map[string]any{"amount": amount},
		})
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(outcome.Verdict, outcome.Reason)
	}
	try("sales", 900)
	try("support", 900)
	try("support", 200)
	try("support", 80)
	// Output:
	// blocked The principal needs one of these roles: support.
	// blocked That is more than I may refund.
	// approval_required A person with the role lead must approve this.
	// allowed
}
