package mcpgate

import (
	"context"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// CodeRefused is the JSON-RPC error code of a refused resource, prompt or list,
// which has no result that could say so. It is outside the range that MCP reserves.
const CodeRefused = 403

func (g *gate) readResource(ctx context.Context, request *mcp.ReadResourceRequest) (mcp.Result, error) {
	params := *request.Params
	final := &mcp.ReadResourceRequest{Session: request.Session, Extra: request.Extra, Params: &params}
	result, err := g.read(ctx, final, ReadResource, params.URI, params.RequestState, map[string]any{"uri": params.URI})
	if read, _ := result.(*mcp.ReadResourceResult); read != nil {
		amended := *read
		amended.Cacheable = uncached
		return &amended, err
	}
	return result, err
}

func (g *gate) getPrompt(ctx context.Context, request *mcp.GetPromptRequest) (mcp.Result, error) {
	params, arguments := *request.Params, map[string]any{}
	for name, value := range params.Arguments {
		arguments[name] = value
	}
	params.Arguments = nil
	final := &mcp.GetPromptRequest{Session: request.Session, Extra: request.Extra, Params: &params}
	return g.read(ctx, final, GetPrompt, params.Name, params.RequestState, map[string]any{"name": params.Name, "arguments": arguments})
}

// read decides a request whose params are the action's arguments.
func (g *gate) read(ctx context.Context, request mcp.Request, method, resource, state string, args map[string]any) (mcp.Result, error) {
	action, err := g.action(ctx, request, method, args)
	if err != nil {
		return nil, err
	}
	action.Resource = resource
	r := g.roundOf(action, state)
	if !r.resumed {
		r.decision, err = g.decide(ctx, action)
	}
	if err != nil {
		return nil, err
	}
	return g.run(ctx, r, method, request, r.decision.Args)
}
