//go:build browser

package inbox

import (
	"fmt"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"github.com/rungs/rungs/ladder"
	"github.com/rungs/rungs/ladder/observe"
)

func TestInABrowser(t *testing.T) {
	t.Parallel()
	browser := startBrowser(t)
	for name, test := range map[string]func(*testing.T, tab){
		"approve": approveAndSeeOneRun, "deny": denyByKeyboard, "no role": lackTheRole, "markup": showMarkupAsText,
		"live": keepTypingThroughRefreshes, "screens": fitEveryScreen,
	} {
		t.Run(name, func(t *testing.T) { test(t, newTab(browser, t)) })
	}
}

func approveAndSeeOneRun(t *testing.T, b tab) {
	o := open(t)
	review := o.decide(refund(900), "wait").Review
	b.signIn(o.url, "nobody")
	b.shows("not a reviewer's token")
	b.capture("sign-in")
	b.signIn(o.url, "dana")
	b.follow("#" + review)
	b.shows("support-agent wants to run refund", "Finance approves refunds over 200.", "900")
	b.follow("#approve")
	b.shows("Approved by dana", "Nothing is waiting for you")
	o.decide(refund(900), "run")
	o.decide(refund(900), "wait")
	b.follow("#sign-out")
	b.shows("Your reviewer's token")
}

func denyByKeyboard(t *testing.T, b tab) {
	o := open(t)
	b.signIn(o.url+"/reviews/"+o.decide(refund(900), "wait").Review, "dana")
	// Seven stops lead up to the reason: the skip link, the bar's five, and the decision.
	b.do(chromedp.KeyEvent(strings.Repeat("\t", 8)))
	b.await(`document.activeElement.id == "reason"`)
	b.load(chromedp.KeyEvent("Ask for a photo.\t\r"))
	b.shows("Denied by dana")
	if d := o.decide(refund(900), "refuse"); !strings.Contains(d.Reason, "Ask for a photo.") {
		t.Errorf("the agent is told: %s", d.Reason)
	}
}

func lackTheRole(t *testing.T, b tab) {
	o := open(t)
	review := o.decide(refund(900), "wait").Review
	b.signIn(o.url, "sam")
	b.shows("Nothing is waiting for you")
	b.follow("#others")
	b.follow("#" + review)
	b.shows("someone with the role finance", "You cannot answer it")
	b.await(`!document.querySelector("#approve") && !document.body.innerText.includes("amount")`)
	b.capture("no-role")
	o.decide(refund(900), "wait")
}

func showMarkupAsText(t *testing.T, b tab) {
	const markup = `</code><img id="mine" src="x"><script>document.title = "ran"</script>`
	o := open(t)
	a := call("send_email", map[string]any{"body": markup, markup: []any{markup}, "file": "invoice\u202efdp.exe\u200b"})
	a.Principal.ID, a.Session = markup, markup
	held := o.decide(a, "wait")
	b.signIn(o.url, "sam")
	for _, path := range []string{"/", "/journal", "/journal/" + held.ID, "/reviews/" + held.Review} {
		b.load(chromedp.Navigate(o.url + path))
		b.shows(markup)
		b.await(`!document.querySelector("#mine") && document.scripts.length == 1 && document.title != "ran"`)
	}
	b.shows("invoiceU+202Efdp.exeU+200B")
	b.capture("markup")
}

func keepTypingThroughRefreshes(t *testing.T, b tab) {
	o := open(t)
	review := o.decide(refund(900), "wait").Review
	b.signIn(o.url+"/reviews/"+review, "dana")
	b.do(chromedp.SendKeys(chromedp.CSS("#reason"), "Half a"))
	later := o.decide(refund(700), "wait").Review
	b.await(fmt.Sprintf(`document.getElementById(%q) && document.title.startsWith("(2)")`, later))
	b.do(chromedp.KeyEvent(" thought"))

	o.signIn("omar").post("/reviews/"+review, "answer=deny").is(200)
	b.shows("Denied by omar")
	b.await(`document.querySelector("#reason").value == "Half a thought" && document.querySelector("#approve").matches(":disabled")`)
	b.capture("answered")

	o.tokens.Delete("token-of-dana")
	b.shows("This page is out of date")
}

func fitEveryScreen(t *testing.T, b tab) {
	o, pages := busyOffice(t)
	b.signIn(o.url, "dana")
	for _, screen := range []struct {
		name, scheme string
		width        int64
	}{{"wide", "light", 1200}, {"narrow", "dark", 320}} {
		b.prefer(screen.scheme)
		b.do(chromedp.EmulateViewport(screen.width, 700))
		for name, path := range pages {
			b.load(chromedp.Navigate(o.url + path))
			b.capture(name + "-" + screen.name)
			b.await(`document.documentElement.scrollWidth <= document.documentElement.clientWidth`)
		}
	}
	b.load(chromedp.Navigate(o.url + pages["review"]))
	b.follow("#approve")
	b.shows("Approved by dana")
}

// busyOffice has a day's decisions in two zones, and returns the paths of its pages.
func busyOffice(t *testing.T) (office, map[string]string) {
	var minutesAgo atomic.Int64
	clock := ladder.WithClock(ladder.ClockFunc(func() time.Time { return time.Now().Add(-time.Duration(minutesAgo.Load()) * time.Minute) }))
	coding := newEngine(t, "{zone: coding, default: ask}", clock, ladder.WithObserver(observe.New("/home/me")))
	o := open(t, Zone{"shop", newEngine(t, shop, clock)}, Zone{"coding", coding})
	at := func(minutes int, a ladder.Action, next string) ladder.Decision {
		minutesAgo.Store(int64(minutes))
		defer minutesAgo.Store(0)
		return o.decide(a, next)
	}
	for i := 300; i > 0; i-- {
		a, next := refund(i%19*10), "run"
		if i%13 == 0 {
			a, next = refund(6000), "refuse"
		}
		a.Session = fmt.Sprint("ticket-", 4800-i/5)
		at(30+i*i/70, a, next)
	}
	at(16, call("get_customer", nil), "run")
	at(15, call("get_order", nil), "run")
	blocked := at(14, refund(9000), "refuse")
	large := call("refund", map[string]any{"amount": 900, "order": "A-10442", "note": "The parcel was lost in transit."})
	large.Facts = map[string]any{"order": map[string]any{"status": "lost", "total": 900}}
	review := at(12, large, "wait").Review
	at(7, call("send_email", map[string]any{"to": "claims@carrier.example", "subject": "Lost parcel", "trace": strings.Repeat("0f3a", 90)}), "wait")
	_, err := o.engine.Override(t.Context(), ladder.Override{Rules: []string{"refund-cap"}, Principal: "recall-agent", For: time.Hour, By: "omar", Reason: "A recall."})
	check(t, err)
	question := o.ask()
	o.engine = coding
	shell := at(2, ladder.Action{
		Principal: ladder.Principal{ID: "codex"}, Name: "Bash", Cwd: "/app", Args: map[string]any{"command": "git reset --hard && rm -rf $OUT"},
	}, "wait").Review
	return o, map[string]string{
		"inbox": "/", "review": "/reviews/" + review, "shell": "/reviews/" + shell, "question": "/reviews/" + question,
		"journal": "/journal", "session": "/journal?session=ticket-4821", "record": "/journal/" + blocked.ID, "rules": "/rules",
	}
}
