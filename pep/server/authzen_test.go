package server

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rungs/rungs/ladder"
	"github.com/rungs/rungs/ladder/laddertest"
)

// ask is the question for the action that action returns.
func ask(name, properties string) string {
	return `{"subject": {"type": "user", "id": "ana"}, "resource": {"type": "thing", "id": "r1"},
		"action": {"name": "` + name + `", "properties": ` + properties + `}}`
}

func with(object, members string) string { return "{" + members + "," + object[1:] }

func (c client) permits(want bool, question string, texts ...string) {
	c.t.Helper()
	r := c.call("POST "+evaluationPath, question).is(200, texts...)
	if got := parse[map[string]any](r)["decision"]; got != want {
		c.t.Errorf("the decision is %v, want %v: %s\nfor %s", got, want, r.body, question)
	}
}

func decisions(results []evaluated) (list []bool) {
	for _, result := range results {
		list = append(list, result.Decision)
	}
	return list
}

func (c client) batch(body string, texts ...string) []bool {
	c.t.Helper()
	return decisions(parse[map[string][]evaluated](c.call("POST "+evaluationsPath, body).is(200, texts...))["evaluations"])
}

func TestTodoPolicy(t *testing.T) {
	laddertest.Test(t, os.DirFS("../../examples/policies"), "todo.cases.yaml")
}

func TestInteropSuite(t *testing.T) {
	t.Parallel()
	if os.Getenv("RUNGS_DATA") == "" {
		t.Skip("the AuthZEN interop suite is not run: RUNGS_DATA is not set")
	}
	folder := filepath.Join(os.Getenv("RUNGS_DATA"), "authzen")
	var suite struct {
		Evaluation []struct {
			Request  json.RawMessage
			Expected bool
		}
		Evaluations []struct {
			Request  json.RawMessage
			Expected []evaluated
		}
	}
	text, err := os.ReadFile(filepath.Join(folder, "todo-decisions.json"))
	check(t, err)
	check(t, json.Unmarshal(text, &suite))
	if len(suite.Evaluation) != 40 || len(suite.Evaluations) != 3 {
		t.Fatalf("the suite has %d decisions and %d batches, want 40 and 3", len(suite.Evaluation), len(suite.Evaluations))
	}

	config := configFor(t, "")
	config.Policy, config.Directory = "../../examples/policies/todo.yaml", filepath.Join(folder, "users.json")
	c := start(t, config)
	for _, test := range suite.Evaluation {
		c.permits(test.Expected, string(test.Request))
	}
	for _, test := range suite.Evaluations {
		if got := c.batch(string(test.Request)); !slices.Equal(got, decisions(test.Expected)) {
			t.Errorf("got %v, want %v for %s", got, decisions(test.Expected), test.Request)
		}
	}
}

func TestAQuestionChargesAndRecordsNothing(t *testing.T) {
	c := startShop(t)
	c.permits(true, ask("greet", `{}`))
	c.permits(false, ask("mail", `{}`), "under a budget")
	c.permits(false, ask("refund", `{"amount": 300}`), "approval_required")
	for range 3 { // past the refusals that would lead to pass_and_review
		c.permits(false, ask("ship", `{"order": 1}`), "Was the order paid?")
	}
	c.review("GET /v1/journal", "").is(200, `"records":[]`)
	c.review("GET /v1/reviews", "").is(200, `"reviews":[]`)

	wantNext(t, c.resolve("mail", `{}`), "run")
	c.permits(false, ask("mail", `{}`))
}

func TestAQuestionNeitherUsesNorSpendsAnApproval(t *testing.T) {
	c := startShop(t)
	// A question has no session, and an approval is bound to one.
	refund := strings.Replace(action("refund", `{"amount": 300}`), `"s1"`, `""`, 1)
	review := parse[ladder.Decision](c.call("POST /v1/resolve", refund)).Review
	c.review("POST /v1/reviews/"+review+"/answer", `{"by": {"id": "fin", "roles": ["finance"]}, "approve": true}`).is(200)
	c.permits(false, ask("refund", `{"amount": 300}`), "for one run")
	c.call("POST /v1/resolve", refund).is(200, `"next":"run"`)
}

func TestHowAQuestionBecomesAnAction(t *testing.T) {
	c := startShop(t)
	c.permits(false, ask("close", `{"account": 9007199254740993}`), `"rule":"exact"`)
	c.permits(true, ask("close", `{"account": 9007199254740992}`))
	c.permits(false, ask("refund", `{}`), `"path":"args.amount"`)

	export := ask("export", `null`)
	c.permits(false, export, "scope.region")
	c.permits(false, with(export, `"context": {"region": "eu", "network": "cafe"}`), `"rule":"abroad"`)
	c.permits(true, with(export, `"context": {"region": "eu", "network": "office", "time": "noon"}`))
	c.permits(true, with(export, `"context": {"region": "us"}, "future": [1], "Context": {"region": "eu"}`))
	c.call("POST "+evaluationPath, with(export, `"context": {"region": 1}`)).is(400, "context.region")
}

