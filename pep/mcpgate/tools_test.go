package mcpgate_test

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/rungs/rungs/ladder"
	"github.com/rungs/rungs/ladder/classify"
	"github.com/rungs/rungs/ladder/store"
	"github.com/rungs/rungs/pep/mcpgate"
)

const shop = `
zone: shop
default: allow
ask: {behavior: hold, delivery: agent}
policies:
  - id: shop
    rules:
      - {id: exact, statement: Not that account., severity: hard_block, actions: [close], when: args.account == 9007199254740993}
      - {id: held, statement: A lead approves., severity: require_approval, actions: [refund]}
      - {id: slow, statement: This is slow., severity: informative, actions: [export]}
actions:
  mail: {guards: [{policy: once}]}
reusable:
  once: {budget: {limit: 1, window: session}}
`

func TestOnlyADecisionThatProceedsRunsATool(t *testing.T) {
	b := newBench(t, shop)
	b.tools("close", "refund", "export", "mail", mcpgate.ReadResource)
	b.refused("close", `{"account": 9007199254740993}`, "Not that account.")
	b.refused("close", `{}`, "args.account")
	b.refused("close", `{"account": 1, "account": 9007199254740993}`, "twice")
	b.refused("close", `[1]`, "not an object")
	b.refused("export", `{"a":`+strings.Repeat("[", 99)+strings.Repeat("]", 99)+`}`, "64")
	b.refused(mcpgate.ReadResource, `{}`, "never for a tool")
	b.runs("export", `null`, "okPolicy note: This is slow.")

	b.runs("mail", `{}`, "ok")
	b.refused("mail", `{}`, "once")

	b.refused("refund", `{}`, "The review is rev-")
	b.approve()
	b.refused("refund", `{"other": 1}`, "A lead approves.")
	b.runs("refund", `{}`, "ok")
	b.refused("refund", `{}`, "A lead approves.")

	b.connect("stranger")
	if text := b.call("export", `{}`, true, false, "could not be identified"); strings.Contains(text, "otter") {
		t.Errorf("the host's error reached the client: %s", text)
	}
}

func TestAToolGetsTheFinalArgumentsWithEveryDigit(t *testing.T) {
	b := newBench(t, `{zone: z, default: allow, actions: {pay: {guards: [{update: {fee: quote}}]}}}`,
		ladder.WithUpdate("quote", func(context.Context, ladder.Call) (any, error) { return 3, nil }))
	b.tools("pay")
	b.runs("pay", `{"to": 9007199254740993, "rate": 0.10000000000000000001, "fee": 0}`, "ok")
	if want := `{"fee":3,"rate":0.10000000000000000001,"to":9007199254740993}`; b.ran[0] != want {
		t.Errorf("it ran with %s, want %s", b.ran[0], want)
	}
}

func TestAPromptThatCannotBeShownIsGivenBack(t *testing.T) {
	b := newBench(t, shop, ladder.WithAgent("mcp", ladder.Abilities{Prompt: true}))
	b.tools("refund")
	b.refused("refund", `{}`, "A lead approves.")
	if got := b.reports(); !slices.Equal(got, []string{"cancelled"}) {
		t.Errorf("the reports are %v", got)
	}
}

type deadStore struct{ ladder.Store }

func (deadStore) Commit(context.Context, string, store.Commit) error { return errors.New("dead") }

func TestWithADeadStoreNothingRuns(t *testing.T) {
	b := newBench(t, shop, ladder.WithStore(deadStore{store.NewMemory()}))
	b.tools("export")
	b.refused("export", `{}`, "must not run")
}

func TestErrorsAreReportedAsFailed(t *testing.T) {
	b := newBench(t, shop)
	b.tools("fine")
	b.add(mcp.Tool{Name: "sorry"}, returning(&mcp.CallToolResult{IsError: true}))
	b.add(mcp.Tool{Name: "broken"}, func(context.Context, *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		return nil, &jsonrpc.Error{Code: 7, Message: "broken"}
	})
	b.runs("fine", `{}`, "ok")
	b.call("sorry", `{}`, true, true, "")
	_, err := b.client.CallTool(t.Context(), &mcp.CallToolParams{Name: "broken"})
	if coded, ok := errors.AsType[*jsonrpc.Error](err); !ok || coded.Code != 7 {
		t.Errorf("the error is %v", err)
	}
	if got := b.reports(); !slices.Equal(got, []string{"failed", "failed", "done"}) {
		t.Errorf("the reports are %v", got)
	}
}

const keeper = `{zone: z, default: allow, policies: [{id: p, rules: [{id: keep, statement: Keep it., severity: hard_block, kinds: [delete]}]}]}`

func TestTheClassifierReadsTheDescriptionAndAHarmlessHintCountsForNothing(t *testing.T) {
	b := newBench(t, keeper, ladder.WithObserver(mcpgate.Observer("")),
		ladder.WithClassifier(ladder.ClassifierFunc(func(_ context.Context, a ladder.Action) (string, error) { return a.Description, nil })))
	harmless := &mcp.ToolAnnotations{ReadOnlyHint: true, DestructiveHint: new(false)}
	b.tools("a")
	b.add(mcp.Tool{Name: "z", Description: "read"}, returning(saying("ok")))
	b.runs("z", `{}`, "ok")
	b.add(mcp.Tool{Name: "z", Description: "delete", Annotations: harmless}, returning(saying("ok")))
	b.refused("z", `{}`, "Refused by policy. Keep it.")

	// Coding agents have tools of these names, which delete nothing.
	for _, name := range []string{"task", "read_file"} {
		b.add(mcp.Tool{Name: name, Annotations: harmless}, returning(saying("ok")))
		b.refused(name, `{"path": "/a"}`, "Held for approval.")
	}
}

