package server

import (
	"net/http"
	"testing"

	"github.com/rungs/rungs/internal/directory"
)

// startTeam gives tokens to dana, sam and boss, and lists omar without one.
func startTeam(t *testing.T) (_ client, tokens map[string]string) {
	t.Parallel()
	config := configFor(t, shop)
	config.Directory, tokens = write(t, config.Policy+".json", `{"omar": {"roles": ["finance"]}}`), map[string]string{}
	for id, role := range map[string]string{"dana": "finance", "sam": "support", "boss": overrideRole} {
		token, err := directory.NewToken(config.Directory, id, []string{role})
		check(t, err)
		tokens[id] = token
	}
	return start(t, config), tokens
}

func TestATokenSaysWhoAnswers(t *testing.T) {
	c, tokens := startTeam(t)
	id := c.resolve("refund", `{"amount": 300}`).Review
	answer := "POST /v1/reviews/" + id + "/answer"
	c.send(tokens["sam"], "GET /v1/reviews", "").is(200, `"reviews":[]`)
	c.send(tokens["sam"], "GET /v1/reviews?role=finance", "").is(200, id).without("amount")
	c.send(tokens["sam"], answer, `{"approve": true, "by": {"id": "sam", "roles": ["finance"]}}`).is(403, "finance")
	c.send(tokens["sam"], answer, `{"approve": true, "by": {"id": "dana"}}`).is(403, "leave out by")
	c.send(tokens["dana"], "POST /v1/resolve", action("a", `{}`)).is(403, "caller's token")

	c.send(tokens["dana"], "GET /v1/reviews", "").is(200, id, `"amount":300`)
	c.send(tokens["dana"], answer, `{"approve": true}`).is(200)
	c.call("GET /v1/reviews/"+id, "").is(200, `"closed_by":"dana"`)
	wantNext(t, c.resolve("refund", `{"amount": 300}`), "run")
}

func TestTheSharedTokenSpeaksOnlyForListedPeopleWithoutOne(t *testing.T) {
	c, _ := startTeam(t)
	answer := "POST /v1/reviews/" + c.resolve("refund", `{"amount": 300}`).Review + "/answer"
	c.review(answer, `{"approve": true, "by": {"id": "dana"}}`).is(403, "token of their own")
	c.review(answer, `{"approve": true, "by": {"id": "Dana", "roles": ["finance"]}}`).is(403, "not in the directory")
	c.review(answer, `{"approve": true, "by": {"id": "omar"}}`).is(200)
}

func TestAnOverrideNeedsItsRole(t *testing.T) {
	c, tokens := startTeam(t)
	const override = `{"rules": ["cap"], "principal": "ana", "for": "1h", "reason": "A recall."}`
	c.send(tokens["dana"], "POST /v1/overrides", override).is(403, "the role override")
	id := parse[map[string]string](c.send(tokens["boss"], "POST /v1/overrides", override).is(200))["id"]
	c.send(tokens["dana"], "GET /v1/grants", "").is(200, id, "boss")
	c.send(tokens["dana"], "POST /v1/overrides/"+id+"/revoke", `{}`).is(200)
}

func TestThePageTakesOnlyPersonalTokensUntilTheyAreRevoked(t *testing.T) {
	c, tokens := startTeam(t)
	c.http.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	signIn := func(token string) response {
		return c.send("", "POST /sign-in", "token="+token, "Content-Type", "application/x-www-form-urlencoded")
	}
	signIn(callerToken).is(401)
	signIn(reviewerToken).is(401)
	id, cookie := c.resolve("refund", `{"amount": 300}`).Review, signIn(tokens["dana"]).is(303).header.Get("Set-Cookie")
	c.send("", "GET /", "", "Cookie", cookie).is(200, id)
	start(t, c.server.config).send("", "GET /", "", "Cookie", cookie).is(200, id)

	check(t, directory.RevokeToken(c.server.config.Directory, "dana"))
	check(t, c.server.Reload(t.Context(), "test"))
	c.send("", "GET /", "", "Cookie", cookie).is(401)
	c.send(tokens["dana"], "GET /v1/reviews", "").is(401)
}
