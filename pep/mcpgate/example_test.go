package mcpgate_test

import (
	"context"
	"crypto/rand"
	"fmt"
	"log"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/rungs/rungs/ladder"
	"github.com/rungs/rungs/pep/mcpgate"
)

func ExampleMiddleware() {
	policy, err := ladder.Parse([]byte(`
zone: shop
default: allow
actions:
  refund: {guards: [{require: args.amount <= 100, reason: That is more than I may refund.}]}`))
	if err != nil {
		log.Fatal(err)
	}
	engine, err := ladder.New(policy)
	if err != nil {
		log.Fatal(err)
	}

	session := rand.Text()
	caller := func(context.Context, mcp.Request) (ladder.Action, error) {
		return ladder.Action{Principal: ladder.Principal{ID: "agent"}, Session: session}, nil
	}
	server := mcp.NewServer(&mcp.Implementation{Name: "shop"}, nil)
	server.AddReceivingMiddleware(mcpgate.Middleware(engine, caller, nil))

	type refund struct {
		Amount int `json:"amount"`
	}
	mcp.AddTool(server, &mcp.Tool{Name: "refund"}, func(context.Context, *mcp.CallToolRequest, refund) (*mcp.CallToolResult, any, error) {
		return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: "Refunded."}}}, nil, nil
	})

	ctx := context.Background()
	near, far := mcp.NewInMemoryTransports()
	if _, err := server.Connect(ctx, far, nil); err != nil {
		log.Fatal(err)
	}
	client, err := mcp.NewClient(&mcp.Implementation{Name: "agent"}, nil).Connect(ctx, near, nil)
	if err != nil {
		log.Fatal(err)
	}
	for _, amount := range []int{80, 800} {
		result, err := client.CallTool(ctx, &mcp.CallToolParams{Name: "refund", Arguments: refund{amount}})
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(result.IsError, result.Content[0].(*mcp.TextContent).Text)
	}
	client.Close()
	// Output:
	// false Refunded.
	// true Refused by policy. That is more than I may refund.
}
