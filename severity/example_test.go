package severity_test

import (
	"fmt"
	"log"

	"github.com/rungs/rungs/record"
	"github.com/rungs/rungs/severity"
)

// Rules can judge an action with no engine, store or policy file.
func Example() {
	spec := severity.Spec{Policies: []severity.Policy{{ID: "refunds", Rules: []severity.Rule{
		{ID: "refunds", Severity: severity.Allow, Actions: []string{"refund"}},
		{ID: "cap", Severity: severity.HardBlock, Actions: []string{"refund"}, When: "args.amount > 500"},
	}}}}
	rules, err := severity.Compile(spec, severity.Enforce, severity.NewEnv(nil))
	if err != nil {
		log.Fatal(err)
	}

	for _, args := range []map[string]any{{"amount": 80}, {"amount": 900}, {}} {
		in := severity.Input{Action: &record.Action{Name: "refund"}, Args: args, Effects: make([]severity.Effect, 1)}
		var found severity.Evaluation
		rules.Evaluate(&in, nil, &found)

		switch ruling := found.Settle(len(in.Effects), severity.DefaultBlock, nil); ruling.Stop {
		case severity.GoOn:
			fmt.Println("allowed by", found.Dominating().ID)
		case severity.Fired:
			fmt.Println("blocked by", ruling.By[0].Rule.ID)
		case severity.Lacking:
			fmt.Println("blocked for want of", ruling.By[0].Doubt.Missing)
		}
	}
	// Output:
	// allowed by refunds
	// blocked by cap
	// blocked for want of [args.amount]
}
