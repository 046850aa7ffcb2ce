// Eino guards the tools of a ReAct agent built with github.com/cloudwego/eino.
// It is a module of its own, so that users of rungs do not depend on Eino.
package main

import (
	"context"
	"errors"
	"fmt"
	"log"

	"github.com/cloudwego/eino/components/tool"
	"github.com/cloudwego/eino/components/tool/utils"
	"github.com/cloudwego/eino/compose"
	"github.com/cloudwego/eino/flow/agent/react"
	"github.com/cloudwego/eino/schema"

	"github.com/rungs/rungs/ladder"
)

const shop = `
zone: shop
actions:
  refund:
    default: allow
    guards: [{require: args.amount <= 500, reason: Refunds above 500 go through finance.}]`

type refundInput struct {
	Order  string `json:"order"`
	Amount int    `json:"amount"`
}

func refund(_ context.Context, in refundInput) (string, error) {
	return fmt.Sprintf("Paid back %d for %s.", in.Amount, in.Order), nil
}

// guardedTool makes f a tool. A refusal becomes the tool's result, so that the
// model reads the reason and goes on; any other error ends the run.
func guardedTool[In any](engine *ladder.Engine, name, description string, f func(context.Context, In) (string, error)) (tool.BaseTool, error) {
	guarded := ladder.Guard(engine, name, f)
	return utils.InferTool(name, description, func(ctx context.Context, in In) (string, error) {
		result, err := guarded(ctx, in)
		if refused, ok := errors.AsType[*ladder.RefusedError](err); ok {
			return "Refused: " + refused.Decision.Reason, nil
		}
		return result, err
	})
}

func run(ctx context.Context) error {
	policy, err := ladder.Parse([]byte(shop))
	if err != nil {
		return err
	}
	engine, err := ladder.New(policy)
	if err != nil {
		return err
	}
	refundTool, err := guardedTool(engine, "refund", "Pays an amount back for an order.", refund)
	if err != nil {
		return err
	}
	agent, err := react.NewAgent(ctx, &react.AgentConfig{
		ToolCallingModel: &script{`{"order": "A-1001", "amount": 900}`, `{"order": "A-1001", "amount": 90}`},
		ToolsConfig:      compose.ToolsNodeConfig{Tools: []tool.BaseTool{refundTool}},
	})
	if err != nil {
		return err
	}
	ctx = ladder.As(ctx, ladder.Action{Session: "chat-1", Principal: ladder.Principal{ID: "agent-7"}})
	_, err = agent.Generate(ctx, []*schema.Message{schema.UserMessage("Please refund order A-1001.")})
	return err
}

func main() {
	if err := run(context.Background()); err != nil {
		log.Fatal(err)
	}
}
