package inbox

import (
	"fmt"
	"html"
	"net/http/httptest"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/rungs/rungs/ladder"
	"github.com/rungs/rungs/ladder/observe"
)

func TestNothingIsShownOrChangedWithoutASession(t *testing.T) {
	o := open(t)
	held := o.decide(refund(900), "wait")
	review, nobody := "/reviews/"+held.Review, o.stranger()
	for _, path := range []string{"/", review, review + "/json", "/journal", "/journal/" + held.ID, "/rules"} {
		nobody.get(path).is(401, "Sign in").without("refund")
	}
	for _, path := range []string{review, review + "/retract", "/rules/revoke"} {
		nobody.post(path, "answer=approve").is(401)
	}
	nobody.post("/sign-in", "token=").is(401, "not a reviewer")
	nobody.post("/sign-in", "token=token-of-dan").is(401, "not a reviewer")
	o.decide(refund(900), "wait")

	for next, want := range map[string]string{review: review, "//example.com": "/", `/\example.com`: "/", "https://example.com/rules": "/"} {
		if got := nobody.post("/sign-in", "token=token-of-dana&next="+url.QueryEscape(next)).is(200).url; got.String() != o.url+want {
			t.Errorf("for %s, signing in led to %s", next, got)
		}
	}
	nobody.post("/sign-out", "").is(401)

	dana := o.signIn("dana")
	o.tokens.Delete("token-of-dana")
	dana.get("/").is(401)
}

func TestASessionEndsAndCannotBeMadeWithoutTheKey(t *testing.T) {
	page := &url.URL{Scheme: "https", Host: "pdp.example.com"}
	for _, test := range []struct {
		key  string
		age  time.Duration
		live bool
	}{{"ours", sessionLife - time.Minute, true}, {"ours", sessionLife, false}, {"other", 0, false}} {
		maker, err := newSessions([]byte(test.key), page)
		check(t, err)
		reader, err := newSessions([]byte("ours"), page)
		check(t, err)
		w, r := httptest.NewRecorder(), httptest.NewRequest("GET", "/", nil)
		maker.start(w, "the-token", time.Now().Add(-test.age))
		cookie := w.Header().Get("Set-Cookie")
		r.Header.Set("Cookie", cookie)
		if _, live := reader.token(r); live != test.live || !strings.HasSuffix(cookie, "HttpOnly; Secure; SameSite=Lax") {
			t.Errorf("%+v: live is %v, with %s", test, live, cookie)
		}
	}
}

func TestOtherSitesAndHostsAreRefused(t *testing.T) {
	o := open(t)
	review, dana := "/reviews/"+o.decide(refund(900), "wait").Review, o.signIn("dana")
	for _, header := range [][]string{{"Sec-Fetch-Site", "cross-site"}, {"Sec-Fetch-Site", "same-site"}, {"Origin", "http://127.0.0.1:1"}, {"Origin", "null"}} {
		dana.post(review, "answer=approve", header...).is(403)
		dana.post("/sign-in", "token=token-of-omar", header...).is(403)
	}
	dana.post(review, "answer=approve", "Host", "localhost.example.com").is(421)
	dana.send("GET", "/", "", "Host", "example.com").is(421)
	dana.get(review + "?answer=approve").is(200)
	dana.post(review+"?answer=approve", "").is(400)
	o.decide(refund(900), "wait")
	if policy := dana.get("/").header.Get("Content-Security-Policy"); !strings.Contains(policy, "default-src 'none'") || strings.Contains(policy, "unsafe") {
		t.Errorf("the policy is %s", policy)
	}
}

func TestAnAnswerIsByWhoeverIsSignedIn(t *testing.T) {
	o := open(t)
	review := "/reviews/" + o.decide(refund(900), "wait").Review
	o.signIn("sam").post(review, "answer=approve&by=dana&roles=finance").is(403, "do not have a role").without("amount")
	o.signIn("sam").get(review + "/json").is(403)
	o.signIn("dana").post(review, "answer=approve&by=omar").is(200, "Approved by dana")
	o.signIn("omar").post(review, "answer=deny&reason=Too+much").is(409, "not recorded", "Approved by dana", "Too much")
	o.signIn("omar").post(review+"/retract", "").is(200, "Withdrawn by omar")
	o.decide(refund(900), "wait")

	own := refund(700)
	own.Principal.OnBehalfOf = &ladder.Principal{ID: "dana"}
	o.signIn("dana").post("/reviews/"+o.decide(own, "wait").Review, "answer=approve").is(403, "taken for you")

	own.Name, own.Args = "cancel_order", map[string]any{"order": "A-77"}
	review = "/reviews/" + o.decide(own, "wait").Review
	o.signIn("omar").get(review).is(200, "for dana to confirm").without("A-77", `id="approve"`)
	o.signIn("dana").get(review).is(200, "A-77")
	o.signIn("dana").post(review, "answer=approve").is(200, "Approved by dana")
	o.decide(own, "run")
}

