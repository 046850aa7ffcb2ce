package mcpgate

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/rungs/rungs/pep/internal/mcptask"
)

// maxPages ends a list whose cursors go round in a circle.
const maxPages = 1000

// uncached marks a result as one caller's, and as stale at once: a copy would be
// used without a decision, and would outlast the policy.
var uncached = mcp.Cacheable{CacheScope: "private"}

// NotifyToolsChanged tells a server's clients to list its tools again. Call it
// after [ladder.Engine.Swap], or when a caller's roles have changed.
func NotifyToolsChanged(server *mcp.Server) {
	// The SDK notifies only of its own changes. The gate keeps this name to itself.
	server.AddTool(declareTool(), nil)
	server.RemoveTools(DeclareTool)
}

// listTools leaves out the tools that the caller can never run, and adds
// DeclareTool to the last page.
func (g *gate) listTools(ctx context.Context, request *mcp.ListToolsRequest) (mcp.Result, error) {
	caller, err := g.action(ctx, request, "", nil)
	if err != nil {
		return nil, err
	}
	page, err := g.page(ctx, request)
	if err != nil {
		return nil, err
	}
	menu := *page
	menu.Cacheable, menu.Tools = uncached, []*mcp.Tool{}
	for _, tool := range page.Tools {
		if tool == nil || slices.Contains([]string{DeclareTool, ReadResource, GetPrompt}, tool.Name) {
			continue
		}
		may, err := g.engine.Menu(ctx, caller, tool.Name)
		if err != nil {
			g.log.Error("cannot tell which tools may run", "error", err)
			return nil, refusal("The tools could not be checked against the policy.")
		}
		if len(may) > 0 {
			menu.Tools = append(menu.Tools, tool)
		}
	}
	if page.NextCursor == "" {
		menu.Tools = append(menu.Tools, declareTool())
	}
	return &menu, nil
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
		for _, tool := range page.Tools {
			if tool != nil && tool.Name == call.Params.Name {
				return tool, nil
			}
		}
		cursor = page.NextCursor
		if cursor == "" {
			return new(mcp.Tool), nil
		}
	}
	return nil, fmt.Errorf("the list has more than %d pages", maxPages)
}

func (g *gate) page(ctx context.Context, request *mcp.ListToolsRequest) (*mcp.ListToolsResult, error) {
	result, err := g.next(ctx, "tools/list", request)
	page, _ := result.(*mcp.ListToolsResult)
	if err == nil && page == nil {
		err = errors.New("tools/list gave no list")
	}
	return page, err
}

// withoutTasks takes tasks out of what a server says that it can do.
func withoutTasks(offered *mcp.ServerCapabilities) *mcp.ServerCapabilities {
	if offered == nil {
		return nil
	}
	kept := *offered
	kept.Experimental = mcptask.Without(kept.Experimental, "capabilities", "experimental")
	kept.Extensions = mcptask.Without(kept.Extensions, "capabilities", "extensions")
	return &kept
}
