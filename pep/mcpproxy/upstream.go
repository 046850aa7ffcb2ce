package mcpproxy

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"strings"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/rungs/rungs/internal/jsonvalue"
)

// gated lists the requests that go through the middleware, with their types.
var gated = map[string]struct {
	request func() mcp.Request
	result  func() mcp.Result
}{
	"tools/list": {
		func() mcp.Request { return &mcp.ListToolsRequest{Params: new(mcp.ListToolsParams)} },
		func() mcp.Result { return new(mcp.ListToolsResult) },
	},
	"tools/call": {
		func() mcp.Request { return &mcp.CallToolRequest{Params: new(mcp.CallToolParamsRaw)} },
		func() mcp.Result { return new(mcp.CallToolResult) },
	},
	"resources/read": {
		func() mcp.Request { return &mcp.ReadResourceRequest{Params: new(mcp.ReadResourceParams)} },
		func() mcp.Result { return new(mcp.ReadResourceResult) },
	},
	"prompts/get": {
		func() mcp.Request { return &mcp.GetPromptRequest{Params: new(mcp.GetPromptParams)} },
		func() mcp.Result { return new(mcp.GetPromptResult) },
	},
}

// ownID starts the ids of the proxy's own requests.
const ownID = "rungs-"

// An upstream is the server, as the handler behind the middleware.
type upstream struct {
	mcp.Connection
	// pending holds a chan *jsonrpc.Response for each request, by its id.
	pending sync.Map
}

// received is the server's last result in a call, and its text. That goes to the
// client unless the middleware changed it, since the SDK's types drop what they
// do not know.
type received struct {
	result mcp.Result
	text   json.RawMessage
}

type receivedKey struct{}

// handle writes the params anew, so that the server gets only what the gate saw.
func (u *upstream) handle(ctx context.Context, method string, request mcp.Request) (mcp.Result, error) {
	params, err := json.Marshal(request.GetParams())
	if err != nil {
		return nil, err
	}
	text, err := u.call(ctx, method, params)
	if err != nil {
		return nil, err
	}
	result := gated[method].result()
	if err := decode(text, result); err != nil {
		return nil, fmt.Errorf("cannot read the server's result: %w", err)
	}
	if called, ok := result.(*mcp.CallToolResult); ok && called.StructuredContent != nil {
		// The SDK has rounded its numbers.
		var fields map[string]json.RawMessage
		if err := json.Unmarshal(text, &fields); err != nil {
			return nil, err
		}
		called.StructuredContent = fields["structuredContent"]
	}
	if last, ok := ctx.Value(receivedKey{}).(*received); ok {
		*last = received{result, text}
	}
	return result, nil
}

func (u *upstream) call(ctx context.Context, method string, params json.RawMessage) (json.RawMessage, error) {
	id, _ := jsonrpc.MakeID(ownID + rand.Text()) // any string is an id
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
	return strings.HasPrefix(id, ownID)
}

// decode keeps the digits of numbers, such as those in a tool's schema.
func decode(text json.RawMessage, into any) error {
	if len(text) == 0 {
		return nil
	}
	return jsonvalue.Decode(text, &into)
}
