package server

import (
	"encoding/json"
	"errors"
	"net/url"
	"strings"
	"testing"

	"github.com/rungs/rungs/internal/state"
	"github.com/rungs/rungs/ladder"
	"github.com/rungs/rungs/record"
)

func TestAVerdictIsSignedAndKeepsEveryDigit(t *testing.T) {
	c := startShop(t)
	wantNext(t, c.resolve("close", `{"account": 9007199254740993}`), "refuse")
	d := c.resolve("close", `{"account": 9007199254740992, "rate": 0.10000000000000000001}`)
	wantNext(t, d, "run")
	if d.Args["account"] != json.Number("9007199254740992") || d.Args["rate"] != json.Number("0.10000000000000000001") {
		t.Errorf("the arguments came back as %v", d.Args)
	}

	key, err := state.ReadDigestKey(c.server.current.Load().engine.Store.Path + ".digest-key")
	check(t, err)
	verifier, err := record.NewVerifier([]byte(c.send("", "GET /.well-known/jwks.json", "").is(200).body), record.WithDigestKey(key))
	check(t, err)
	call := ladder.Action{Principal: ladder.Principal{ID: "ana"}, Name: "close", Resource: "r1"}
	if err := verifier.Verify(t.Context(), d.SignedVerdict, call); !errors.Is(err, record.ErrMismatch) {
		t.Errorf("for other arguments: %v", err)
	}
	call.Args = d.Args
	check(t, verifier.Verify(t.Context(), d.SignedVerdict, call))
	_, err = verifier.VerifyRecord(record.Sealed(c.call("GET /v1/consultations/"+d.ID, "").is(200).body))
	check(t, err)
}

func TestCheckIsStrictWhereResolveIsTolerant(t *testing.T) {
	c := startShop(t)
	for _, test := range []struct{ action, error, text string }{
		{action("refund", `{}`), "a value is missing", `"path":"args.amount"`},
		{action("refund", `{"amount": "80"}`), "wrong shape", "args.amount"},
		{action("ship", `{"order": 1}`), "a question is open", "Was the order paid?"},
	} {
		c.call("POST /v1/check", test.action).is(422, test.error, test.text, `"next":"refuse"`, `"signed_verdict"`)
		c.call("POST /v1/resolve", test.action).is(200, test.text, `"next":"refuse"`)
	}
	c.call("POST /v1/check", action("refund", `{"amount": 80}`)).is(200, `"next":"run"`)
	c.call("POST /v1/check", action("refund", `{"amount": 800}`)).is(200, `"next":"refuse"`)
}

func TestMalformedActions(t *testing.T) {
	c := startShop(t)
	for body, cause := range map[string]string{
		``:                           "JSON",
		`null`:                       "name",
		`[]`:                         "object",
		`{"name": "a"}`:              "principal.id",
		`{"name": "a", "arg": {}}`:   "arg",
		`{"Name": "a"}`:              "Name",
		`{"name": "a", "name": "b"}`: "name",
		action("a", `{}`) + `{}`:     "more text",
		action("a\xff", `{}`):        "UTF-8",
		action("a", `{"a": `+strings.Repeat("[", 99)+strings.Repeat("]", 99)+`}`): "64",
	} {
		for _, route := range []string{"POST /v1/resolve", "POST /v1/check"} {
			c.call(route, body).is(400, cause, `"next":"refuse"`)
		}
	}
	c.call("POST /v1/resolve", "\ufeff"+action("a", "{\r\n}")+"\r\n").is(200, `"next":"run"`)
	c.call("POST /v1/resolve", strings.Repeat(" ", largeBody+1)).is(413, "16 MiB")
	c.call("POST "+evaluationPath, strings.Repeat(" ", smallBody+1)).is(413, "1 MiB")
	c.call("GET /v1/resolve", "").is(405)
}

func TestAReportBecomesEvidence(t *testing.T) {
	c := startShop(t)
	for _, test := range []struct{ total, flag string }{{"9007199254740992", "contradicted"}, {"9007199254740993", "verified"}} {
		order := `{"order": "for ` + test.total + `"}`
		id := c.resolve("get_order", order).ID
		c.call("POST /v1/reports", `{"decision": "`+id+`", "outcome": "done", "result": {"total": `+test.total+`}}`).is(200)
		c.resolve("ship", order)
		c.call("POST /v1/resolve", with(action("ship", order), `"declaration": {"paid": true}`)).is(200, test.flag)
	}
	c.call("POST /v1/reports", `{"decision": "cns-0", "outcome": "done"}`).is(404)
	c.call("POST /v1/reports", `{"decision": "cns-0", "outcome": "ok"}`).is(400, "done, failed or cancelled")
	c.call("POST /v1/reports", `{"decision": "cns-0", "outcome": "done", "reslt": 1}`).is(400, "reslt")
}

