package policies

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rungs/rungs/ladder"
	"github.com/rungs/rungs/ladder/laddertest"
)

func TestCases(t *testing.T) {
	laddertest.Test(t, os.DirFS("."), "*.cases.yaml")
}

func TestRecipes(t *testing.T) {
	laddertest.Test(t, os.DirFS("recipes"), "*.cases.yaml")

	page, err := os.ReadFile("../../docs/recipes.md")
	if err != nil {
		t.Fatal(err)
	}
	caseFiles, _ := filepath.Glob("recipes/*.cases.yaml")
	for _, name := range caseFiles {
		policy, err := os.ReadFile(strings.Replace(name, ".cases", "", 1))
		if err != nil || !strings.Contains(string(page), string(policy)) {
			t.Errorf("the manual does not show the policy that %s tests: %v", name, err)
		}
	}
}

// A case file can report only the last action, so it cannot show this.
func TestARunThatAnEditOverlapsProvesNothing(t *testing.T) {
	engine := must(ladder.New(must(ladder.Load(os.DirFS("recipes"), "tests-pass.yaml"))))
	named := func(name string) ladder.Action {
		return ladder.Action{Session: "chat-1", Principal: ladder.Principal{ID: "agent"}, Name: name}
	}
	must(engine.Do(t.Context(), named("run_tests"), func(ctx context.Context, _ map[string]any) (any, error) {
		_, err := engine.Decide(ctx, named("edit"))
		return map[string]any{"passed": true}, err
	}))
	if must(engine.Decide(t.Context(), named("push"))).Proceed() {
		t.Error("the push runs")
	}
}
