package mcpproxy

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"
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

// An exchange is the texts of one gated request, which the middleware sees as
// the SDK's types.
type exchange struct {
	method string
	// inputResponses goes to the server as the client sent it.
	inputResponses string
	// result is the server's answer, if it was asked, and text is that as it came.
	result mcp.Result
	text   json.RawMessage
}

type exchangeKey struct{}

// serve takes a request through the middleware, whose handler is given.
func serve(ctx context.Context, handle mcp.MethodHandler, request *jsonrpc.Request) (json.RawMessage, error) {
	method, ok := gated[request.Method]
	if !ok {
		return nil, &jsonrpc.Error{Code: jsonrpc.CodeMethodNotFound, Message: fmt.Sprintf("the policy proxy does not pass on %.100q", request.Method)}
	}
	e := &exchange{method: request.Method, inputResponses: gjson.GetBytes(request.Params, "inputResponses").Raw}
	typed := method.request()
	if err := decode(without(request.Params, "inputResponses"), typed.GetParams()); err != nil {
		return nil, &jsonrpc.Error{Code: jsonrpc.CodeInvalidParams, Message: "invalid params: " + err.Error()}
	}
	result, err := handle(context.WithValue(ctx, exchangeKey{}, e), request.Method, typed)
	switch {
	case err != nil:
		return nil, err
	case result == e.result:
		return e.text, nil
	case e.result != nil:
		return withChanges(e.text, e.result, result)
	}
	return json.Marshal(result)
}

func typedResult(method string, text json.RawMessage) (mcp.Result, error) {
	// What is asked is for the client alone, and the SDK cannot read all of it.
	if gjson.GetBytes(text, "inputRequests").IsObject() {
		text = with(text, "{}", "inputRequests")
	}
	result := gated[method].result()
	if err := decode(text, result); err != nil {
		return nil, err
	}
	if called, ok := result.(*mcp.CallToolResult); ok && called.StructuredContent != nil {
		// The SDK has rounded its numbers.
		called.StructuredContent = json.RawMessage(gjson.GetBytes(text, "structuredContent").Raw)
	}
	return result, nil
}
