package server

import (
	"context"
	"database/sql"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/rungs/rungs/ladder"
)

func TestABodyOfTooManyValuesIsRefused(t *testing.T) {
	c := startShop(t)
	c.call("POST /v1/resolve", action("a", `{"list": [0`+strings.Repeat(",0", maxValues)+`]}`)).is(413, "500,000")
}

func TestRequestsWaitTheirTurnAndThenAreTurnedAway(t *testing.T) {
	c := startShop(t)
	small, large := action("a", `{}`), action("a", `{"text": "`+strings.Repeat("x", tinyBody)+`"}`)
	impatiently := func(body string) response {
		ctx, cancel := context.WithTimeout(t.Context(), 20*time.Millisecond)
		defer cancel()
		w, r := httptest.NewRecorder(), httptest.NewRequestWithContext(ctx, http.MethodPost, "/v1/resolve", strings.NewReader(body))
		r.Header.Set("Authorization", "Bearer "+callerToken)
		c.server.Handler("http://example.com").ServeHTTP(w, r)
		return response{t, w.Code, w.Header(), w.Body.String()}
	}
	limits := c.server.limits
	for _, test := range []struct {
		limit           *semaphore.Weighted
		size            int64
		queued, passing string
	}{{limits.requests, maxRequests, small, large}, {limits.buffered, maxBuffered, large, small}, {limits.working, maxWorking, large, small}} {
		eventually(t, "earlier requests to give back their share", func() bool { return test.limit.TryAcquire(test.size) })
		if r := impatiently(test.queued).is(503, "too many requests"); r.header.Get("Retry-After") == "" {
			t.Error("there is no Retry-After")
		}
		c.call("POST /v1/resolve", test.passing).is(200)
		test.limit.Release(test.size)
		c.call("POST /v1/resolve", test.queued).is(200)
	}
}

func TestAReloadDoesNotWaitForADecision(t *testing.T) {
	t.Parallel()
	const policy = "{zone: z, default: allow, facts: {slow: {type: bool}}, policies: [{id: p, rules: [" +
		"{id: r, statement: Never., severity: hard_block, actions: [%s], when: facts.slow}]}]}"
	begun, released := make(chan struct{}), make(chan struct{})
	config := configFor(t, fmt.Sprintf(policy, "a"))
	config.Options = []ladder.Option{ladder.WithFact("slow", func(context.Context, ladder.Call) (any, error) {
		close(begun)
		<-released
		return true, nil
	})}
	c := start(t, config)
	slow := make(chan response)
	go func() { slow <- c.call("POST /v1/resolve", action("a", `{}`)) }()
	<-begun
	release := sync.OnceFunc(func() { close(released) })
	defer release()

	write(t, config.Policy, fmt.Sprintf(policy, "b"))
	check(t, c.server.Reload(t.Context(), "test"))
	wantNext(t, c.resolve("a", `{}`), "run")
	release()
	(<-slow).is(200, `"rule":"r"`, `"next":"refuse"`)
}

func TestHealthFailsWhenCommitsDoThoughReadsWork(t *testing.T) {
	t.Parallel()
	for _, table := range []string{"rungs_items", "rungs_journal"} {
		c := start(t, configFor(t, shop))
		c.resolve("a", `{}`)
		db, err := sql.Open("sqlite", c.server.current.Load().engine.Store.Path)
		check(t, err)
		defer db.Close()
		_, err = db.ExecContext(t.Context(), "CREATE TRIGGER disk_full BEFORE INSERT ON "+table+" BEGIN SELECT RAISE(ABORT, 'the disk is full'); END")
		check(t, err)
		// The probe writes no record, so only a decision finds that the journal fails.
		if table == "rungs_journal" {
			c.call("POST /v1/resolve", action("a", `{}`)).is(503)
		}
		c.call("GET /v1/consultations", "").is(200)
		c.send("", "GET /healthz", "").is(503)

		_, err = db.ExecContext(t.Context(), "DROP TRIGGER disk_full")
		check(t, err)
		c.resolve("a", `{}`)
		eventually(t, "recovery", func() bool { return c.send("", "GET /healthz", "").status == http.StatusOK })
	}
}
