package mcpproxy

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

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

func await[T any](t *testing.T, what string, events <-chan T) (event T) {
	t.Helper()
	select {
	case event = <-events:
	case <-time.After(30 * time.Second):
		t.Fatalf("still waiting for %s", what)
	}
	return event
}

// startProxy returns the client's end, the server's end, and how relay ends.
func startProxy(t *testing.T, changed <-chan struct{}) (client, server net.Conn, engine *ladder.Engine, ended <-chan error) {
	policy, err := ladder.Parse([]byte(`
zone: z
default: allow
facts: {paid: {type: bool, about: args.id, evidence: [{from: look, about: args.id, value: result.total == 9007199254740993}]}}
policies:
  - id: p
    rules:
      - {id: unpaid, statement: Ship what is paid., severity: hard_block, actions: [ship], when: "!facts.paid"}
      - {id: never, statement: Never., severity: hard_block, actions: [drop, prompts/get]}
      - {id: closed, statement: Never., severity: hard_block, actions: [resources/read], when: "resource != 'note://open'"}`))
	check(t, err)
	engine, err = ladder.New(policy)
	check(t, err)
	middleware := mcpgate.Middleware(engine, func(context.Context, mcp.Request) (ladder.Action, error) {
		return ladder.Action{Principal: ladder.Principal{ID: "ana"}, Session: "s1"}, nil
	}, slog.New(slog.DiscardHandler))

	client, toClient := net.Pipe()
	server, toServer := net.Pipe()
	result := make(chan error, 1)
	go func() {
		defer toClient.Close()
		result <- Relay(t.Context(), Config{In: toClient, Out: toClient, Server: over(toServer), Middleware: middleware, ToolsChanged: changed})
	}()
	check(t, errors.Join(client.SetDeadline(time.Now().Add(time.Minute)), server.SetDeadline(time.Now().Add(time.Minute))))
	return client, server, engine, result
}

func over(c net.Conn) mcp.Transport { return &mcp.IOTransport{Reader: c, Writer: c} }

func TestTheRestOfTheProtocolPasses(t *testing.T) {
	for _, version := range []string{"2025-06-18", "2026-07-28"} {
		t.Run(version, func(t *testing.T) { testProtocol(t, version) })
	}
}