func TestZonesShareOneQueue(t *testing.T) {
	zones := []Zone{{"shop", newEngine(t, shop)}, {"depot", newEngine(t, shop)}}
	o := open(t, zones...)
	var want, got []string
	for i := range 2*reviewsInPage + 3 {
		o.engine = zones[i%3%2].Engine
		want = append(want, o.decide(refund(300+i), "wait").Review)
	}
	slices.Sort(want)
	dana := o.signIn("dana")
	for path := "/"; path != ""; {
		body := dana.get(path).is(200).body
		for _, match := range regexp.MustCompile(`<a id="(rev-\w+)"`).FindAllStringSubmatch(body, -1) {
			got = append(got, match[1])
		}
		path = ""
		if newer := regexp.MustCompile(`id="newer" href="(.*?)"`).FindStringSubmatch(body); newer != nil {
			path = html.UnescapeString(newer[1])
		}
	}
	if !slices.Equal(got, want) {
		t.Errorf("the pages list\n%v\nwant\n%v", got, want)
	}
	o.engine = zones[1].Engine
	dana.post("/reviews/"+o.decide(refund(301), "wait").Review, "answer=approve").is(200, "depot")
	o.decide(refund(301), "run")
	dana.get("/?after=x").is(200, "could not be read").without("is waiting")
}

func TestAReviewShowsWhatIsBoundAndSaysWhatItLeavesOut(t *testing.T) {
	o := open(t)
	dana := o.signIn("dana")
	a := call("refund", map[string]any{"amount": 900, "iban": "DE89370400440532013000", "code": "900", "empty": ""})
	a.Facts, a.Cwd = map[string]any{"order": map[string]any{"total": 950}}, "/srv/shop"
	dana.get("/reviews/"+o.decide(a, "wait").Review).
		is(200, "<code>900</code>", "&#34;900&#34;", "&#34;&#34;", "950", "/srv/shop", "sensitive: args.iban").without("DE89", `id="cut"`)

	a.Args = map[string]any{"amount": 900, "a": strings.Repeat("x", 1<<20) + "the end\u202e", "z": "the last one"}
	review := "/reviews/" + o.decide(a, "wait").Review
	if page := dana.get(review).is(200, "too large to show whole", "the last one"); len(page.body) > sheetRoom {
		t.Errorf("the page has %d bytes", len(page.body))
	}
	dana.get(review+"/json").is(200, `the end\u202e`)
}

func TestEffectsAreInWords(t *testing.T) {
	o := open(t, Zone{"coding", newEngine(t, "{zone: coding, default: ask}", ladder.WithObserver(observe.New("/home/me")))})
	a := call("Bash", map[string]any{"command": "git reset --hard && rm -rf $OUT"})
	a.Cwd = "/app"
	o.signIn("dana").get("/reviews/"+o.decide(a, "wait").Review).
		is(200, "<code>git reset --hard</code>", "discard", "recursive", "not all of it could be read").without("unreadable")
}

func TestInvisibleCharactersAreWrittenOut(t *testing.T) {
	for _, r := range "\x00\x1b\r\u0085\u00a0\u00ad\u034f\u115f\u200b\u200d\u2028\u202e\u2066\u2800\u3164\ufe0f\ufeff\U000e0041\U000e0100" {
		if got := string(lines("a" + string(r))); strings.ContainsRune(got, r) || !strings.Contains(got, fmt.Sprintf("%U", r)) {
			t.Errorf("%U is drawn as %q", r, got)
		}
	}
	if got := lines("é 日本\n\t<b>"); got != "<bdi>é 日本\n\t&lt;b&gt;</bdi>" || !strings.Contains(string(line("a\nb")), "U+000A") {
		t.Errorf("plain text is drawn as %q", got)
	}
}
