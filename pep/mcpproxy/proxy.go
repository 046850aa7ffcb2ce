// Package mcpproxy puts any MCP server behind a middleware, such as that of
// package mcpgate, without changing the server. docs/mcp.md is its manual.
package mcpproxy

import (
	"context"
	"crypto/rand"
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
	client *downstream
	server *upstream
	offers *offers
	handle mcp.MethodHandler

	calls sync.WaitGroup
	// cancels holds a context.CancelCauseFunc for each gated request, by its id.
	cancels sync.Map
	// passed holds a context.CancelFunc for each undecided request that is still
	// to be answered, by its id.
	passed sync.Map
}

// A Config says what [Relay] joins.
type Config struct {
	// In and Out are the client's end of MCP's stdio transport.
	In  io.Reader
	Out io.Writer

	Server     mcp.Transport
	Middleware mcp.Middleware
	// Each value on ToolsChanged tells the client to list the tools again. It may be nil.
	ToolsChanged <-chan struct{}
}

// Relay passes messages between a client and a server. The list of tools, and
// each request for a tool, a resource or a prompt, goes through the middleware.
//
// It runs until ctx or either side ends, and then closes the server. The client's
// leaving is no error. A read from In may outlast it, until the caller closes that.
func Relay(ctx context.Context, c Config) error {
	serverEnd, err := c.Server.Connect(ctx)
	if err != nil {
		return fmt.Errorf("cannot start the server: %w", err)
	}
	p := &proxy{client: &downstream{out: c.Out}, server: &upstream{Connection: serverEnd, prefix: "rungs-" + rand.Text()[:8]}}
	p.offers = &offers{client: p.client, hellos: map[jsonrpc.ID]bool{}, subscriptions: map[string]*subscription{}}
	p.handle = c.Middleware(p.server.handle)

	running, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	go func() { stop(fmt.Errorf("the server has ended: %w", p.fromServer(context.WithoutCancel(ctx)))) }()
	// Closing also ends a write to a server that has stopped reading.
	context.AfterFunc(running, func() { serverEnd.Close() })

	err = p.fromClient(running, c.In, c.ToolsChanged)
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
		if response, ok := message.(*jsonrpc.Response); !ok {
			p.offers.pass(message)
		} else if !p.server.deliver(response) {
			p.offers.pass(response)
			p.forget(response.ID)
		}
	}
}

func (p *proxy) fromClient(ctx context.Context, in io.Reader, toolsChanged <-chan struct{}) error {
	messages, ended := make(chan jsonrpc.Message), make(chan error, 1)
	go func() { ended <- p.client.read(ctx, in, messages) }()
	for {
		select {
		case message := <-messages:
			if err := p.route(ctx, message); err != nil {
				return err
			}
		case <-toolsChanged:
			p.offers.notify()
		case err := <-ended:
			return err
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

func (p *proxy) route(ctx context.Context, message jsonrpc.Message) error {
	request, isRequest := message.(*jsonrpc.Request)
	if !isRequest {
		return p.server.Write(ctx, message)
	}
	request.Params = withoutTasks(request.Params)
	switch {
	case undecided[request.Method]:
		p.offers.note(request)
		p.expect(ctx, request)
	case request.IsCall():
		p.start(ctx, request)
		return nil
	case request.Method == "notifications/cancelled" && p.cancel(request.Params):
		return nil
	case !strings.HasPrefix(request.Method, "notifications/"):
		return nil // without an id it can have no answer, not even a refusal
	}
	return p.server.Write(ctx, request)
}

// expect counts an undecided request as a call, since closing the server would
// lose its answer. A subscription has none to wait for.
func (p *proxy) expect(ctx context.Context, request *jsonrpc.Request) {
	if !request.IsCall() || request.Method == "subscriptions/listen" {
		return
	}
	p.forget(request.ID) // a client may use an id again
	ctx, answered := context.WithCancel(ctx)
	p.passed.Store(request.ID, answered)
	p.calls.Go(func() { <-ctx.Done() })
}

func (p *proxy) forget(id jsonrpc.ID) {
	if answered, ok := p.passed.LoadAndDelete(id); ok {
		answered.(context.CancelFunc)()
	}
}

var errCancelled = errors.New("the client cancelled the request")

func (p *proxy) start(ctx context.Context, request *jsonrpc.Request) {
	ctx, cancel := context.WithCancelCause(ctx)
	p.cancels.Store(request.ID, cancel)
	p.calls.Go(func() {
		defer cancel(nil)
		result, err := serve(ctx, p.handle, request)
		p.cancels.Delete(request.ID)
		if errors.Is(context.Cause(ctx), errCancelled) {
			return
		}
		if _, coded := errors.AsType[*jsonrpc.Error](err); err != nil && !coded {
			err = &jsonrpc.Error{Code: jsonrpc.CodeInternalError, Message: err.Error()}
		}
		p.client.write(&jsonrpc.Response{ID: request.ID, Result: result, Error: err})
	})
}

// cancel reports whether the notification was for a gated request.
func (p *proxy) cancel(params json.RawMessage) bool {
	var cancelled mcp.CancelledParams
	if json.Unmarshal(params, &cancelled) != nil {
		return false
	}
	id, _ := jsonrpc.MakeID(cancelled.RequestID) // no request has the zero id
	p.forget(id)
	p.offers.cancel(id)
	p.client.settle(id, nil)
	cancel, ok := p.cancels.Load(id)
	if ok {
		cancel.(context.CancelCauseFunc)(errCancelled)
	}
	return ok
}
