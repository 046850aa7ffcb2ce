package mcpgate_test

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/rungs/rungs/ladder"
	"github.com/rungs/rungs/pep/mcpgate"
)

func (b *bench) lists(want ...string) {
	b.t.Helper()
	var names []string
	for tool, err := range b.client.Tools(b.t.Context(), nil) {
		check(b.t, err)
		names = append(names, tool.Name)
	}
	if !slices.Equal(names, append(want, mcpgate.DeclareTool)) {
		b.t.Errorf("the tools are %v, want %v and the gate's own", names, want)
	}
}

func TestTheListEndsWithTheGatesOwnTool(t *testing.T) {
	b := newBench(t, shop)
	b.tools("a", mcpgate.DeclareTool, mcpgate.GetPrompt, "z")
	b.lists("a", "z")
}

func TestAToolThatCanNeverRunIsHiddenAndStillDecided(t *testing.T) {
	b := newBench(t, `{zone: z, policies: [{id: p, rules: [
		{id: small, statement: Small sums., severity: allow, actions: [pay], when: args.sum < 5},
		{id: held, statement: Ask., severity: require_approval, actions: [refund, wipe]},
		{id: bob, statement: Only Bob wipes., severity: hard_block, actions: [wipe], when: principal.id != 'bob'}]}]}`)
	b.tools("pay", "refund", "unlisted", "wipe")
	b.lists("pay", "refund")
	b.refused("wipe", `{}`, "Only Bob wipes.")
	page, err := b.engine.Journal(t.Context(), ladder.Query{})
	check(t, err)
	if len(page.Records) != 1 || !strings.Contains(string(page.Records[0]), `"wipe"`) {
		t.Errorf("want the one record of the hidden tool: %v", page.Records)
	}

	b.connect("bob/s2")
	b.lists("pay", "refund", "wipe")
	b.connect("stranger")
	_, err = b.client.ListTools(t.Context(), nil)
	if coded, ok := errors.AsType[*jsonrpc.Error](err); !ok || coded.Code != mcpgate.CodeRefused {
		t.Errorf("a stranger's list: %v", err)
	}
}

func TestClientsAreToldOfANewPolicy(t *testing.T) {
	b := newBench(t, shop)
	b.tools("a")
	told := func() {
		t.Helper()
		select {
		case <-b.changed:
		case <-time.After(30 * time.Second):
			t.Fatal("the client was not told")
		}
	}
	b.connect("ana/s2") // it subscribes only to a server that has tools
	b.lists("a")
	time.Sleep(50 * time.Millisecond) // the SDK delays its notice of that tool
	for len(b.changed) > 0 {
		told()
	}
	b.swap(`{zone: shop, default: block}`)
	mcpgate.NotifyToolsChanged(b.server)
	told()
	b.lists()
}

func TestWhatIsForOneCallerIsNotCached(t *testing.T) {
	b := newBench(t, shop)
	shared := &mcp.ReadResourceResult{Cacheable: mcp.Cacheable{CacheScope: "public", TTLMs: 9000}, Contents: []*mcp.ResourceContents{{Text: "text"}}}
	b.server.AddResource(&mcp.Resource{URI: "note://a"}, func(context.Context, *mcp.ReadResourceRequest) (*mcp.ReadResourceResult, error) {
		return shared, nil
	})
	read, err := b.client.ReadResource(t.Context(), &mcp.ReadResourceParams{URI: "note://a"})
	check(t, err)
	list, err := b.client.ListTools(t.Context(), nil)
	check(t, err)
	if want := (mcp.Cacheable{CacheScope: "private"}); read.Cacheable != want || list.Cacheable != want {
		t.Errorf("the resource has %v, and the list %v", read.Cacheable, list.Cacheable)
	}
}

func TestTheMiddlewareOffersNoTasks(t *testing.T) {
	b := newBench(t, shop)
	offer := map[string]any{"io.modelcontextprotocol/tasks": map[string]any{}, "a/b": map[string]any{}}
	b.server = mcp.NewServer(&mcp.Implementation{Name: "test"}, &mcp.ServerOptions{Capabilities: &mcp.ServerCapabilities{Extensions: offer}})
	b.server.AddReceivingMiddleware(mcpgate.Middleware(b.engine, ana, nil))
	var seen map[string]any
	b.add(mcp.Tool{Name: "a"}, func(_ context.Context, r *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		seen = r.ClientCapabilities().Extensions
		return saying("ok"), nil
	})
	b.connect("ana/s1")
	_, err := b.client.CallTool(t.Context(), &mcp.CallToolParams{Name: "a", Meta: mcp.Meta{mcp.MetaKeyClientCapabilities: map[string]any{"extensions": offer}}})
	check(t, err)
	for _, extensions := range []map[string]any{seen, b.client.InitializeResult().Capabilities.Extensions} {
		if len(extensions) != 1 || extensions["a/b"] == nil || len(offer) != 2 {
			t.Errorf("of %v, it offered %v", offer, extensions)
		}
	}
}
