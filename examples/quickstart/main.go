// Quickstart decides three refunds, and one that forgets its amount.
package main

import (
	"context"
	"embed"
	"fmt"
	"log"

	"github.com/rungs/rungs/ladder"
)

//go:embed shop.yaml
var files embed.FS

func main() {
	policy, err := ladder.Load(files, "shop.yaml")
	if err != nil {
		log.Fatal(err)
	}
	engine, err := ladder.New(policy)
	if err != nil {
		log.Fatal(err)
	}
	for _, amount := range []any{80, 300, 900, nil} {
		decision, err := engine.Decide(context.Background(), ladder.Action{
			Principal: ladder.Principal{ID: "agent-7"},
			Name:      "refund",
			Args:      map[string]any{"amount": amount},
		})
		if err != nil {
			log.Fatal(err)
		}
		if decision.Proceed() {
			fmt.Println(amount, "runs")
		} else {
			fmt.Printf("%v is %s: %s\n", amount, decision.Verdict, decision.Reason)
		}
	}
}
