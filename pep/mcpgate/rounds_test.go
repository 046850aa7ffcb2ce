package mcpgate_test

import (
	"context"
	"encoding/json"
	"errors"
	"log/slog"
	"slices"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/rungs/rungs/ladder"
	"github.com/rungs/rungs/ladder/store"
	"github.com/rungs/rungs/pep/mcpgate"
)

const allHeld = `{zone: shop, default: ask, ask: {behavior: hold}}`

func ana(context.Context, mcp.Request) (ladder.Action, error) {
	return ladder.Action{Principal: ladder.Principal{ID: "ana"}, Session: "s1"}, nil
}

// A script is the gate in front of a server that gives the answer which a test sets.
type script struct {
	*bench
	handle mcp.MethodHandler
	// answer is a result's JSON, or the code of an error if it is a number.
	answer string
	sent   []mcp.Request
}

func newScript(t *testing.T, options ...ladder.Option) *script {
	s := &script{bench: newBench(t, allHeld, options...)}
	s.handle = mcpgate.Middleware(s.engine, ana, slog.New(slog.DiscardHandler))(func(_ context.Context, method string, request mcp.Request) (mcp.Result, error) {
		if method == "tools/list" {
			return new(mcp.ListToolsResult), nil
		}
		s.sent = append(s.sent, request)
		failure := new(jsonrpc.Error)
		if json.Unmarshal([]byte(s.answer), &failure.Code) == nil {
			return nil, failure
		}
		result := map[string]mcp.Result{
			"tools/call": new(mcp.CallToolResult), "resources/read": new(mcp.ReadResourceResult), "prompts/get": new(mcp.GetPromptResult),
		}[method]
		return result, json.Unmarshal([]byte(s.answer), result)
	})
	return s
}

// round sends a request with a state, and checks whether it reached the server.
func (s *script) round(ctx context.Context, method, state, answer string, reaches bool) {
	s.t.Helper()
	before := len(s.sent)
	s.answer = answer
	result, err := s.handle(ctx, method, map[string]mcp.Request{
		"tools/call":     &mcp.CallToolRequest{Params: &mcp.CallToolParamsRaw{Name: "pay", RequestState: state}},
		"resources/read": &mcp.ReadResourceRequest{Params: &mcp.ReadResourceParams{URI: "note://a", RequestState: state}},
		"prompts/get":    &mcp.GetPromptRequest{Params: &mcp.GetPromptParams{Name: "a", RequestState: state}},
	}[method])
	if reached := len(s.sent) > before; reached != reaches {
		s.t.Fatalf("with the state %q, it reached the server: %v (%v, %v)", state, reached, result, err)
	}
}

func TestAnApprovalServesOneRequestThroughAllOfItsRounds(t *testing.T) {
	const paused, done = `{"resultType": "input_required", "requestState": "s"}`, `{}`
	type round struct {
		state, answer string
		reaches       bool
	}
	for name, c := range map[string]struct {
		rounds  []round
		reports string
	}{
		"input":           {[]round{{"", paused, true}, {"s", paused, true}, {"s", done, true}, {"s", done, false}}, "done"},
		"a start anew":    {[]round{{"", paused, true}, {"", done, false}, {"forged", done, false}, {"s", done, true}}, "done"},
		"a busy server":   {[]round{{"", `{"resultType": "input_required", "inputRequests": {}}`, true}, {"", done, true}}, "done"},
		"an older client": {[]round{{"", `{"inputRequests": {}}`, true}, {"", done, true}}, "done"},
		"a page to visit": {[]round{{"", "-32042", true}, {"", done, true}}, "done"},
		"a failure":       {[]round{{"", paused, true}, {"s", "7", true}, {"s", done, false}}, "failed"},
		"a task":          {[]round{{"", `{"resultType": "task"}`, true}}, "failed"},
	} {
		for _, method := range []string{"tools/call", "resources/read", "prompts/get"} {
			t.Run(name+"/"+method, func(t *testing.T) {
				s := newScript(t)
				s.round(t.Context(), method, "", done, false)
				s.approve()
				for _, r := range append(c.rounds, round{"", done, false}) {
					s.round(t.Context(), method, r.state, r.answer, r.reaches)
				}
				if got := strings.Join(s.reports(), " "); got != c.reports {
					t.Errorf("the reports are %q, want %q", got, c.reports)
				}
			})
		}
	}
}

func TestAVersionErrorSpendsNoApprovalUnlessAToolRan(t *testing.T) {
	for method, again := range map[string]bool{"resources/read": true, "prompts/get": true, "tools/call": false} {
		s := newScript(t)
		s.round(t.Context(), method, "", `{}`, false)
		s.approve()
		s.round(t.Context(), method, "", "-32022", true)
		s.round(t.Context(), method, "", `{}`, again)
		s.round(t.Context(), method, "", `{}`, false)
	}
}

func pausedScript(t *testing.T) *script {
	s := newScript(t)
	s.round(t.Context(), "tools/call", "", `{}`, false)
	s.approve()
	s.round(t.Context(), "tools/call", "", `{"resultType": "input_required", "requestState": "s"}`, true)
	return s
}

func TestGivingUpALaterRoundGivesNoApprovalBack(t *testing.T) {
	s := pausedScript(t)
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	s.round(ended, "tools/call", "s", `{}`, false)
	s.round(t.Context(), "tools/call", "", `{}`, false)
	s.round(t.Context(), "tools/call", "s", `{}`, true)
}

func TestANewPolicyDecidesAPausedCallAgain(t *testing.T) {
	s := pausedScript(t)
	s.swap(`{zone: shop, default: block}`)
	s.round(t.Context(), "tools/call", "s", `{}`, false)
}

// An unsureStore loses the answer to its next commit, if told to.
type unsureStore struct {
	ladder.Store
	lose bool
}

func (u *unsureStore) Commit(ctx context.Context, namespace string, c store.Commit) error {
	err := u.Store.Commit(ctx, namespace, c)
	if u.lose {
		u.lose = false
		return errors.Join(err, store.ErrUnknownOutcome)
	}
	return err
}

func TestAnApprovalOutlastsACommitWhoseAnswerWasLost(t *testing.T) {
	unsure := &unsureStore{Store: store.NewMemory()}
	s := newScript(t, ladder.WithStore(unsure))
	s.round(t.Context(), "tools/call", "", `{}`, false)
	s.approve()
	unsure.lose = true
	for _, reaches := range []bool{false, true, false} {
		s.round(t.Context(), "tools/call", "", `{}`, reaches)
	}
	if got := s.reports(); !slices.Equal(got, []string{"done", "cancelled"}) {
		t.Errorf("the reports are %v", got)
	}
}
