// Package mcpgate puts a server of the MCP Go SDK behind a policy. Pass the result
// of [Middleware] to the server's AddReceivingMiddleware.
//
// It decides tools/call, resources/read and prompts/get, hides the tools that a
// caller can never run, and adds the tool [DeclareTool]. Every other method passes
// undecided, custom ones included. docs/mcp.md is its manual.
package mcpgate

import (
	"cmp"
	"context"
	"errors"
	"log/slog"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/rungs/rungs/ladder"
)

// The names of the actions that are not tool calls.
const (
	// ReadResource has the argument uri, which is also its resource.
	ReadResource = "resources/read"
	// GetPrompt has the arguments name, which is also its resource, and arguments.
	GetPrompt = "prompts/get"
)

// A CallerFunc returns what the host knows of a request: its Principal, and any
// of Session, Scope, Facts, Playbook and Cwd. The gate fills in what is called.
// It is also asked who lists the tools, and may be called concurrently. An error
// refuses the request.
//
// Evidence is kept by session. The default Session is the transport's, which
// only stateful HTTP has.
type CallerFunc func(ctx context.Context, request mcp.Request) (ladder.Action, error)

// Middleware lets a request through only if the engine's decision proceeds, and
// reports how it ended. The failures that a client must not read go to log, or
// to slog's default logger if that is nil.
func Middleware(engine *ladder.Engine, caller CallerFunc, log *slog.Logger) mcp.Middleware {
	return func(next mcp.MethodHandler) mcp.MethodHandler {
		g := &gate{engine: engine, caller: caller, log: cmp.Or(log, slog.Default()), next: next}
		return g.handle
	}
}

type gate struct {
	engine *ladder.Engine
	caller CallerFunc
	log    *slog.Logger
	next   mcp.MethodHandler

	// asked is the refusals that await a retry, and paused the requests that
	// await their client's input.
	asked, paused waiting
}

func (g *gate) handle(ctx context.Context, method string, request mcp.Request) (mcp.Result, error) {
	result, err := g.dispatch(ctx, method, request)
	refused, isRefusal := errors.AsType[refusal](err)
	if !isRefusal {
		return result, err
	}
	if call, isTool := request.(*mcp.CallToolRequest); isTool {
		return reply(call, string(refused), true)
	}
	return nil, &jsonrpc.Error{Code: CodeRefused, Message: string(refused)}
}

func (g *gate) dispatch(ctx context.Context, method string, request mcp.Request) (mcp.Result, error) {
	switch request := request.(type) {
	case *mcp.ListToolsRequest:
		return g.listTools(ctx, request)
	case *mcp.CallToolRequest:
		return g.callTool(ctx, request)
	case *mcp.ReadResourceRequest:
		return g.readResource(ctx, request)
	case *mcp.GetPromptRequest:
		return g.getPrompt(ctx, request)
	}
	result, err := g.next(ctx, method, request)
	if hello, _ := result.(*mcp.InitializeResult); hello != nil {
		hello.Capabilities = withoutTasks(hello.Capabilities)
	}
	if hello, _ := result.(*mcp.DiscoverResult); hello != nil {
		hello.Capabilities = withoutTasks(hello.Capabilities)
	}
	return result, err
}

// A refusal is why a request did not run, written for the model.
type refusal string

func (r refusal) Error() string { return string(r) }

// action returns the action of a request, with what the host knows of it.
func (g *gate) action(ctx context.Context, request mcp.Request, name string, args map[string]any) (ladder.Action, error) {
	action, err := g.caller(ctx, request)
	if err != nil {
		g.log.Error("cannot identify the caller", "error", err)
		return action, refusal("The call did not run, because its caller could not be identified.")
	}
	action.Name, action.Args = name, args
	// With an id, the second of two equal calls would be blocked as a repeat.
	action.ID = ""
	// The engine holds an agent that it does not know by refusing until a retry.
	action.Agent = cmp.Or(action.Agent, "mcp")
	if session, _ := request.GetSession().(*mcp.ServerSession); session != nil {
		action.Session = cmp.Or(action.Session, session.ID())
	}
	return action, nil
}

// decide returns a decision that proceeds, or a refusal.
func (g *gate) decide(ctx context.Context, action ladder.Action) (ladder.Decision, error) {
	key := keyOf(action)
	asked, retried := g.asked.take(key)
	action.Reply = asked.text
	d, err := g.engine.Decide(ctx, action)
	if _, malformed := errors.AsType[*ladder.MalformedError](err); err != nil && !malformed && ctx.Err() == nil {
		g.log.Error("cannot decide", "error", err)
	}
	if unknown, ok := errors.AsType[*ladder.UnknownOutcomeError](err); ok {
		// It does not run, but it may have spent an approval.
		g.report(ctx, unknown.Decision, ladder.Cancelled, nil)
	}
	if d.HostErr != nil {
		g.log.Error("a host function failed", "decision", d.ID, "error", d.HostErr)
	}
	switch {
	case err != nil:
		// The engine has not heard the declaration, so the next retry brings it.
		if retried {
			g.asked.put(asked, askedTime)
		}
	case d.Proceed():
		return d, nil
	case len(d.Questions) > 0:
		g.asked.put(wait{key: key, decision: ladder.Decision{ID: d.ID}}, askedTime)
		return d, refusal(d.Reason + "\n" + howToDeclare(d.ID))
	case d.LetThrough():
		// It was charged for a prompt, which the gate cannot show.
		g.report(ctx, d.ID, ladder.Cancelled, nil)
	}
	return d, refusalOf(d)
}

func refusalOf(d ladder.Decision) refusal {
	text := "Refused by policy. " + d.Reason
	if d.Verdict == ladder.ApprovalRequired {
		text = "Held for approval. " + d.Reason
	}
	if d.Review != "" {
		text += " The review is " + d.Review + "."
	}
	return refusal(text)
}
