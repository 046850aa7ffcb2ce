package mcpgate_test

import (
	"context"
	"encoding/json"
	"errors"
	"log/slog"
	"regexp"
	"strings"
	"sync"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/rungs/rungs/ladder"
	"github.com/rungs/rungs/pep/mcpgate"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// A bench is a gated server, with a client for the principal "ana".
type bench struct {
	t      *testing.T
	engine *ladder.Engine
	server *mcp.Server
	client *mcp.ClientSession
	// changed is told when the client hears that the list of tools has changed.
	changed chan bool

	mu sync.Mutex
	// ran lists the arguments with which tools ran.
	ran []string
}

// newBench has one tool on each page of the list. A client's name is its
// principal and its session, with a slash between them.
func newBench(t *testing.T, policy string, options ...ladder.Option) *bench {
	t.Helper()
	parsed, err := ladder.Parse([]byte(policy))
	check(t, err)
	b := &bench{t: t, server: mcp.NewServer(&mcp.Implementation{Name: "test"}, &mcp.ServerOptions{PageSize: 1})}
	b.engine, err = ladder.New(parsed, options...)
	check(t, err)
	b.server.AddReceivingMiddleware(mcpgate.Middleware(b.engine, func(_ context.Context, r mcp.Request) (ladder.Action, error) {
		principal, session, known := strings.Cut(r.GetSession().(*mcp.ServerSession).InitializeParams().ClientInfo.Name, "/")
		if !known {
			return ladder.Action{}, errors.New("otter")
		}
		return ladder.Action{ID: "same", Principal: ladder.Principal{ID: principal}, Session: session}, nil
	}, slog.New(slog.DiscardHandler)))
	b.connect("ana/s1")
	return b
}

// connect replaces the client.
func (b *bench) connect(name string) {
	near, far := mcp.NewInMemoryTransports()
	_, err := b.server.Connect(b.t.Context(), far, nil)
	check(b.t, err)
	changed := make(chan bool, 99)
	client, err := mcp.NewClient(&mcp.Implementation{Name: name}, &mcp.ClientOptions{
		ToolListChangedHandler: func(context.Context, *mcp.ToolListChangedRequest) { changed <- true },
		ElicitationHandler: func(context.Context, *mcp.ElicitRequest) (*mcp.ElicitResult, error) {
			return &mcp.ElicitResult{Action: "accept"}, nil
		},
	}).Connect(b.t.Context(), near, nil)
	check(b.t, err)
	b.t.Cleanup(func() { client.Close() })
	b.client, b.changed = client, changed
}

func (b *bench) add(tool mcp.Tool, handle mcp.ToolHandler) {
	tool.InputSchema = json.RawMessage(`{"type": "object"}`)
	b.server.AddTool(&tool, func(ctx context.Context, r *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		b.mu.Lock()
		b.ran = append(b.ran, string(r.Params.Arguments))
		b.mu.Unlock()
		return handle(ctx, r)
	})
}

func returning(result *mcp.CallToolResult) mcp.ToolHandler {
	return func(context.Context, *mcp.CallToolRequest) (*mcp.CallToolResult, error) { return result, nil }
}

func saying(text string) *mcp.CallToolResult {
	return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: text}}}
}

func (b *bench) tools(names ...string) {
	for _, name := range names {
		b.add(mcp.Tool{Name: name}, returning(saying("ok")))
	}
}

// call checks whether the result is an error, whether a tool ran, and that the
// result's text holds want. It returns that text.
func (b *bench) call(name, args string, isError, runs bool, want string) (text string) {
	b.t.Helper()
	before := len(b.ran)
	result, err := b.client.CallTool(b.t.Context(), &mcp.CallToolParams{Name: name, Arguments: json.RawMessage(args)})
	check(b.t, err)
	for _, content := range result.Content {
		text += content.(*mcp.TextContent).Text
	}
	if ran := len(b.ran) > before; result.IsError != isError || ran != runs || !strings.Contains(text, want) {
		b.t.Fatalf("%s %s: error %v, ran %v: %s\nwant error %v, ran %v: %s", name, args, result.IsError, ran, text, isError, runs, want)
	}
	return text
}

func (b *bench) runs(name, args, want string) {
	b.t.Helper()
	b.call(name, args, false, true, want)
}

func (b *bench) refused(name, args, want string) {
	b.t.Helper()
	b.call(name, args, true, false, want)
}

// asked calls ship, and returns the id of its refusal with questions.
func (b *bench) asked(args string) string {
	b.t.Helper()
	return regexp.MustCompile(`cns-[\w-]+`).FindString(b.call("ship", args, true, false, mcpgate.DeclareTool))
}

func declaration(refusal, block string) string {
	text, _ := json.Marshal(map[string]string{"refusal": refusal, "block": block})
	return string(text)
}

func (b *bench) declare(refusal, block string) {
	b.t.Helper()
	b.call(mcpgate.DeclareTool, declaration(refusal, block), false, false, "retry")
}

// reports lists the outcomes that were reported, newest first.
func (b *bench) reports() (outcomes []string) {
	page, err := b.engine.Journal(b.t.Context(), ladder.Query{Kind: "report"})
	check(b.t, err)
	for _, sealed := range page.Records {
		event, err := sealed.Event()
		check(b.t, err)
		outcomes = append(outcomes, event.Result)
	}
	return outcomes
}

func (b *bench) approve() {
	reviews, err := b.engine.Reviews(b.t.Context(), "")
	check(b.t, err)
	check(b.t, b.engine.Answer(b.t.Context(), reviews[0].ID, ladder.Answer{By: ladder.Principal{ID: "boss"}, Approve: true}))
}

func (b *bench) swap(policy string) {
	parsed, err := ladder.Parse([]byte(policy))
	check(b.t, err)
	check(b.t, b.engine.Swap(b.t.Context(), parsed, "boss", "test"))
}
