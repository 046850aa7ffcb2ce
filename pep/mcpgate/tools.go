package mcpgate

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/rungs/rungs/internal/exactjson"
	"github.com/rungs/rungs/ladder"
	"github.com/rungs/rungs/ladder/classify"
	"github.com/rungs/rungs/record"
)

const (
	// maxPages ends a list whose cursors go round in a circle.
	maxPages = 1000
	// pausedTime is how long a decision covers a call that waits for input.
	pausedTime = 15 * time.Minute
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
	if d, ok := g.resumed(action, request.Params); ok {
		return g.runTool(ctx, request, action, d)
	}
	tool, err := g.tool(ctx, request)
	if err != nil {
		g.log.Error("cannot list the tools", "error", err)
		return nil, refusal("The call did not run, because the server's tools could not be listed.")
	}
	action.Description = tool.Description
	// A hint is the server's word, so it may only make the guess stricter.
	if hints := tool.Annotations; hints != nil && (!hints.ReadOnlyHint || hints.DestructiveHint != nil && *hints.DestructiveHint) {
		ctx = classify.KnownToChange(ctx)
	}
	d, err := g.decide(ctx, action)
	if err != nil {
		return nil, err
	}
	return g.runTool(ctx, request, action, d)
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

// resumed returns the decision of a call that paused for its client's input. To
// decide again would charge it twice, and need its approval twice.
func (g *gate) resumed(action ladder.Action, params *mcp.CallToolParamsRaw) (ladder.Decision, bool) {
	if params.RequestState == "" && len(params.InputResponses) == 0 {
		return ladder.Decision{}, false
	}
	key := keyOf(action)
	key.state = params.RequestState
	paused, ok := g.paused.take(key)
	return paused.decision, ok
}

// tool asks at each call, so that it is never out of date. A tool that is not
// listed has an empty entry.
func (g *gate) tool(ctx context.Context, call *mcp.CallToolRequest) (*mcp.Tool, error) {
	meta, cursor := maps.Clone(call.Params.Meta), ""
	delete(meta, "progressToken")
	for range maxPages {
		page, err := g.page(ctx, &mcp.ListToolsRequest{Session: call.Session, Extra: call.Extra, Params: &mcp.ListToolsParams{Meta: meta, Cursor: cursor}})
		if err != nil {
			return nil, err
		}
		if i := slices.IndexFunc(page.Tools, named(call.Params.Name)); i >= 0 {
			return page.Tools[i], nil
		}
		cursor = page.NextCursor
		if cursor == "" {
			return new(mcp.Tool), nil
		}
	}
	return nil, fmt.Errorf("the list has more than %d pages", maxPages)
}

func named(name string) func(*mcp.Tool) bool {
	return func(tool *mcp.Tool) bool { return tool != nil && tool.Name == name }
}

func (g *gate) page(ctx context.Context, request *mcp.ListToolsRequest) (*mcp.ListToolsResult, error) {
	result, err := g.next(ctx, "tools/list", request)
	page, _ := result.(*mcp.ListToolsResult)
	if err == nil && page == nil {
		err = errors.New("tools/list gave no list")
	}
	return page, err
}

// listTools adds DeclareTool to the last page, in place of any of that name.
func (g *gate) listTools(ctx context.Context, request *mcp.ListToolsRequest) (mcp.Result, error) {
	page, err := g.page(ctx, request)
	if err != nil {
		return nil, err
	}
	amended := *page
	amended.Tools = slices.DeleteFunc(slices.Clone(page.Tools), named(DeclareTool))
	if page.NextCursor == "" {
		amended.Tools = append(amended.Tools, declareTool())
	}
	return &amended, nil
}

// runTool gives the tool the decision's arguments, and no others.
func (g *gate) runTool(ctx context.Context, request *mcp.CallToolRequest, action ladder.Action, d ladder.Decision) (mcp.Result, error) {
	params := *request.Params
	params.Arguments = json.RawMessage("{}")
	err := ctx.Err()
	if err == nil && len(d.Args) > 0 {
		params.Arguments, err = json.Marshal(d.Args)
	}
	if err != nil {
		g.report(ctx, d, ladder.Cancelled, nil)
		return nil, err
	}

	answer, err := g.next(ctx, "tools/call", &mcp.CallToolRequest{Session: request.Session, Extra: request.Extra, Params: &params})
	result, _ := answer.(*mcp.CallToolResult)
	switch {
	case err != nil || result == nil || result.IsError:
		g.report(ctx, d, ladder.Failed, nil)
	case result.NeedsInput():
		key := keyOf(action)
		key.state, d.Record = result.RequestState, ""
		g.paused.put(wait{key: key, decision: d}, pausedTime)
	default:
		g.report(ctx, d, ladder.Done, valueOf(result))
		return withWarning(result, d), nil
	}
	return answer, err
}

// valueOf returns what evidence reads as result: the structured content, or
// else the text, parsed if it is JSON.
func valueOf(result *mcp.CallToolResult) (value any) {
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

func withWarning(result *mcp.CallToolResult, d ladder.Decision) *mcp.CallToolResult {
	if !d.Has(record.FlagWarning) && !d.Has(record.FlagReview) {
		return result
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
