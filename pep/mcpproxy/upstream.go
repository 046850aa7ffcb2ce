package mcpproxy

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"

	"github.com/rungs/rungs/internal/jsonvalue"
	"github.com/rungs/rungs/pep/internal/mcptask"
)

// An upstream is the server, as the handler behind the middleware.
type upstream struct {
	mcp.Connection
	// prefix starts the ids of the proxy's own requests. It is random, since the
	// client may be another proxy.
	prefix string
	// pending holds a chan *jsonrpc.Response for each request, by its id.
	pending sync.Map
}

// handle writes the params anew, so that the server gets only what the gate saw.
func (u *upstream) handle(ctx context.Context, method string, request mcp.Request) (mcp.Result, error) {
	e, _ := ctx.Value(exchangeKey{}).(*exchange)
	if e == nil || e.method != method {
		e = new(exchange) // the middleware asks for itself
	}
	params, err := json.Marshal(request.GetParams())
	if err != nil {
		return nil, err
	}
	if e.inputResponses != "" {
		params = with(params, e.inputResponses, "inputResponses")
	}
	text, err := u.call(ctx, method, params)
	if err != nil {
		return nil, err
	}
	if task, started := mcptask.Started(text); started {
		u.cancelTask(ctx, task, params)
		return nil, mcptask.ErrStarted
	}
	if !gjson.ParseBytes(text).IsObject() {
		return nil, errors.New("the server's result is not an object")
	}
	if method == "tools/list" {
		text = withoutTaskTools(text)
	}
	// This takes in the results for which the SDK's types have no such field.
	if gjson.GetBytes(text, "cacheScope").Exists() {
		text = with(with(text, `"private"`, "cacheScope"), "0", "ttlMs")
	}
	result, err := typedResult(method, text)
	if err != nil {
		return nil, fmt.Errorf("cannot read the server's result: %w", err)
	}
	e.result, e.text = result, text
	return result, nil
}

// cancelTask asks the server to stop a task, and does not wait for its answer.
func (u *upstream) cancelTask(ctx context.Context, task string, started json.RawMessage) {
	if task == "" {
		return
	}
	params := with(nil, string(jsonvalue.AppendString(nil, task)), "taskId")
	if meta := gjson.GetBytes(started, "_meta"); meta.Exists() {
		params = with(params, meta.Raw, "_meta") // it holds the protocol's version
	}
	_ = u.Write(ctx, &jsonrpc.Request{ID: u.newID(), Method: "tasks/cancel", Params: params}) // the server may have gone
}

func (u *upstream) newID() jsonrpc.ID {
	id, _ := jsonrpc.MakeID(u.prefix + rand.Text()) // any string is an id
	return id
}

func (u *upstream) call(ctx context.Context, method string, params json.RawMessage) (json.RawMessage, error) {
	id := u.newID()
	answered := make(chan *jsonrpc.Response, 1)
	u.pending.Store(id, answered)
	defer u.pending.Delete(id)
	if err := u.Write(ctx, &jsonrpc.Request{ID: id, Method: method, Params: params}); err != nil {
		return nil, err
	}
	select {
	case response := <-answered:
		return response.Result, response.Error
	case <-ctx.Done():
		notice := &jsonrpc.Request{Method: "notifications/cancelled", Params: fmt.Appendf(nil, `{"requestId":%q}`, id.Raw())}
		_ = u.Write(context.WithoutCancel(ctx), notice) // the server may have gone
		return nil, context.Cause(ctx)
	}
}

// deliver reports whether the response is to one of the proxy's own requests,
// even one that it has given up.
func (u *upstream) deliver(response *jsonrpc.Response) bool {
	if answered, ok := u.pending.LoadAndDelete(response.ID); ok {
		answered.(chan *jsonrpc.Response) <- response
	}
	id, _ := response.ID.Raw().(string)
	return strings.HasPrefix(id, u.prefix)
}
