package mcpgate

import (
	"context"
	"encoding/json"
	"errors"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"

	"github.com/rungs/rungs/ladder"
	"github.com/rungs/rungs/pep/internal/mcptask"
)

const (
	// pausedTime is how long a decision covers a request that waits for input.
	pausedTime = 15 * time.Minute
	// reportTime bounds a report, which outlives the request that it is for.
	reportTime = 10 * time.Second
)

// A round is one request of an action. A server that needs its client's input
// answers so, and the client sends the request again. To decide each round would
// charge the action twice, and need its approval twice.
type round struct {
	key      key
	decision ladder.Decision
	// resumed is set if the decision is that of an earlier round.
	resumed bool
}

// roundOf takes the decision of the paused action that a request continues, if
// there is one and its policy is still in force.
func (g *gate) roundOf(action ladder.Action, state string) round {
	key := keyOf(action)
	key.state, key.policy = state, g.engine.Policy().Version()
	paused, resumed := g.paused.take(key)
	return round{key, paused.decision, resumed}
}

func (g *gate) pause(r round, state string) {
	r.key.state, r.decision.Record = state, ""
	g.paused.put(wait{key: r.key, decision: r.decision}, pausedTime)
}

// undo ends a round that had no effect. An earlier round may have had one, so
// only the first gives back what the decision spent.
func (g *gate) undo(ctx context.Context, r round) {
	if r.resumed {
		g.pause(r, r.key.state)
	} else {
		g.report(ctx, r.decision.ID, ladder.Cancelled, nil)
	}
}

// run writes the fields over the request's params, sends it to the server, and
// reports how it ended unless it is to come again.
func (g *gate) run(ctx context.Context, r round, method string, request mcp.Request, fields map[string]any) (mcp.Result, error) {
	params := request.GetParams()
	params.SetMeta(mcptask.Without(params.GetMeta(), "_meta"))
	text, err := json.Marshal(fields)
	if err == nil {
		err = errors.Join(json.Unmarshal(text, params), ctx.Err())
	}
	if err != nil {
		g.undo(ctx, r)
		return nil, err
	}

	result, err := g.next(ctx, method, request)
	if err == nil {
		// The SDK exports no field that holds a result's type.
		text, err = json.Marshal(result)
	}
	if _, started := mcptask.Started(text); err == nil && started {
		err = &jsonrpc.Error{Code: jsonrpc.CodeInternalError, Message: mcptask.ErrStarted.Error()}
	}
	if err != nil {
		g.fail(ctx, r, method, err)
		return nil, err
	}
	switch answer := gjson.ParseBytes(text); {
	case !answer.IsObject() || answer.Get("isError").Bool():
		g.report(ctx, r.decision.ID, ladder.Failed, nil)
	case needsInput(answer):
		g.pause(r, answer.Get("requestState").String())
	default:
		g.report(ctx, r.decision.ID, ladder.Done, valueOf(result))
		return withWarning(result, r.decision), nil
	}
	return result, nil
}

// needsInput also knows the results that the SDK leaves without a type, as it
// does for a client of an older protocol.
func needsInput(result gjson.Result) bool {
	kind := result.Get("resultType").String()
	return kind == "input_required" || kind == "" && result.Get("inputRequests").IsObject()
}

func (g *gate) fail(ctx context.Context, r round, method string, err error) {
	switch coded, ok := errors.AsType[*jsonrpc.Error](err); {
	// A tool's version was accepted with the list, so that error would be the tool's own.
	case ok && coded.Code == mcp.CodeUnsupportedProtocolVersion && method != "tools/call":
		g.undo(ctx, r)
	case ok && coded.Code == mcp.CodeURLElicitationRequired:
		g.pause(r, r.key.state) // this is how protocol 2025-11-25 asks for input
	default:
		g.report(ctx, r.decision.ID, ladder.Failed, nil)
	}
}

func (g *gate) report(ctx context.Context, decision string, outcome ladder.Ending, result any) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), reportTime)
	defer cancel()
	err := g.engine.Report(ctx, ladder.Report{Decision: decision, Outcome: outcome, Result: result})
	if errors.Is(err, ladder.ErrInvalid) {
		// The action is done, although its result is past a limit.
		err = g.engine.Report(ctx, ladder.Report{Decision: decision, Outcome: outcome})
	}
	if err != nil {
		g.log.Error("cannot report", "decision", decision, "error", err)
	}
}
