package mcpgate

import (
	"context"
	"encoding/json"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/rungs/rungs/ladder"
)

// CodeRefused is the JSON-RPC error code of a refused resource or prompt, which
// has no result that could say so. It is outside the range that MCP reserves.
const CodeRefused = 403

func (g *gate) readResource(ctx context.Context, request *mcp.ReadResourceRequest) (mcp.Result, error) {
	params := *request.Params
	final := &mcp.ReadResourceRequest{Session: request.Session, Extra: request.Extra, Params: &params}
	return g.read(ctx, final, ReadResource, params.URI, map[string]any{"uri": params.URI})
}

func (g *gate) getPrompt(ctx context.Context, request *mcp.GetPromptRequest) (mcp.Result, error) {
	params, arguments := *request.Params, map[string]any{}
	for name, value := range params.Arguments {
		arguments[name] = value
	}
	params.Arguments = nil
	final := &mcp.GetPromptRequest{Session: request.Session, Extra: request.Extra, Params: &params}
	return g.read(ctx, final, GetPrompt, params.Name, map[string]any{"name": params.Name, "arguments": arguments})
}

// read decides a request, and writes the decision's arguments into its params.
func (g *gate) read(ctx context.Context, request mcp.Request, method, resource string, args map[string]any) (mcp.Result, error) {
	action, err := g.action(ctx, request, method, args)
	var d ladder.Decision
	if err == nil {
		action.Resource = resource
		d, err = g.decide(ctx, action)
	}
	if err != nil {
		return nil, &jsonrpc.Error{Code: CodeRefused, Message: err.Error()}
	}
	final, err := json.Marshal(d.Args)
	if err == nil {
		err = json.Unmarshal(final, request.GetParams())
	}
	if err != nil {
		g.report(ctx, d, ladder.Cancelled, nil)
		return nil, err
	}
	result, err := g.next(ctx, method, request)
	if unfinished, ok := result.(interface{ NeedsInput() bool }); err != nil || ok && unfinished.NeedsInput() {
		g.report(ctx, d, ladder.Failed, nil)
	} else {
		g.report(ctx, d, ladder.Done, result)
	}
	return result, err
}
