package mcpproxy

import (
	"bufio"
	"context"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

const (
	modern    = `"io.modelcontextprotocol/protocolVersion":"2026-07-28"`
	withTasks = `{"tasks":{"list":{}},"extensions":{"io.modelcontextprotocol/tasks":{},"a/b":{}},"tools":{}}`
)

func TestTasksAreOfferedToNeitherSide(t *testing.T) {
	client, server, _ := startPeers(t)
	const kept = `"extensions":{"a/b":{}}`
	meta := `"_meta":{` + modern + `,"modelcontextprotocol.io/task":{"taskId":"t"},"io.modelcontextprotocol/clientCapabilities":` + withTasks + `}`
	for method, params := range map[string]string{"initialize": `"capabilities":` + withTasks, "server/discover": meta} {
		client.say(`"id":1,"method":"` + method + `","params":{` + params + `}`)
		server.say(server.hearWithout("task", kept) + `,"result":{"capabilities":` + withTasks + `}`)
		client.hearWithout("task", kept, `"tools":{"listChanged":true}`)
	}

	client.say(`"id":2,"method":"tools/list"`)
	server.say(server.hear("tools/list") + `,"result":{"tools":[` +
		`{"name":"either","execution":{"taskSupport":"optional"}},{"name":"task_only","execution":{"taskSupport":"required"}}]}`)
	client.hearWithout("task", "either")

	client.say(`"id":3,"method":"tools/call","params":{"name":"either","task":{"ttl":1},` + meta + `}`)
	server.listNothing()
	server.hearWithout("task", kept)

	client.say(`"id":4,"method":"subscriptions/listen","params":{"notifications":{"taskIds":["t"]}}`)
	server.hearWithout("task")
	server.say(`"method":"notifications/tasks/status","params":{"taskId":"t"}`)
	server.say(`"method":"notifications/message"`)
	client.hear("notifications/message")
}

func TestAClientIsToldOfChangesThoughItsServerTellsOfNone(t *testing.T) {
	for _, version := range []string{"2025-06-18", "2026-07-28"} {
		changed, told := make(chan struct{}), make(chan bool, 1)
		near, far, _, _ := startProxy(t, changed)
		fixed := &mcp.ServerOptions{Capabilities: &mcp.ServerCapabilities{Tools: new(mcp.ToolCapabilities)}}
		_, err := mcp.NewServer(&mcp.Implementation{Name: "real"}, fixed).Connect(t.Context(), over(far), nil)
		check(t, err)
		client, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, &mcp.ClientOptions{
			ToolListChangedHandler: func(context.Context, *mcp.ToolListChangedRequest) { told <- true },
		}).Connect(t.Context(), over(near), &mcp.ClientSessionOptions{ProtocolVersion: version})
		check(t, err)
		// The client does not wait for its subscription to be acknowledged.
		for len(told) == 0 {
			_, err = client.ListTools(t.Context(), nil)
			check(t, err)
			changed <- struct{}{}
			time.Sleep(20 * time.Millisecond)
		}
	}
}

func TestOnlyALiveSubscriptionIsToldOfChanges(t *testing.T) {
	changed := make(chan struct{})
	near, far, _, _ := startProxy(t, changed)
	client, server := peer{t, near, bufio.NewReader(near)}, peer{t, far, bufio.NewReader(far)}
	unheard := func() {
		t.Helper()
		changed <- struct{}{}
		client.say(`"id":9,"method":"ping"`)
		server.say(server.hear("ping") + `,"result":{}`)
		client.hear(`"id":9`)
	}
	const id = `"_meta":{"io.modelcontextprotocol/subscriptionId":8}`
	for _, sides := range [][2]peer{{client, server}, {server, client}} {
		client.say(`"id":8,"method":"subscriptions/listen","params":{"notifications":{"toolsListChanged":true}}`)
		server.hear()
		unheard()
		server.say(`"method":"notifications/subscriptions/acknowledged","params":{` + id + `,"notifications":{}}`)
		client.hear("acknowledged", `"toolsListChanged":true`)
		server.say(`"id":8,"result":{}`)
		server.say(`"method":"notifications/message"`)
		client.hear("notifications/message")
		changed <- struct{}{}
		client.hear("tools/list_changed", id)

		sides[0].say(`"method":"notifications/cancelled","params":{"requestId":8}`)
		sides[1].hear("cancelled")
		unheard()
	}
}
