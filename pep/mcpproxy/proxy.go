// Package mcpproxy puts any MCP server behind a middleware, such as that of
// package mcpgate, without changing the server. docs/mcp.md is its manual.
package mcpproxy

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// grace is how long calls may go on after the client has closed its end.
const grace = 10 * time.Second

// undecided lists the requests that go to the server as they are. Any that is
// neither here nor in gated is refused, since it could be a way round the policy.
var undecided = map[string]bool{
	"initialize": true, "server/discover": true, "ping": true, "logging/setLevel": true,
	"prompts/list": true, "resources/list": true, "resources/templates/list": true, "completion/complete": true,
	"resources/subscribe": true, "resources/unsubscribe": true, "subscriptions/listen": true,
}

// A proxy relays JSON-RPC messages, and not the SDK's sessions. So the client
// and the server agree on the protocol between themselves, and what the gate
// has no part in, such as sampling, roots and progress, arrives as it was sent.
type proxy struct {
	client mcp.Connection
	server *upstream
	handle mcp.MethodHandler

	calls sync.WaitGroup
	// cancels holds a context.CancelCauseFunc for each gated request, by its id.
	cancels sync.Map
}

// Relay passes messages between a client and a server. The list of tools, and
// each request for a tool, a resource or a prompt, goes through the middleware.
// It runs until ctx or either side ends, and then closes both. The client's
// leaving is no error.
func Relay(ctx context.Context, client, server mcp.Transport, middleware mcp.Middleware) error {
	clientEnd, err := client.Connect(ctx)
	if err != nil {
		return err
	}
	defer clientEnd.Close()
	serverEnd, err := server.Connect(ctx)
	if err != nil {
		return fmt.Errorf("cannot start the server: %w", err)
	}
	p := &proxy{client: clientEnd, server: &upstream{Connection: serverEnd}}
	p.handle = middleware(p.server.handle)

	running, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	go func() { stop(fmt.Errorf("the server has ended: %w", p.fromServer(context.WithoutCancel(ctx)))) }()
	// Closing also ends a write to a server that has stopped reading.
	context.AfterFunc(running, func() { serverEnd.Close() })

	err = p.fromClient(running)
	if running.Err() != nil {
		err = context.Cause(running)
	} else if errors.Is(err, io.EOF) {
		err = nil
	}
	defer time.AfterFunc(grace, func() { stop(nil) }).Stop()
	p.calls.Wait()
	if exit := serverEnd.Close(); err != nil && ctx.Err() == nil {
		return errors.Join(err, exit)
	}
	return nil
}

func (p *proxy) fromServer(ctx context.Context) error {
	for {
		message, err := p.server.Read(ctx)
		if err != nil {
			return err
		}
		if response, ok := message.(*jsonrpc.Response); ok && p.server.deliver(response) {
			continue
		}
		p.toClient(ctx, message)
	}
}

// toClient leaves it to fromClient to notice that the client has gone.
func (p *proxy) toClient(ctx context.Context, message jsonrpc.Message) {
	_ = p.client.Write(context.WithoutCancel(ctx), message)
}

func (p *proxy) fromClient(ctx context.Context) error {
	for {
		message, err := p.client.Read(ctx)
		if err != nil {
			return err
		}
		switch request, isRequest := message.(*jsonrpc.Request); {
		case !isRequest, undecided[request.Method]:
			err = p.server.Write(ctx, message)
		case request.IsCall():
			p.start(ctx, request)
		case request.Method == "notifications/cancelled" && p.cancel(request.Params):
		case strings.HasPrefix(request.Method, "notifications/"):
			err = p.server.Write(ctx, message)
		default:
			// A request without an id can have no answer, not even a refusal.
		}
		if err != nil {
			return err
		}
	}
}

var errCancelled = errors.New("the client cancelled the request")

func (p *proxy) start(ctx context.Context, request *jsonrpc.Request) {
	ctx, cancel := context.WithCancelCause(ctx)
	p.cancels.Store(request.ID, cancel)
	p.calls.Go(func() {
		defer cancel(nil)
		result, err := p.call(ctx, request)
		p.cancels.Delete(request.ID)
		if errors.Is(context.Cause(ctx), errCancelled) {
			return
		}
		if _, coded := errors.AsType[*jsonrpc.Error](err); err != nil && !coded {
			err = &jsonrpc.Error{Code: jsonrpc.CodeInternalError, Message: err.Error()}
		}
		p.toClient(ctx, &jsonrpc.Response{ID: request.ID, Result: result, Error: err})
	})
}

// cancel reports whether the notification was for a gated request.
func (p *proxy) cancel(params json.RawMessage) bool {
	var cancelled mcp.CancelledParams
	if json.Unmarshal(params, &cancelled) != nil {
		return false
	}
	id, _ := jsonrpc.MakeID(cancelled.RequestID) // no request has the zero id
	cancel, ok := p.cancels.Load(id)
	if ok {
		cancel.(context.CancelCauseFunc)(errCancelled)
	}
	return ok
}

// call takes a request through the middleware.
func (p *proxy) call(ctx context.Context, request *jsonrpc.Request) (json.RawMessage, error) {
	method, ok := gated[request.Method]
	if !ok {
		return nil, &jsonrpc.Error{Code: jsonrpc.CodeMethodNotFound, Message: fmt.Sprintf("the policy proxy does not pass on %.100q", request.Method)}
	}
	typed := method.request()
	if err := decode(request.Params, typed.GetParams()); err != nil {
		return nil, &jsonrpc.Error{Code: jsonrpc.CodeInvalidParams, Message: "invalid params: " + err.Error()}
	}
	var last received
	result, err := p.handle(context.WithValue(ctx, receivedKey{}, &last), request.Method, typed)
	switch {
	case err != nil:
		return nil, err
	case result == last.result:
		return last.text, nil
	}
	return json.Marshal(result)
}
