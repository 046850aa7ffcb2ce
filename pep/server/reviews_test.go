package server

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/rungs/rungs/ladder"
)

var (
	callersRoutes   = []string{"POST /v1/resolve", "POST /v1/check", "POST /v1/reports", "POST /v1/reviews/x/withdraw", "POST " + evaluationPath, "POST " + evaluationsPath}
	reviewersRoutes = []string{
		"GET /v1/reviews", "POST /v1/reviews/x/answer", "POST /v1/overrides", "POST /v1/overrides/x/revoke", "GET /v1/proposals", "GET /v1/journal",
		"POST /v1/reviews/x/retract", "GET /v1/grants",
	}
)

func TestEachRouteNeedsItsOwnToken(t *testing.T) {
	c := startShop(t)
	for _, route := range append(append([]string{"GET /v1/consultations", "GET /v1/consultations/x", "GET /v1/reviews/x"}, callersRoutes...), reviewersRoutes...) {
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

func TestReviewsArePaged(t *testing.T) {
	c := startShop(t)
	var want, got []string
	for amount := range 5 {
		want = append(want, c.resolve("refund", fmt.Sprintf(`{"amount": %d}`, 300+amount)).Review)
	}
	slices.Sort(want)
	for cursor, pages := "", 0; pages == 0 || cursor != ""; pages++ {
		page := parse[ladder.ReviewPage](c.review("GET /v1/reviews?limit=2&cursor="+cursor, "").is(200))
		if len(page.Reviews) > 2 || pages > 2 {
			t.Fatalf("page %d has %d reviews", pages, len(page.Reviews))
		}
		for _, r := range page.Reviews {
			got = append(got, r.ID)
		}
		cursor = page.Cursor
	}
	if !slices.Equal(got, want) {
		t.Errorf("the pages list %v, want %v", got, want)
	}
	c.review("GET /v1/reviews?limit=0", "").is(400, "limit")
	c.review("GET /v1/reviews?cursor=x", "").is(400, "cursor")
}

// wait asks for a review in the background, and returns once the server is waiting on it.
func (c client) wait(id string) <-chan response {
	done, waiters := make(chan response, 1), c.server.limits.waiters
	go func() { done <- c.call("GET /v1/reviews/"+id+"?wait=25s", "") }()
	eventually(c.t, "the wait", func() bool {
		idle := waiters.TryAcquire(maxWaiters)
		if idle {
			waiters.Release(maxWaiters)
		}
		return !idle
	})
	return done
}

func TestACallerWaitsOnItsReview(t *testing.T) {
	c := startShop(t)
	id := c.resolve("refund", `{"amount": 300}`).Review
	c.call("GET /v1/reviews/"+id+"?wait=1ms", "").is(200, `"status":"open"`, "finance").without("amount")
	c.call("GET /v1/reviews/"+id+"?wait=1h", "").is(400, "at most 25s")
	c.call("GET /v1/reviews/rev-0?wait=25s", "").is(404)

	waited := c.wait(id)
	c.review("POST /v1/reviews/"+id+"/answer", `{"by": {"id": "fin", "roles": ["finance"]}, "approve": true}`).is(200)
	(<-waited).is(200, `"status":"approved"`, `"closed_by":"fin"`)
}

func TestStoppingEndsAWait(t *testing.T) {
	c := startShop(t)
	waited := c.wait(c.resolve("refund", `{"amount": 300}`).Review)
	c.server.endWaits()
	select {
	case r := <-waited:
		r.is(200, `"status":"open"`)
	case <-time.After(maxWait / 2):
		t.Error("it is still waiting")
	}
}

func TestAReviewIsWithdrawnAndAnAnswerTakenBack(t *testing.T) {
	c := startShop(t)
	review := "/v1/reviews/" + c.resolve("refund", `{"amount": 300}`).Review
	c.call("POST "+review+"/withdraw", `{"reason": "The customer left."}`).is(200)
	c.call("GET "+review, "").is(200, `"status":"withdrawn"`, `"closed_by":"ana"`)
	c.call("POST "+review+"/withdraw", `{}`).is(409)

	const finance = `"by": {"id": "fin", "roles": ["finance"]}`
	review = "/v1/reviews/" + c.resolve("refund", `{"amount": 300}`).Review
	c.review("POST "+review+"/answer", `{`+finance+`, "approve": false}`).is(200)
	c.review("POST "+review+"/retract", `{"by": {"id": "bob"}}`).is(403)
	wantNext(t, c.resolve("refund", `{"amount": 300}`), "refuse")
	c.review("POST "+review+"/retract", `{`+finance+`}`).is(200)
	wantNext(t, c.resolve("refund", `{"amount": 300}`), "wait")
}
