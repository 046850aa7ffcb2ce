// Quickstart guards a function that pays refunds.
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

func refund(_ context.Context, args map[string]any) (any, error) {
	return fmt.Sprint("paid back ", args["amount"]), nil
}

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
		action := ladder.Action{
			Principal: ladder.Principal{ID: "agent-7"},
			Name:      "refund",
			Args:      map[string]any{"amount": amount},
		}
		receipt, err := engine.Do(context.Background(), action, refund)
		if err != nil {
			fmt.Printf("%v: %v\n", amount, err)
			continue
		}
		fmt.Printf("%v: %v\n", amount, receipt)
	}
}
