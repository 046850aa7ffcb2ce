package guards_test

import (
	"fmt"
	"log"

	"github.com/rungs/rungs/guards"
	"github.com/rungs/rungs/record"
	"github.com/rungs/rungs/severity"
)

// Guards can run with no engine, store or policy file. These name no function
// and no budget, so they need no Host.
func Example() {
	spec := guards.Spec{Actions: map[string]guards.Action{"refund": {Guards: []guards.Guard{
		{Approval: &guards.Approval{Role: "lead"}, When: "args.amount > 100"},
		{Require: "args.amount <= 500", Reason: "That is more than I may refund."},
		{Permission: &guards.Permission{Profiles: []string{"support"}}},
	}}}}
	set, err := guards.Compile(spec, severity.NewEnv(nil))
	if err != nil {
		log.Fatal(err)
	}

	try := func(role string, amount int) string {
		action := record.Action{
			Name: "refund", Principal: record.Principal{ID: "agent-7", Roles: []string{role}}, Args: map[string]any{"amount": amount},
		}
		var run guards.Run
		run.Begin(set.Plan(&action, nil), &severity.Input{Action: &action}, nil, false)
		for phase := guards.PhasePermission; phase < guards.PhaseCommit; phase++ {
			if refusal := run.Phase(phase); refusal != nil {
				return fmt.Sprintf("refused in phase %d: %s", phase, refusal.Reason)
			}
		}
		if len(run.Holds) > 0 {
			return "held for a " + run.Holds[0].Role
		}
		return "passed"
	}
	fmt.Println(try("sales", 900))
	fmt.Println(try("support", 900))
	fmt.Println(try("support", 200))
	fmt.Println(try("support", 80))
	// Output:
	// refused in phase 1: The principal needs one of these roles: support.
	// refused in phase 3: That is more than I may refund.
	// held for a lead
	// passed
}
