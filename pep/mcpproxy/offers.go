package mcpproxy

import (
	"encoding/json"
	"fmt"
	"strings"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"
)

const toolsChanged = "notifications/tools/list_changed"

// offers amends what the server says that it can do: it runs no tasks, and its
// list of tools can change, since the policy can.
type offers struct {
	client *downstream

	// mu is held while a message goes to the client, so that no notice comes
	// before the message that promises it.
	mu sync.Mutex
	// hellos holds the ids of the unanswered requests for the server's capabilities.
	hellos map[jsonrpc.ID]bool
	// initialized is set in the protocols before 2026-07-28, whose clients get
	// notices without subscribing.
	initialized bool
	// subscriptions holds those to the list of tools, by the text of their id.
	subscriptions map[string]*subscription
}

type subscription struct {
	// id is as the server wrote it in its acknowledgement, and empty until then.
	id string
	// adopted is set if the server itself declined to tell of its tools.
	adopted bool
}

func subscriptionKey(id jsonrpc.ID) string { return fmt.Sprint(id.Raw()) }

// note is told of each request that goes to the server undecided.
func (o *offers) note(request *jsonrpc.Request) {
	o.mu.Lock()
	defer o.mu.Unlock()
	switch request.Method {
	case "initialize", "server/discover":
		o.hellos[request.ID] = true
	case "subscriptions/listen":
		if gjson.GetBytes(request.Params, "notifications.toolsListChanged").Bool() {
			o.subscriptions[subscriptionKey(request.ID)] = new(subscription)
		}
	}
}

func (o *offers) cancel(id jsonrpc.ID) {
	o.mu.Lock()
	defer o.mu.Unlock()
	delete(o.subscriptions, subscriptionKey(id))
}

// pass sends the client a message of the server's.
func (o *offers) pass(message jsonrpc.Message) {
	o.mu.Lock()
	defer o.mu.Unlock()
	switch message := message.(type) {
	case *jsonrpc.Request:
		switch {
		case strings.HasPrefix(message.Method, "notifications/tasks"):
			return
		case message.Method == "notifications/subscriptions/acknowledged":
			message.Params = o.acknowledge(message.Params)
		case message.Method == "notifications/cancelled":
			delete(o.subscriptions, gjson.GetBytes(message.Params, "requestId").String())
		}
	case *jsonrpc.Response:
		if o.hellos[message.ID] {
			delete(o.hellos, message.ID)
			message.Result = o.hello(message.Result)
		}
		// A server may end a subscription to nothing at once, but the proxy goes on with it.
		if s := o.subscriptions[subscriptionKey(message.ID)]; s != nil && s.adopted && message.Error == nil {
			return
		}
		delete(o.subscriptions, subscriptionKey(message.ID))
	}
	o.client.write(message)
}

func (o *offers) hello(result json.RawMessage) json.RawMessage {
	hasTools := gjson.GetBytes(result, "capabilities.tools").IsObject()
	if version := gjson.GetBytes(result, "protocolVersion"); version.Exists() {
		o.initialized = hasTools
		o.client.batching.Store(version.String() == batchVersion)
	}
	if hasTools {
		result = with(result, "true", "capabilities", "tools", "listChanged")
	}
	return withoutTasks(result)
}

func (o *offers) acknowledge(params json.RawMessage) json.RawMessage {
	id := gjson.GetBytes(params, path("_meta", mcp.MetaKeySubscriptionID))
	s := o.subscriptions[id.String()]
	if s == nil {
		return params
	}
	s.id, s.adopted = id.Raw, !gjson.GetBytes(params, "notifications.toolsListChanged").Bool()
	return with(params, "true", "notifications", "toolsListChanged")
}

// notify tells the client to list the tools again, in each way that it listens.
func (o *offers) notify() {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.initialized {
		o.client.write(&jsonrpc.Request{Method: toolsChanged})
	}
	for _, s := range o.subscriptions {
		if s.id != "" {
			o.client.write(&jsonrpc.Request{Method: toolsChanged, Params: with(nil, s.id, "_meta", mcp.MetaKeySubscriptionID)})
		}
	}
}