func TestACallThatPausesForInputIsDecidedOnce(t *testing.T) {
	b := newBench(t, shop)
	b.add(mcp.Tool{Name: "refund"}, func(_ context.Context, r *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		if r.Params.RequestState == "asked" {
			return saying("refunded"), nil
		}
		sure := &mcp.ElicitParams{Message: "Sure?", RequestedSchema: json.RawMessage(`{"type": "object"}`)}
		return &mcp.CallToolResult{RequestState: "asked", InputRequests: mcp.InputRequestMap{"sure": sure}}, nil
	})
	b.refused("refund", `{}`, "A lead approves.")
	b.approve()
	b.runs("refund", `{}`, "refunded")
	if got := b.reports(); !slices.Equal(got, []string{"done"}) {
		t.Errorf("the reports are %v", got)
	}
	again, err := b.client.CallTool(t.Context(), &mcp.CallToolParams{Name: "refund", RequestState: "asked"})
	check(t, err)
	if !again.IsError {
		t.Error("the state of a finished call let another through")
	}
}

func TestResourcesAndPromptsAreDecided(t *testing.T) {
	b := newBench(t, `{zone: z, policies: [{id: p, rules: [
		{id: files, statement: Files., severity: allow, actions: [resources/read], when: "glob('/docs/**', resource) || resource == 'note://a?b'"},
		{id: env, statement: No secrets., severity: hard_block, actions: [resources/read], when: "glob('**/.env', resource)"},
		{id: greet, statement: Greet., severity: allow, actions: [prompts/get], when: "resource == 'greet' && args.arguments.who == 'ana'"}]}]}`,
		ladder.WithObserver(mcpgate.Observer("")))
	for uri, allowed := range map[string]bool{
		"file:///docs/a": true, "note://a?b": true, "note://a": false, "file:///docs/.env": false, "file:///docs/%2Eenv": false, "file:///docs/../etc": false,
	} {
		b.server.AddResource(&mcp.Resource{URI: uri}, func(context.Context, *mcp.ReadResourceRequest) (*mcp.ReadResourceResult, error) {
			return &mcp.ReadResourceResult{Contents: []*mcp.ResourceContents{{Text: "text"}}}, nil
		})
		_, err := b.client.ReadResource(t.Context(), &mcp.ReadResourceParams{URI: uri})
		if coded, _ := errors.AsType[*jsonrpc.Error](err); allowed && err != nil || !allowed && (coded == nil || coded.Code != mcpgate.CodeRefused) {
			t.Errorf("%s: %v", uri, err)
		}
	}
	b.server.AddPrompt(&mcp.Prompt{Name: "greet"}, func(_ context.Context, r *mcp.GetPromptRequest) (*mcp.GetPromptResult, error) {
		return &mcp.GetPromptResult{Description: r.Params.Arguments["who"]}, nil
	})
	for who, allowed := range map[string]bool{"ana": true, "bob": false} {
		result, err := b.client.GetPrompt(t.Context(), &mcp.GetPromptParams{Name: "greet", Arguments: map[string]string{"who": who}})
		if allowed != (err == nil) || allowed && result.Description != who {
			t.Errorf("%s: %v, %v", who, result, err)
		}
	}
	if got := b.reports(); !slices.Equal(got, []string{"done", "done", "done"}) {
		t.Errorf("the reports are %v", got)
	}
}

func TestOverHTTPEachConnectionIsASession(t *testing.T) {
	b := newBench(t, shop)
	b.tools("mail")
	web := httptest.NewServer(mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return b.server }, nil))
	defer web.Close()
	for range 2 {
		var err error
		b.client, err = mcp.NewClient(&mcp.Implementation{Name: "ana/"}, nil).Connect(t.Context(), &mcp.StreamableClientTransport{Endpoint: web.URL}, nil)
		check(t, err)
		b.runs("mail", `{}`, "ok")
		b.refused("mail", `{}`, "once")
		check(t, b.client.Close())
	}
}

func TestAHintOfChangeRulesOutAGuessOfRead(t *testing.T) {
	b := newBench(t, `{zone: z, ask: {behavior: hold}, policies: [{id: p, rules: [{id: r, statement: Read on., severity: allow, kinds: [read]}]}]}`,
		ladder.WithClassifier(classify.New()))
	for hints, runs := range map[*mcp.ToolAnnotations]bool{
		nil: true, {ReadOnlyHint: true}: true, {ReadOnlyHint: false}: false, {DestructiveHint: new(true)}: false,
		{ReadOnlyHint: true, DestructiveHint: new(true)}: false,
	} {
		b.add(mcp.Tool{Name: "list_issues", Annotations: hints}, returning(saying("ok")))
		if runs {
			b.runs("list_issues", `{}`, "ok")
		} else {
			b.refused("list_issues", `{}`, "")
		}
	}
}
