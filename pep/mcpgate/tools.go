package mcpgate

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/rungs/rungs/internal/exactjson"
	"github.com/rungs/rungs/ladder"
	"github.com/rungs/rungs/ladder/classify"
	"github.com/rungs/rungs/record"
)

func (g *gate) callTool(ctx context.Context, request *mcp.CallToolRequest) (mcp.Result, error) {
	name := request.Params.Name
	switch name {
	case DeclareTool:
		return g.declare(ctx, request)
	case ReadResource, GetPrompt:
		return nil, refusal("The call did not run: in a policy, the name " + name + " stands for the method, never for a tool.")
	}
	var args map[string]any
	if err := decodeArguments(request, &args); err != nil {
		return nil, err
	}
	action, err := g.action(ctx, request, name, args)
	if err != nil {
		return nil, err
	}
	r := g.roundOf(action, request.Params.RequestState)
	if !r.resumed {
		r.decision, err = g.decideTool(ctx, request, action)
	}
	if err != nil {
		return nil, err
	}
	// The tool gets the decision's arguments, and no others.
	params, final := *request.Params, map[string]any{}
	params.Arguments = nil
	maps.Copy(final, r.decision.Args)
	return g.run(ctx, r, "tools/call", &mcp.CallToolRequest{Session: request.Session, Extra: request.Extra, Params: &params}, map[string]any{"arguments": final})
}

// decideTool decides a call with what the server says of its tool.
func (g *gate) decideTool(ctx context.Context, request *mcp.CallToolRequest, action ladder.Action) (ladder.Decision, error) {
	tool, err := g.tool(ctx, request)
	if coded, ok := errors.AsType[*jsonrpc.Error](err); ok && isProtocolError(coded.Code) {
		// The list was asked for in the call's own version, so this is the call's answer too.
		return ladder.Decision{}, coded
	}
	if err != nil {
		g.log.Error("cannot list the tools", "error", err)
		return ladder.Decision{}, refusal("The call did not run, because the server's tools could not be listed.")
	}
	action.Description = tool.Description
	// A hint is the server's word, so it may only make the guess stricter.
	if hints := tool.Annotations; hints != nil && (!hints.ReadOnlyHint || hints.DestructiveHint != nil && *hints.DestructiveHint) {
		ctx = classify.KnownToChange(ctx)
	}
	return g.decide(ctx, action)
}

// isProtocolError reports whether a code is one that JSON-RPC reserves, and
// blames the request.
func isProtocolError(code int64) bool {
	return -32768 <= code && code <= -32000 && code != jsonrpc.CodeInternalError
}

func decodeArguments(request *mcp.CallToolRequest, into any) error {
	if len(request.Params.Arguments) == 0 {
		return nil
	}
	if err := exactjson.Decode(request.Params.Arguments, into); err != nil {
		return refusal(fmt.Sprintf("The call did not run, because of its arguments: %v.", err))
	}
	return nil
}

// valueOf returns what evidence reads as result: a tool's structured content, or
// else its text, parsed if it is JSON. Of a resource or a prompt it reads all.
func valueOf(answer mcp.Result) (value any) {
	result, isTool := answer.(*mcp.CallToolResult)
	if !isTool {
		return answer
	}
	if result.StructuredContent != nil {
		text, err := json.Marshal(result.StructuredContent)
		if err != nil || exactjson.Decode(text, &value) != nil {
			return nil
		}
		return value
	}
	for _, content := range result.Content {
		if text, ok := content.(*mcp.TextContent); ok {
			if exactjson.Decode([]byte(text.Text), &value) != nil {
				return text.Text
			}
			return value
		}
	}
	return nil
}

func withWarning(answer mcp.Result, d ladder.Decision) mcp.Result {
	result, isTool := answer.(*mcp.CallToolResult)
	if !isTool || !d.Has(record.FlagWarning) && !d.Has(record.FlagReview) {
		return answer
	}
	amended := *result
	amended.Content = append(slices.Clone(result.Content), &mcp.TextContent{Text: "Policy note: " + d.Reason})
	return &amended
}

// reply is the gate's own result of a tool call.
func reply(request *mcp.CallToolRequest, text string, isError bool) (mcp.Result, error) {
	result := new(mcp.CallToolResult)
	// Newer clients expect a resultType, and the SDK has no other way to set it.
	if request.ProtocolVersion() >= "2026-07-28" {
		if err := result.UnmarshalJSON([]byte(`{"resultType": "complete"}`)); err != nil {
			return nil, err
		}
	}
	result.Content, result.IsError = []mcp.Content{&mcp.TextContent{Text: text}}, isError
	return result, nil
}
