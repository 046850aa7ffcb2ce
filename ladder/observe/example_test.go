package observe_test

import (
	"context"
	"fmt"
	"log"
	"os"

	"github.com/rungs/rungs/ladder"
	"github.com/rungs/rungs/ladder/observe"
	"github.com/rungs/rungs/record"
)

func Example() {
	policy, err := ladder.Load(os.DirFS("../../examples/policies"), "coding-agent.yaml")
	if err != nil {
		log.Fatal(err)
	}
	engine, err := ladder.New(policy, ladder.WithObserver(observe.New("/home/me")))
	if err != nil {
		log.Fatal(err)
	}
	decision, err := engine.Decide(context.Background(), ladder.Action{
		Principal: ladder.Principal{ID: "agent"},
		Name:      "Bash",
		Args:      map[string]any{"command": "make clean && cd .. && sudo rm -rf notes"},
		Cwd:       "/home/me/app",
		Facts:     map[string]any{"project": "/home/me/app"},
	})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(decision.Verdict, decision.Rule)
	// Output: blocked coding-delete-outside
}

func ExampleObserver_Observe() {
	action := record.Action{Name: "Bash", Cwd: "/app", Args: map[string]any{"command": "cd src && sort < a > ~/b"}}
	observation, err := observe.New("/home/me").Observe(context.Background(), action)
	if err != nil {
		log.Fatal(err)
	}
	for _, effect := range observation.Effects {
		fmt.Println(effect.Kind, effect.Program+effect.Resource)
	}
	// Output:
	// execute cd
	// read /app/src/a
	// write /home/me/b
	// execute sort
}
