package mcpproxy

import (
	"fmt"
	"io"
	"strings"
	"testing"
)

func TestAMalformedLineGetsAnErrorAndTheProxyGoesOn(t *testing.T) {
	client, server, _ := startPeers(t)
	const ping = `{"jsonrpc":"2.0","id":7,"method":"ping"`
	for _, c := range []struct{ line, id, code string }{
		{`hello`, ``, "-32700"},
		{ping, `7`, "-32700"},
		{ping + `} {}`, `7`, "-32700"},
		{ping + `,"params":{"a":"` + "\xff" + `"}}`, `7`, "-32700"},
		{ping + `,"params":{"a":"` + strings.Repeat("a", 17<<20) + `"}}`, `7`, "16 MiB"},
		{`null`, ``, "-32600"},
		{`[]`, ``, "-32600"},
		{`[` + ping + `}]`, ``, "batch"},
		{`{"jsonrpc":"1.0","id":"a","method":"ping"}`, `"a"`, "-32600"},
		{`{"jsonrpc":"2.0","id":7,"method":5}`, `7`, "-32600"},
		{`{"jsonrpc":"2.0","id":null,"method":"ping"}`, ``, "-32600"},
		{`{"jsonrpc":"2.0","id":1.5,"method":"ping"}`, `1.5`, "-32600"},
		{`{"jsonrpc":"2.0","id":9007199254740993,"method":"ping"}`, `9007199254740993`, "-32600"},
		{ping + `,"params":5}`, `7`, "-32602"},
		{`{"jsonrpc":"2.0","id":7}`, `7`, "-32600"},
		{`{"id":7,"result":{}}`, ``, "-32600"}, // that id is the server's
	} {
		_, err := io.WriteString(client, c.line+"\n")
		check(t, err)
		if id := client.hear(`"error"`, c.code); id != `"id":`+c.id {
			t.Errorf("%.60s was answered with %s", c.line, id)
		}
	}
	_, err := io.WriteString(client, "\ufeff\r\n \n\ufeff"+ping+"}\r\n")
	check(t, err)
	server.hear(`"id":7`)
}

func TestAnErrorWithoutAnIDGetsNoAnswer(t *testing.T) {
	client, server, _ := startPeers(t)
	client.say(`"error":{"code":-32700,"message":"Unreadable."}`)
	client.say(`"id":null,"error":{"code":-32700,"message":"Unreadable."}`)
	client.say(`"id":1,"method":"ping"`)
	server.say(server.hear("ping") + `,"result":{}`)
	client.hear(`"id":1,"result"`)
}

func TestABatchIsDecidedInTheOneVersionThatHasThem(t *testing.T) {
	client, server, _ := startPeers(t)
	client.say(`"id":0,"method":"initialize"`)
	server.say(server.hear() + `,"result":{"protocolVersion":"2025-03-26"}`)
	client.hear()
	const head = `{"jsonrpc":"2.0",`
	_, err := fmt.Fprintf(client, `[%[1]s"method":"notifications/a"}, 5, %[1]s"id":1,"method":"ping"}, %[1]s"id":2,"method":"ping"}, %[1]s"id":3,"method":"prompts/get"}]`+"\n", head)
	check(t, err)
	server.hear("notifications/a")
	server.say(server.hear(`"id":1`) + `,"result":{}`)
	server.hear(`"id":2`)
	client.say(`"method":"notifications/cancelled","params":{"requestId":2}`)
	go func() { _, _ = server.lines.ReadString('\n') }() // the cancellation
	line, err := client.lines.ReadString('\n')
	check(t, err)
	for _, want := range []string{"[{", "-32600", `"id":1,"result"`, "Never."} {
		if !strings.Contains(line, want) {
			t.Errorf("the answer lacks %s: %s", want, line)
		}
	}
}