func testProtocol(t *testing.T, version string) {
	near, far, engine, ended := startProxy(t, nil)
	changed, progress, cancelled := make(chan bool, 9), make(chan any, 1), make(chan bool, 1)
	server := mcp.NewServer(&mcp.Implementation{Name: "real"}, &mcp.ServerOptions{PageSize: 1, Instructions: "Be kind."})
	add := func(name string, handle mcp.ToolHandler) {
		server.AddTool(&mcp.Tool{Name: name, InputSchema: json.RawMessage(`{"type": "object"}`)}, handle)
	}
	add("slow", func(ctx context.Context, r *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		err := r.Session.NotifyProgress(ctx, &mcp.ProgressNotificationParams{ProgressToken: r.Params.GetProgressToken()})
		<-ctx.Done()
		cancelled <- true
		return nil, errors.Join(err, ctx.Err())
	})
	add("confirm", func(_ context.Context, r *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		if answer, ok := r.Params.InputResponses["sure"].(*mcp.ElicitResult); ok {
			return &mcp.CallToolResult{StructuredContent: answer.Action}, nil
		}
		return &mcp.CallToolResult{InputRequests: mcp.InputRequestMap{"sure": &mcp.ElicitParams{Message: "Sure?"}}}, nil
	})
	_, err := server.Connect(t.Context(), over(far), nil)
	check(t, err)
	client, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, &mcp.ClientOptions{
		ToolListChangedHandler:      func(context.Context, *mcp.ToolListChangedRequest) { changed <- true },
		ProgressNotificationHandler: func(_ context.Context, r *mcp.ProgressNotificationClientRequest) { progress <- r.Params.ProgressToken },
		ElicitationHandler: func(context.Context, *mcp.ElicitRequest) (*mcp.ElicitResult, error) {
			return &mcp.ElicitResult{Action: "decline"}, nil
		},
	}).Connect(t.Context(), over(near), &mcp.ClientSessionOptions{ProtocolVersion: version})
	check(t, err)
	if hello := client.InitializeResult(); hello.ProtocolVersion != version || hello.Instructions != "Be kind." {
		t.Errorf("the server said %+v", hello)
	}

	result, err := client.CallTool(t.Context(), &mcp.CallToolParams{Name: "confirm"})
	check(t, err)
	if result.StructuredContent != "decline" {
		t.Errorf("the elicitation gave %+v", result)
	}

	ctx, cancel := context.WithCancel(t.Context())
	go func() {
		_, _ = client.CallTool(ctx, &mcp.CallToolParams{Name: "slow", Meta: mcp.Meta{"progressToken": "p"}})
	}()
	if token := await(t, "progress", progress); token != "p" {
		t.Errorf("the progress is for %v", token)
	}
	cancel()
	await(t, "the cancellation", cancelled)

	add("zebra", nil)
	await(t, "the list's change", changed)
	var names []string
	for tool, err := range client.Tools(t.Context(), nil) {
		check(t, err)
		names = append(names, tool.Name)
	}
	if !slices.Equal(names, []string{"confirm", "slow", "zebra", mcpgate.DeclareTool}) {
		t.Errorf("the tools are %v", names)
	}

	check(t, client.Close())
	check(t, await(t, "the proxy's end", ended))
	page, err := engine.Journal(t.Context(), ladder.Query{})
	check(t, err)
	if len(page.Records) != 4 || !strings.Contains(string(page.Records[0]), `"failed"`) {
		t.Errorf("want two decisions with their reports, the last one failed: %v", page.Records)
	}
}

// A peer is a client or a server that a test plays line by line.
type peer struct {
	t *testing.T
	io.WriteCloser
	lines *bufio.Reader
}

func startPeers(t *testing.T) (client, server peer, ended <-chan error) {
	near, far, _, ended := startProxy(t, nil)
	return peer{t, near, bufio.NewReader(near)}, peer{t, far, bufio.NewReader(far)}, ended
}

func (p peer) say(members string) {
	p.t.Helper()
	_, err := fmt.Fprintf(p, `{"jsonrpc":"2.0",%s}`+"\n", members)
	check(p.t, err)
}

// hear checks that the next message holds each text, and returns its id.
func (p peer) hear(texts ...string) string {
	p.t.Helper()
	return p.hearWithout("^$", texts...)
}

// hearWithout also checks that the message does not match a pattern.
func (p peer) hearWithout(pattern string, texts ...string) string {
	p.t.Helper()
	line, err := p.lines.ReadString('\n')
	check(p.t, err)
	if regexp.MustCompile(pattern).MatchString(line) {
		p.t.Fatalf("the message has %s: %s", pattern, line)
	}
	for _, text := range texts {
		if !strings.Contains(line, text) {
			p.t.Fatalf("the message lacks %s: %s", text, line)
		}
	}
	var message struct{ ID json.RawMessage }
	check(p.t, json.Unmarshal([]byte(line), &message))
	return `"id":` + string(message.ID)
}

func (p peer) listNothing() { p.say(p.hear("tools/list") + `,"result":{"tools":[]}`) }