func TestTheDirectoryWinsOverTheCaller(t *testing.T) {
	t.Parallel()
	config := configFor(t, shop)
	config.Directory = write(t, config.Policy+".json", "\ufeff"+`{
		"ana": {"roles": ["auditor"], "level": 3}, "bob": {"level": 3}, "eve": {"roles": ["auditor"], "level": 1},
		"job::night": {"roles": ["auditor"], "level": 3}, "fin": {"roles": ["finance"]}}`)
	c := start(t, config)
	const claims = `, "properties": {"roles": ["auditor"], "level": 9}`
	for subject, want := range map[string]bool{
		`"type": "user", "id": "ana"`:          true,
		`"type": "user", "id": "bob"` + claims: false,
		`"type": "user", "id": "eve"` + claims: false,
		`"type": "user", "id": "new"` + claims: true,
		`"type": "user", "id": "new"`:          false,
		`"type": "job", "id": "ana"`:           false,
		`"type": "job", "id": "night"`:         true,
		`"type": "user", "id": "job::night"`:   false,
	} {
		c.permits(want, strings.Replace(ask("audit", `{}`), `"type": "user", "id": "ana"`, subject, 1))
	}

	wantNext(t, c.resolve("audit", `{}`), "run")
	c.call("POST /v1/resolve", `{"name": "audit", "principal": {"id": "ana", "on_behalf_of": {"id": "bob", "roles": ["auditor"]}}}`).is(200, `"next":"refuse"`)
	// A question has no session, and an approval is bound to one.
	refund := strings.Replace(action("refund", `{"amount": 300}`), `"s1"`, `""`, 1)
	review := parse[ladder.Decision](c.call("POST /v1/resolve", refund)).Review
	c.review("POST /v1/reviews/"+review+"/answer", `{"by": {"id": "bob", "roles": ["finance"]}, "approve": true}`).is(403)
	c.review("POST /v1/reviews/"+review+"/answer", `{"by": {"id": "fin"}, "approve": true}`).is(200)
}

func TestBatches(t *testing.T) {
	c := startShop(t)
	const (
		yes    = `{}`
		no     = `{"action": {"name": "refund"}}` // it does not inherit the default's amount
		faulty = `{"context": {"region": 1}}`
	)
	defaults := ask("refund", `{"amount": 1}`)
	for _, test := range []struct {
		semantic    string
		evaluations []string
		want        []bool
	}{
		{"execute_all", []string{yes, no, faulty, yes}, []bool{true, false, false, true}},
		{"deny_on_first_deny", []string{yes, no, yes}, []bool{true, false}},
		{"deny_on_first_deny", []string{yes, faulty, yes}, []bool{true, false}},
		{"deny_on_first_deny", []string{yes, yes}, []bool{true, true}},
		{"permit_on_first_permit", []string{no, faulty, yes, no}, []bool{false, false, true}},
	} {
		members := `"options": {"other": 1, "evaluations_semantic": "` + test.semantic + `"}, "evaluations": [` + strings.Join(test.evaluations, ",") + `]`
		if got := c.batch(with(defaults, members)); !slices.Equal(got, test.want) {
			t.Errorf("got %v, want %v for %s", got, test.want, members)
		}
	}
	c.batch(with(defaults, `"evaluations": [`+faulty+`]`), `"error":{"status":400`)

	contexts := `"context": {"region": "us"}, "evaluations": [{}, {"context": {}}, {"context": {"region": "us"}}]`
	if got := c.batch(with(ask("export", `{}`), contexts)); !slices.Equal(got, []bool{true, false, true}) {
		t.Errorf("with a default context: %v", got)
	}
	for _, single := range []string{defaults, with(defaults, `"evaluations": []`)} {
		if r := c.call("POST "+evaluationsPath, single).is(200); r.body != `{"decision":true}`+"\n" {
			t.Errorf("with no evaluations: %s", r.body)
		}
	}
	c.call("POST "+evaluationsPath, with(defaults, `"options": {"evaluations_semantic": "all"}`)).is(400, "execute_all")
	if got := c.batch(`{"evaluations": [`+defaults+`, {}, `+defaults+`]}`, `"status":400,"message":"subject is required"`); !slices.Equal(got, []bool{true, false, true}) {
		t.Errorf("with an evaluation that lacks its keys: %v", got)
	}
	c.call("POST "+evaluationsPath, `{"evaluations": []}`).is(400, "subject is required")
	c.call("POST "+evaluationsPath, with(defaults, `"evaluations": [{}`+strings.Repeat(",{}", maxEvaluations)+`]`)).is(400, "limit")
}

func TestAuthZENTransport(t *testing.T) {
	c := startShop(t)
	good := ask("a", `{}`)
	for old, cause := range map[string]string{
		`"subject"`: "subject", `"type": "user"`: "subject.type", `"id": "ana"`: "subject.id", `"action"`: "action", `"name"`: "action.name",
		`"resource"`: "resource", `"type": "thing"`: "resource.type", `"id": "r1"`: "resource.id",
	} {
		if r := c.call("POST "+evaluationPath, strings.Replace(good, old, `"x`+old[1:], 1)).is(400); r.body != cause+" is required\n" {
			t.Errorf("without %s: %s", cause, r.body)
		}
	}
	for _, body := range []string{``, `null`, `[]`, `{"subject": "ana"}`, good + `1`, with(good, `"action": {"name": "b"}`), ask(`\ud800`, `{}`)} {
		c.call("POST "+evaluationPath, body).is(400)
	}
	c.send(callerToken, "POST "+evaluationPath, good, "Content-Type", "text/plain").is(400, "Content-Type")
	c.send(callerToken, "POST "+evaluationPath, good, "Content-Type", "Application/JSON; charset=utf-8").is(200)

	for _, token := range []string{callerToken, "wrong"} {
		if r := c.send(token, "POST "+evaluationPath, good, "X-Request-ID", "id 7"); r.header.Get("X-Request-ID") != "id 7" {
			t.Errorf("with status %d the headers are %v", r.status, r.header)
		}
	}
	r := c.send("", "GET /.well-known/authzen-configuration", "").is(200, `"policy_decision_point":"https://pdp.example.com"`,
		`"access_evaluation_endpoint":"https://pdp.example.com/access/v1/evaluation"`,
		`"access_evaluations_endpoint":"https://pdp.example.com/access/v1/evaluations"`)
	if r.header.Get("Content-Type") != "application/json" {
		t.Errorf("the headers are %v", r.header)
	}
}
