package inbox

import (
	"context"
	"io"
	"log/slog"
	"net/http"
	"net/http/cookiejar"
	"net/http/httptest"
	"net/url"
	"strings"
	"sync"
	"testing"

	"github.com/rungs/rungs/ladder"
)

const shop = `
zone: shop
default: allow
ask: {behavior: hold}
facts:
  order: {type: map}
  paid: {type: bool, ask: "Was the order paid?"}
actions:
  refund: {args: {amount: {type: number, required: true}, iban: {type: string, sensitive: true}}}
  cancel_order: {guards: [{approval: {by: on_behalf_of}}]}
policies:
  - id: refunds
    rules:
      - {id: large-refund, statement: Finance approves refunds over 200., severity: require_approval, role: finance, actions: [refund], when: args.amount > 200}
      - {id: refund-cap, statement: No refund is over 5000., severity: hard_block, derogation_allowed: true, actions: [refund], when: args.amount > 5000}
      - {id: outside-mail, statement: A person reads mail before it leaves the company., severity: require_approval, actions: [send_email]}
      - {id: unpaid, statement: Ship only what is paid for., severity: hard_block, actions: [ship], when: "!facts.paid"}
  - id: trial
    mode: monitor
    rules:
      - {id: lower-cap, statement: No refund is over 100., severity: hard_block, actions: [refund], when: args.amount > 100}
`

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func newEngine(t testing.TB, text string, options ...ladder.Option) *ladder.Engine {
	t.Helper()
	policy, err := ladder.Parse([]byte(text))
	check(t, err)
	engine, err := ladder.New(policy, append(options, ladder.WithDigestKey([]byte("sixteen bytes or more")))...)
	check(t, err)
	return engine
}

// An office is the page on loopback, with an engine and three reviewers.
type office struct {
	t      *testing.T
	url    string
	engine *ladder.Engine
	// tokens has a ladder.Principal for each token.
	tokens *sync.Map
}

func open(t *testing.T, zones ...Zone) office {
	t.Helper()
	if zones == nil {
		zones = []Zone{{"shop", newEngine(t, shop)}}
	}
	web := httptest.NewUnstartedServer(nil)
	o := office{t, "http://" + web.Listener.Addr().String(), zones[0].Engine, new(sync.Map)}
	for id, role := range map[string]string{"dana": "finance", "omar": "finance", "sam": "support"} {
		o.tokens.Store("token-of-"+id, ladder.Principal{ID: id, Roles: []string{role}})
	}
	page, err := New(Config{
		URL: o.url, Log: slog.New(slog.NewTextHandler(t.Output(), nil)),
		Zones: func(context.Context) ([]Zone, error) { return zones, nil },
		Reviewer: func(token string) (ladder.Principal, bool) {
			value, known := o.tokens.Load(token)
			who, _ := value.(ladder.Principal)
			return who, known
		},
	})
	check(t, err)
	web.Config.Handler = page
	web.Start()
	t.Cleanup(web.Close)
	return o
}

func call(name string, args map[string]any) ladder.Action {
	return ladder.Action{Principal: ladder.Principal{ID: "support-agent"}, Session: "ticket-4821", Name: name, Args: args}
}

func refund(amount int) ladder.Action { return call("refund", map[string]any{"amount": amount}) }

// decide checks what comes next, and returns the review if there is one.
func (o office) decide(a ladder.Action, want string) ladder.Decision {
	o.t.Helper()
	d, err := o.engine.Decide(o.t.Context(), a)
	check(o.t, err)
	if string(d.Next) != want {
		o.t.Fatalf("next is %s, want %s: %s", d.Next, want, d.Reason)
	}
	return d
}

// A person sends what a browser would.
type person struct {
	office
	client *http.Client
}

func (o office) stranger() person {
	jar, _ := cookiejar.New(nil)
	return person{o, &http.Client{Jar: jar}}
}

func (o office) signIn(id string) person {
	o.t.Helper()
	p := o.stranger()
	p.post("/sign-in", "token=token-of-"+id).is(200, "Sign out")
	return p
}

type response struct {
	t      *testing.T
	status int
	header http.Header
	url    *url.URL
	body   string
}

func (p person) get(path string) response { return p.send("GET", path, "") }

func (p person) post(path, form string, headers ...string) response {
	return p.send("POST", path, form, headers...)
}

func (p person) send(method, path, form string, headers ...string) response {
	p.t.Helper()
	request, err := http.NewRequestWithContext(p.t.Context(), method, p.url+path, strings.NewReader(form))
	check(p.t, err)
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	request.Host = request.Header.Get("Host")
	answer, err := p.client.Do(request)
	check(p.t, err)
	defer answer.Body.Close()
	body, err := io.ReadAll(answer.Body)
	check(p.t, err)
	plain := strings.NewReplacer("<bdi>", "", "</bdi>", "", "<strong>", "", "</strong>", "").Replace(string(body))
	return response{p.t, answer.StatusCode, answer.Header, answer.Request.URL, plain}
}

func (r response) is(status int, texts ...string) response {
	r.t.Helper()
	if r.status != status {
		r.t.Fatalf("status %d, want %d: %.6000s", r.status, status, r.body)
	}
	for _, text := range texts {
		if !strings.Contains(r.body, text) {
			r.t.Fatalf("the page lacks %s: %.6000s", text, r.body)
		}
	}
	return r
}

func (r response) without(texts ...string) {
	r.t.Helper()
	for _, text := range texts {
		if strings.Contains(r.body, text) {
			r.t.Fatalf("the page has %q: %.6000s", text, r.body)
		}
	}
}