func TestConsultationsAreFilteredAndPaged(t *testing.T) {
	c := startShop(t)
	c.call("GET /v1/consultations", "").is(200, `"records":[]`)
	first, second := c.resolve("a", `{}`), c.resolve("a", `{}`)
	blocked := c.resolve("refund", `{"amount": 900}`)

	if page := parse[ladder.Page](c.call("GET /v1/consultations?verdict=blocked&rule=cap", "").is(200, blocked.ID)); len(page.Records) != 1 {
		t.Errorf("%d records are blocked", len(page.Records))
	}
	const query = "GET /v1/consultations?action=a&principal=ana&since=2020-01-01T00:00:00+01:00&limit=1"
	page := parse[ladder.Page](c.call(query, "").is(200, second.ID))
	c.call(query+"&cursor="+url.QueryEscape(page.Cursor), "").is(200, first.ID)
	c.call("GET /v1/consultations?until=2020-01-01T00:00:00Z", "").is(200, `"records":[]`)

	for _, query := range []string{"verdict=denied", "limit=0", "limit=x", "since=monday", "user=ana", "rule=a&rule=b", "cursor=x", "rule=%zz"} {
		c.call("GET /v1/consultations?"+query, "").is(400)
	}
	c.call("GET /v1/consultations/cns-0", "").is(404)
}

func TestWithADeadStoreNothingProceeds(t *testing.T) {
	c := startShop(t)
	c.send("", "GET /healthz", "").is(200, "ok")
	check(t, c.server.current.Load().engine.Store.Close())
	for _, route := range []string{"POST /v1/resolve", "POST /v1/check"} {
		d := parse[ladder.Decision](c.call(route, action("a", `{}`)).is(503))
		wantNext(t, d, "refuse")
		if d.SignedVerdict != "" {
			t.Error("it is signed")
		}
	}
	c.send("", "GET /healthz", "").is(503)
	c.call("GET /v1/consultations", "").is(503)
	c.review("GET /v1/reviews", "").is(503)
	c.call("POST "+evaluationPath, ask("mail", `{}`)).is(500)
	c.call("POST "+evaluationsPath, with(ask("mail", `{}`), `"evaluations": [{}]`)).is(500)
	if !strings.Contains(c.log.String(), "closed") {
		t.Errorf("the log lacks the cause:\n%s", c.log)
	}
}

func TestTheLogHoldsNoSecretAndNoTextOfAnAction(t *testing.T) {
	c := startShop(t)
	d := c.resolve("otter", `{"otter": "otter"}`)
	c.call("POST /v1/resolve", `{"otter": 1}`).is(400)
	c.call("POST /v1/check", action("refund", `{"amount": "otter"}`)).is(422)
	c.call("GET /v1/consultations/otter?otter", "").is(404)
	c.call("POST "+evaluationPath, ask("otter", `{"otter": 1}`)).is(200)
	c.send("otter", "GET /v1/reviews", "").is(401)
	c.review("GET /v1/reviews?role=otter", "").is(200)
	log := c.log.String()
	if !strings.Contains(log, d.ID) || strings.Contains(log, "otter") || strings.Contains(log, "the-token") {
		t.Errorf("the log is:\n%s", log)
	}
}

func TestAReportByIDReachesOnlyItsPrincipalsDecision(t *testing.T) {
	c := startShop(t)
	const mail = `{"id": "m1", "session": "s1", "principal": {"id": "ana"}, "name": "mail"}`
	c.call("POST /v1/resolve", mail).is(200, `"next":"run"`)
	c.call("POST /v1/resolve", mail).is(200, `"next":"refuse"`, `"repeat"`)
	c.call("POST /v1/reports", `{"id": "m1", "session": "s1", "principal": "bo", "outcome": "cancelled"}`).is(404)
	c.call("POST /v1/reports", `{"id": "m1", "session": "s1", "principal": "ana", "outcome": "cancelled"}`).is(200)
	c.call("POST /v1/resolve", mail).is(200, `"next":"run"`)
}
