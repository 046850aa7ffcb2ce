package server

import (
	"bytes"
	"encoding/json"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/rungs/rungs/ladder"
)

const (
	callerToken   = "the-token-of-the-callers"
	reviewerToken = "the-token-of-the-reviewers"
)

const shop = `
zone: shop
default: allow
ask: {behavior: pass_and_review}
scope: {region: [eu, us]}
facts:
  paid:
    type: bool
    ask: Was the order paid?
    about: args.order
    evidence: [{from: get_order, about: args.order, value: result.total == 9007199254740993}]
  network: {type: string}
policies:
  - id: shop
    rules:
      - {id: cap, statement: Too much., severity: hard_block, derogation_allowed: true, actions: [refund], when: args.amount > 500}
      - {id: big, statement: Finance approves., severity: require_approval, derogation_allowed: true, role: finance, actions: [refund], when: args.amount > 200}
      - {id: unpaid, statement: Ship what is paid., severity: hard_block, actions: [ship], when: "!facts.paid"}
      - {id: exact, statement: Not that account., severity: hard_block, actions: [close], when: args.account == 9007199254740993}
      - {id: abroad, statement: Not from outside., severity: hard_block, actions: [export], scope: {region: eu}, when: facts.network != "office"}
actions:
  refund: {args: {amount: {type: number, required: true}}}
  mail: {guards: [{policy: once}]}
  audit: {guards: [{permission: {profiles: [auditor]}}, {require: principal.attrs.level > 2}]}
reusable:
  once: {budget: {limit: 1, window: month}}
`

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func write(t *testing.T, path, text string) string {
	t.Helper()
	check(t, os.WriteFile(path, []byte(text), 0o600))
	check(t, os.Chtimes(path, time.Time{}, time.Now().Add(-time.Hour))) // a new file would be waited for
	return path
}

func configFor(t *testing.T, policy string) Config {
	dir := t.TempDir()
	return Config{
		Policy: write(t, filepath.Join(dir, "policy.yaml"), policy), Store: "sqlite:" + filepath.Join(dir, "state", "rungs.db"),
		Token: callerToken, ReviewerToken: reviewerToken,
	}
}

// A logbook is a log that a test may read while it is written.
type logbook struct {
	mu   sync.Mutex
	text bytes.Buffer
}

func (l *logbook) Write(p []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.text.Write(p)
}

func (l *logbook) String() string {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.text.String()
}

// A client talks to a server on loopback.
type client struct {
	t    *testing.T
	url  string
	http *http.Client
	log  *logbook
	// server is nil if it is another process.
	server *Server
}

func start(t *testing.T, c Config) client {
	t.Helper()
	log := new(logbook)
	s, err := Open(t.Context(), c, slog.New(slog.NewTextHandler(log, &slog.HandlerOptions{Level: slog.LevelDebug})))
	check(t, err)
	t.Cleanup(func() { s.Close() })
	web := httptest.NewServer(s.Handler("https://pdp.example.com"))
	t.Cleanup(web.Close)
	return client{t, web.URL, web.Client(), log, s}
}

func startShop(t *testing.T) client {
	t.Parallel()
	return start(t, configFor(t, shop))
}

type response struct {
	t      *testing.T
	status int
	header http.Header
	body   string
}

// send takes a route such as "GET /healthz", and headers as names and values.
func (c client) send(token, route, body string, headers ...string) response {
	c.t.Helper()
	method, path, _ := strings.Cut(route, " ")
	request, err := http.NewRequestWithContext(c.t.Context(), method, c.url+path, strings.NewReader(body))
	check(c.t, err)
	request.Header.Set("Content-Type", "application/json")
	if token != "" {
		request.Header.Set("Authorization", "Bearer "+token)
	}
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	answer, err := c.http.Do(request)
	check(c.t, err)
	defer answer.Body.Close()
	text, err := io.ReadAll(answer.Body)
	check(c.t, err)
	return response{c.t, answer.StatusCode, answer.Header, string(text)}
}

func (c client) call(route, body string) response {
	c.t.Helper()
	return c.send(callerToken, route, body)
}

func (c client) review(route, body string) response {
	c.t.Helper()
	return c.send(reviewerToken, route, body)
}

func (c client) resolve(name, args string) ladder.Decision {
	c.t.Helper()
	return parse[ladder.Decision](c.call("POST /v1/resolve", action(name, args)).is(200))
}

func action(name, args string) string {
	return `{"session": "s1", "principal": {"id": "ana"}, "name": "` + name + `", "resource": "r1", "args": ` + args + `}`
}

// is checks the status, and that the body holds each text.
func (r response) is(status int, texts ...string) response {
	r.t.Helper()
	if r.status != status {
		r.t.Fatalf("status %d, want %d: %.500s", r.status, status, r.body)
	}
	for _, text := range texts {
		if !strings.Contains(r.body, text) {
			r.t.Fatalf("the body lacks %s: %.500s", text, r.body)
		}
	}
	return r
}

func (r response) without(text string) {
	r.t.Helper()
	if strings.Contains(r.body, text) {
		r.t.Fatalf("the body has %s: %.500s", text, r.body)
	}
}

func parse[T any](r response) (value T) {
	r.t.Helper()
	decoder := json.NewDecoder(strings.NewReader(r.body))
	decoder.UseNumber()
	check(r.t, decoder.Decode(&value))
	return value
}

func wantNext(t *testing.T, d ladder.Decision, next string) {
	t.Helper()
	if string(d.Next) != next {
		t.Fatalf("next is %s, want %s: %+v", d.Next, next, d.Outcome)
	}
}
