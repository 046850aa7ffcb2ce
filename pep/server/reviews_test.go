package server

import (
	"testing"
	"time"

	"github.com/rungs/rungs/ladder"
)

var (
	callersRoutes   = []string{"POST /v1/resolve", "POST /v1/check", "POST /v1/reports", "POST " + evaluationPath, "POST " + evaluationsPath}
	reviewersRoutes = []string{
		"GET /v1/reviews", "POST /v1/reviews/x/answer", "POST /v1/overrides", "POST /v1/overrides/x/revoke", "GET /v1/proposals", "GET /v1/journal",
	}
)

func TestEachRouteNeedsItsOwnToken(t *testing.T) {
	c := startShop(t)
	for _, route := range append(append([]string{"GET /v1/consultations", "GET /v1/consultations/x"}, callersRoutes...), reviewersRoutes...) {
		for _, header := range []string{"", "Bearer ", "Bearer " + callerToken[1:], "Bearer " + callerToken + "x", "Basic " + callerToken, callerToken} {
			if r := c.send("", route, "", "Authorization", header).is(401); r.header.Get("WWW-Authenticate") == "" {
				t.Errorf("%s: no WWW-Authenticate", route)
			}
		}
	}
	for _, route := range callersRoutes {
		c.review(route, "").is(403)
	}
	for _, route := range reviewersRoutes {
		c.call(route, "").is(403, "reviewer's token")
	}
	c.send("", "GET /v1/consultations", "", "Authorization", "bearer "+callerToken).is(200)
	c.review("GET /v1/consultations", "").is(200)
	c.review("GET /v1/proposals", "").is(200, `"proposals":[]`)
}

func TestWithoutAReviewersTokenItsRoutesAreClosed(t *testing.T) {
	t.Parallel()
	config := configFor(t, shop)
	config.ReviewerToken = ""
	c := start(t, config)
	for _, route := range reviewersRoutes {
		c.call(route, "").is(403, "closed")
		c.send("", route, "", "Authorization", "Bearer ").is(401)
	}
}

func TestAnApprovalLetsOneRunThrough(t *testing.T) {
	c := startShop(t)
	held := c.resolve("refund", `{"amount": 300}`)
	wantNext(t, held, "wait")
	c.review("GET /v1/reviews?role=finance", "").is(200, held.Review, `"amount":300`)
	c.review("GET /v1/reviews?role=legal", "").is(200, `"reviews":[]`)

	answer := "POST /v1/reviews/" + held.Review + "/answer"
	const finance = `"by": {"id": "fin", "roles": ["finance"]}`
	c.review(answer, `{`+finance+`}`).is(400, "approve must be")
	c.review(answer, `{`+finance+`, "approve": "yes"}`).is(400, "true or false")
	c.review(answer, `{`+finance+`, "approve": false, "approve": true}`).is(400, "twice")
	c.review(answer, `{`+finance+`, "approve": true, "for": 3600}`).is(400, `\"for\" is not a`)
	c.review(answer, `{"by": {"id": "bob"}, "approve": true}`).is(403, "finance")
	c.review(answer, `{"by": {"id": "ana", "roles": ["finance"]}, "approve": true}`).is(403, "own action")
	c.review(answer, `{`+finance+`, "approve": true, "for": "1h"}`).is(200)
	c.review(answer, `{`+finance+`, "approve": true}`).is(409)

	wantNext(t, c.resolve("refund", `{"amount": 300}`), "run")
	again := c.resolve("refund", `{"amount": 300}`)
	wantNext(t, again, "wait")
	c.review("POST /v1/reviews/"+again.Review+"/answer", `{`+finance+`, "approve": false}`).is(200)
	wantNext(t, c.resolve("refund", `{"amount": 300}`), "refuse")
}

func TestAnOverrideLastsUntilItIsRevoked(t *testing.T) {
	c := startShop(t)
	const override = `{"rules": ["cap", "big"], "principal": "ana", "by": "boss", "reason": "A recall."`
	c.review("POST /v1/overrides", override+`}`).is(400, "time to last")
	c.review("POST /v1/overrides", override+`, "for": "2 days"}`).is(400, "72h")
	id := parse[map[string]string](c.review("POST /v1/overrides", override+`, "for": "90m"}`).is(200))["id"]
	event, err := parse[ladder.Page](c.review("GET /v1/journal", "").is(200)).Records[0].Event()
	check(t, err)
	if event.Expires.Sub(event.Time) != 90*time.Minute {
		t.Errorf("it lasts from %v to %v", event.Time, event.Expires)
	}
	wantNext(t, c.resolve("refund", `{"amount": 900}`), "run")

	c.review("POST /v1/overrides/"+id+"/revoke", `{}`).is(400, "by")
	c.review("POST /v1/overrides/"+id+"/revoke", `{"by": "boss"}`).is(200)
	c.review("POST /v1/overrides/"+id+"/revoke", `{"by": "boss"}`).is(404)
	wantNext(t, c.resolve("refund", `{"amount": 900}`), "refuse")
}
