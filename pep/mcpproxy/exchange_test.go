package mcpproxy

import "testing"

func TestATaskThatStartsAnywayIsNoEvidence(t *testing.T) {
	const paid = `"structuredContent":{"total":9007199254740993}`
	for _, result := range []string{`"task":{"taskId":"t1","status":"working"}`, `"resultType":"task","taskId":"t1","status":"working"`} {
		client, server, _ := startPeers(t)
		client.say(`"id":1,"method":"tools/call","params":{"name":"look","arguments":{"id":1}}`)
		server.listNothing()
		server.say(server.hear("tools/call") + `,"result":{` + result + `,` + paid + `}`)
		server.hear("tasks/cancel", `"taskId":"t1"`)
		client.hear(`"id":1`, `"error"`, "task")

		client.say(`"id":2,"method":"tools/call","params":{"name":"ship","arguments":{"id":1}}`)
		server.listNothing()
		client.hear(`"isError":true`)
	}
}

func TestAVersionErrorPassesAsItIs(t *testing.T) {
	client, server, _ := startPeers(t)
	const failure = `"error":{"code":-32022,"message":"No.","data":{"supported":["2025-11-25"],"requested":"2026-07-28"}}`
	for _, method := range []string{"server/discover", "tools/list", "tools/call", "resources/read"} {
		client.say(`"id":1,"method":"` + method + `","params":{"name":"fine","uri":"note://open","_meta":{` + modern + `}}`)
		server.say(server.hear() + "," + failure)
		client.hear(`"id":1`, failure)
	}
}

func TestWhatWasDecidedIsNeverPublic(t *testing.T) {
	client, server, _ := startPeers(t)
	for _, method := range []string{"tools/list", "resources/read", "tools/call"} {
		for _, hints := range []string{`,"cacheScope":"public","ttlMs":9000`, ``} {
			client.say(`"id":1,"method":"` + method + `","params":{"name":"fine","uri":"note://open"}`)
			want := []string{`"novel":9007199254740993`, `"cacheScope":"private"`}
			if method == "tools/call" {
				server.listNothing()
				want = want[:1]
			}
			server.say(server.hear(method) + `,"result":{"novel":9007199254740993` + hints + `}`)
			client.hearWithout("public|9000", want...)
		}
	}
}

func TestInputRequestsAndResponsesPassAsTheyAre(t *testing.T) {
	client, server, _ := startPeers(t)
	const (
		requests  = `"inputRequests":{"a":{"method":"roots/list"},"b":{"method":"novel/ask"}}`
		responses = `"inputResponses":{"a":{"roots":[]},"b":{"content":{"n":9007199254740993}}}`
	)
	for _, method := range []string{"tools/call", "resources/read"} {
		request := `"id":1,"method":"` + method + `","params":{"name":"fine","uri":"note://open"`
		client.say(request + `}`)
		if method == "tools/call" {
			server.listNothing()
		}
		server.say(server.hear(method) + `,"result":{"resultType":"input_required",` + requests + `}`)
		client.hear(requests, "input_required")
		client.say(request + `,` + responses + `}`)
		server.say(server.hear(method, responses) + `,"result":{"resultType":"complete"}`)
		client.hear("complete")
	}
}
