package observe_test

import (
	"os"
	"testing"

	"github.com/rungs/rungs/ladder/laddertest"
	"github.com/rungs/rungs/record"
)

func TestStarterPolicyCases(t *testing.T) {
	laddertest.Test(t, os.DirFS("../../examples/policies"), "coding-agent.cases.yaml")
}

func TestStarterPolicyAtTheLimits(t *testing.T) {
	slow(t)
	engine := starter(t)
	for name, c := range map[string]struct {
		command string
		want    record.Verdict
	}{
		"many files":             {"rm" + numbered(" f%d*", 990), record.Allowed},
		"many refs":              {"git add" + numbered(" f%d", 990) + " && git push", record.Allowed},
		"too many files":         {"rm" + numbered(" f%d", 2000), record.ApprovalRequired},
		"too deep":               {nested("( ", "ls", " )", 1000), record.ApprovalRequired},
		"a block, then too much": {"git push -f; rm" + numbered(" f%d", 2000), record.Blocked},
	} {
		action := bash(c.command)
		action.Principal.ID, action.Facts = "agent", args{"project": "/app", "protected": []any{"/app/ops/policy.yaml"}}
		if decision, err := engine.Preview(t.Context(), action); err != nil || decision.Verdict != c.want {
			t.Errorf("%s: got %s (%.200s), %v", name, decision.Verdict, decision.Reason, err)
		}
	}
}

// The hook loads the starter for every call.
func BenchmarkLoadStarter(b *testing.B) {
	b.ReportAllocs()
	for b.Loop() {
		starter(b)
	}
}