func TestDigitsAndUnknownFieldsSurvive(t *testing.T) {
	client, server, _ := startPeers(t)
	client.say(`"id":1,"method":"tools/list"`)
	server.say(server.hear("tools/list") + `,"result":{"tools":[{"name":"look","inputSchema":{"maximum":9007199254740993}}]}`)
	client.hear(`"id":1`, `"maximum":9007199254740993`, mcpgate.DeclareTool)

	client.say(`"id":2,"method":"tools/call","params":{"name":"look","arguments":{"id":9007199254740995}}`)
	server.listNothing()
	const result = `"result":{"content":[],"structuredContent":{"total":9007199254740993},"novel":1}`
	server.say(server.hear(`"arguments":{"id":9007199254740995}`) + "," + result)
	client.hear(`"id":2`, result)

	client.say(`"id":3,"method":"tools/call","params":{"name":"ship","arguments":{"id":9007199254740995}}`)
	server.listNothing()
	const failure = `"error":{"code":7,"message":"No van.","data":[1]}`
	server.say(server.hear(`"name":"ship"`) + "," + failure)
	client.hear(`"id":3`, failure)
}

func TestNothingElseReachesTheServer(t *testing.T) {
	client, server, _ := startPeers(t)
	for request, want := range map[string]string{
		`"method":"resources/read","params":{"uri":"file:///a"}`: "Never.",
		`"method":"prompts/get","params":{"name":"a"}`:           "Never.",
		`"method":"tasks/result","params":{}`:                    "-32601",
		`"method":"Tools/Call","params":{"name":"drop"}`:         "-32601",
		`"method":"notifications/a"`:                             "-32601",
		`"method":"tools/call","params":["drop"]`:                "-32602",
		`"method":"tools/call","params":{"name":["drop"]}`:       "-32602",
	} {
		client.say(`"id":1,` + request)
		client.hear(want)
	}
	client.say(`"method":"tools/call","params":{"name":"drop"}`) // with no id

	client.say(`"id":2,"method":"tools/call","params":{"name":"drop","_meta":{"io.modelcontextprotocol/protocolVersion":"2026-07-28"}}`)
	server.listNothing()
	client.hear("Never.", `"isError":true`, `"resultType":"complete"`)

	client.say(`"id":3,"method":"tools/call","params":{"name":"fine"}`)
	server.say(server.hear("tools/list") + `,"error":{"code":1,"message":"No list."}`)
	client.hear("could not be listed", `"isError":true`)

	client.say(`"id":4,"method":"tools/call","params":{"name":"drop","task":{},"Name":"fine"}`)
	server.listNothing()
	server.say(server.hear(`"params":{"name":"fine","arguments":{}}`) + `,"result":{"content":[]}`)
	client.hear(`"id":4`)

	client.say(`"id":5,"method":"ping"`)
	server.hear(`"id":5,"method":"ping"`)
}

func TestWhenTheServerEndsSoDoItsCallsAndTheProxy(t *testing.T) {
	client, server, ended := startPeers(t)
	client.say(`"id":1,"method":"tools/call","params":{"name":"fine"}`)
	server.listNothing()
	server.hear("tools/call")
	check(t, server.Close())
	client.hear(`"id":1`, "the server has ended")
	if err := await(t, "the proxy's end", ended); err == nil {
		t.Error("it ended without an error")
	}
}

func TestAClientThatHasSaidAllStillGetsItsAnswers(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const requests = `{"jsonrpc":"2.0","id":1,"method":"subscriptions/listen"}` + "\n" + `{"jsonrpc":"2.0","id":2,"method":"prompts/list"}`
		far, toServer := net.Pipe()
		go func() {
			server := peer{t, far, bufio.NewReader(far)}
			server.hear("subscriptions/listen")
			id := server.hear("prompts/list")
			time.Sleep(time.Second)
			server.say(id + `,"result":{}`)
		}()
		var out strings.Builder
		start := time.Now()
		check(t, Relay(t.Context(), Config{
			In: strings.NewReader(requests), Out: &out, Server: over(toServer),
			Middleware: func(next mcp.MethodHandler) mcp.MethodHandler { return next },
		}))
		if took := time.Since(start); took != time.Second || !strings.Contains(out.String(), `"id":2,"result"`) {
			t.Errorf("after %v the client has %q", took, &out)
		}
	})
}
