package mcpgate

import (
	"context"
	"encoding/json"
	"fmt"
	"regexp"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/rungs/rungs/declare"
)

// DeclareTool is the tool through which a model answers a refusal's questions.
// It is the only way in: arguments and results are never read for a declaration.
const DeclareTool = "rungs_declare"

const (
	askedTime = 24 * time.Hour // as long as the engine remembers the refusal
	maxBlock  = 16 << 10
)

// fence matches a line such as ```yaml.
var fence = regexp.MustCompile("(?m)^\\s*```.*$")

func declareTool() *mcp.Tool {
	return &mcp.Tool{
		Name: DeclareTool,
		Description: "Answers the questions of a call that the policy refused. Use it only when a refusal tells you to, " +
			"then retry the refused call unchanged. It runs nothing.",
		InputSchema: json.RawMessage(`{
			"type": "object",
			"properties": {
				"refusal": {"type": "string", "description": "The id that the refusal gave."},
				"block": {"type": "string", "description": "The refusal's block, filled in truthfully: one 'name: value' a line."}
			},
			"required": ["refusal", "block"],
			"additionalProperties": false
		}`),
		Annotations: &mcp.ToolAnnotations{DestructiveHint: new(false), IdempotentHint: true, OpenWorldHint: new(false)},
	}
}

func howToDeclare(id string) string {
	return fmt.Sprintf("Before you retry, send the block by calling the tool %s with the refusal %q. It is read nowhere else.", DeclareTool, id)
}

// declare keeps a block for the next retry of the one action that was refused.
func (g *gate) declare(ctx context.Context, request *mcp.CallToolRequest) (mcp.Result, error) {
	var given struct {
		Refusal string `json:"refusal"`
		Block   string `json:"block"`
	}
	if err := decodeArguments(request, &given); err != nil {
		return nil, err
	}
	if len(given.Block) > maxBlock {
		return nil, refusal("The block is longer than the limit of 16 KiB.")
	}
	// The model may send the lines alone, or inside any fence.
	block := given.Block
	if declare.Read(block) == nil {
		block = "```" + declare.Tag + "\n" + fence.ReplaceAllString(block, "") + "\n```"
	}
	if declare.Read(block) == nil {
		return nil, refusal("The block cannot be read. Send one 'name: value' a line, as in the refusal.")
	}
	action, err := g.action(ctx, request, DeclareTool, nil)
	if err != nil {
		return nil, err
	}
	if !g.asked.answer(callerOf(action), given.Refusal, block) {
		return nil, refusal("No refusal with that id awaits an answer. Use the id in the call's latest refusal.")
	}
	return reply(request, "Noted. Now retry the refused call, unchanged.", false)
}
