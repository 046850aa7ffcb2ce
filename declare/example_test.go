package declare_test

import (
	"context"
	"fmt"
	"log"

	"github.com/rungs/rungs/declare"
	"github.com/rungs/rungs/record"
	"github.com/rungs/rungs/severity"
)

func Example() {
	set, err := declare.New(declare.Spec{
		Facts: map[string]declare.Fact{"env": {
			Type: record.TypeString, Values: []any{"staging", "production"}, Ask: "Where will this run?",
			Evidence: []declare.Evidence{{When: "has(args.cluster)", Value: "args.cluster"}},
		}},
		Rules: severity.Spec{Default: severity.DefaultAllow, Policies: []severity.Policy{{ID: "release", Rules: []severity.Rule{
			{ID: "frozen", Statement: "Production is frozen.", Severity: severity.HardBlock, When: `facts.env == "production"`},
		}}}},
	})
	if err != nil {
		log.Fatal(err)
	}
	deploy := record.Action{Principal: record.Principal{ID: "agent-7"}, Name: "deploy", Args: map[string]any{"cluster": "staging"}}
	outcome, err := set.Decide(context.Background(), deploy)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(outcome.Verdict, outcome.Questions[0].Text)

	deploy.Reply = "```" + declare.Tag + "\nenv: staging\n```"
	outcome, err = set.Decide(context.Background(), deploy)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(outcome.Verdict, outcome.Flags)
	// Output:
	// blocked Where will this run?
	// allowed [verified]
}
