package main

import (
	"bufio"
	"context"
	"errors"
	"io"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/rungs/rungs/internal/state"
	"github.com/rungs/rungs/ladder"
	"github.com/rungs/rungs/record"
)

// A heldCall is an action that waits in a store, with the engine that decides it.
type heldCall struct {
	t      *testing.T
	engine *state.Engine
	review string
}

func hold(t *testing.T, zone string, config state.Config) heldCall {
	policy, parsing := ladder.Parse([]byte(`{zone: ` + zone + `, policies: [{id: p, rules: [
		{id: r, statement: Finance approves., severity: require_approval, role: finance, actions: [pay]}]}]}`))
	engine, starting := state.Start(t.Context(), policy, config)
	if err := errors.Join(parsing, starting); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { engine.Store.Close() })
	h := heldCall{t: t, engine: engine}
	h.review = h.next(ladder.Wait).Review
	return h
}

func (h heldCall) next(want record.Next) ladder.Decision {
	h.t.Helper()
	d, err := h.engine.Decide(h.t.Context(), ladder.Action{Name: "pay", Principal: ladder.Principal{ID: "agent"}})
	if err != nil || d.Next != want {
		h.t.Fatalf("next is %s, want %s: %v", d.Next, want, err)
	}
	return d
}

// usualStores makes a home in which the hook and the proxy each hold a call.
func usualStores(t *testing.T) (hook, proxy heldCall) {
	t.Setenv("HOME", t.TempDir())
	t.Setenv("XDG_CONFIG_HOME", "")
	folder, making := state.InFolder(state.Home("state"))
	address, finding := state.ProxyStore()
	if err := errors.Join(making, finding); err != nil {
		t.Fatal(err)
	}
	return hold(t, "coding", folder), hold(t, "files", state.Config{Store: address})
}

// A visitor uses the page of a running rungs inbox.
type visitor struct {
	t    *testing.T
	link string
	http *http.Client
}

func startInbox(t *testing.T, flags ...string) visitor {
	ctx, stop := context.WithCancel(t.Context())
	printed, stdout := io.Pipe()
	ended := make(chan int)
	go func() {
		code := run(ctx, append([]string{"inbox", "-listen", "127.0.0.1:0"}, flags...), nil, stdout, t.Output())
		stdout.Close()
		ended <- code
	}()
	t.Cleanup(func() {
		stop()
		_, _ = io.Copy(io.Discard, printed)
		if code := <-ended; code != exitOK {
			t.Errorf("exit code %d", code)
		}
	})
	line, _ := bufio.NewReader(printed).ReadString('\n')
	jar, _ := cookiejar.New(nil)
	return visitor{t, regexp.MustCompile(`http://\S+`).FindString(line), &http.Client{Jar: jar}}
}

// send posts the form, if there is one. The result's code is the status.
func (v visitor) send(path, form string) result {
	v.t.Helper()
	method := map[bool]string{true: http.MethodGet, false: http.MethodPost}[form == ""]
	request, _ := http.NewRequestWithContext(v.t.Context(), method, v.link+path, strings.NewReader(form))
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	response, err := v.http.Do(request)
	if err != nil {
		v.t.Fatal(err)
	}
	defer response.Body.Close()
	body, _ := io.ReadAll(response.Body)
	return result{t: v.t, code: response.StatusCode, stdout: string(body)}
}

func TestReviewsAndAnswerSeeTheHookAndTheProxy(t *testing.T) {
	hook, proxy := usualStores(t)
	rungs(t, "", "reviews").expect(exitOK, hook.review, "coding (hook)", proxy.review, "files (proxy)")
	rungs(t, "", "reviews", "-state", state.Home("state")).expect(exitOK, hook.review).without(proxy.review)
	rungs(t, "", "reviews", "-state", state.Home("state"), "-store", "sqlite:absent.db").expect(exitTrouble, hook.review, "absent.db holds no state")
	rungs(t, "", "answer", "-role", "finance", proxy.review, "approve").expect(exitOK, "Approved.")
	rungs(t, "", "answer", "-role", "finance", hook.review, "deny").expect(exitOK, "Denied.")
	rungs(t, "", "reviews").expect(exitOK, "No review is waiting")
	proxy.next(ladder.Run)
	hook.next(ladder.Refuse)
}

func TestTheInboxOpensOnlyWithTheLinkOfThisStart(t *testing.T) {
	hook, proxy := usualStores(t)
	owner := startInbox(t, "-role", "finance")
	owner.send("", "").expect(200, hook.review, proxy.review)

	link, _ := url.Parse(owner.link)
	otherLink, _ := url.Parse(startInbox(t).link)
	for _, path := range []string{"/", otherLink.Path} {
		visitor{t, "http://" + link.Host + path, owner.http}.send("reviews/"+proxy.review, "answer=approve").expect(403)
	}
	proxy.next(ladder.Wait)
	owner.send("reviews/"+proxy.review, "answer=approve").expect(200, "Approved by", person())
	proxy.next(ladder.Run)

	owner.link = strings.TrimSuffix(owner.link, "/")
	owner.send("", "").expect(200, hook.review)
	rungs(t, "", "inbox", "-listen", ":0").expect(exitTrouble, "loopback")
}

func TestReviewersSignInToTheInboxWithTheirTokens(t *testing.T) {
	store, people := "sqlite:"+filepath.Join(t.TempDir(), "shop.db"), filepath.Join(t.TempDir(), "people.json")
	call := hold(t, "shop", state.Config{Store: store})
	token := rungs(t, "", "token", "-directory", people, "-role", "finance", "dana").expect(exitOK).stdout
	dana := startInbox(t, "-store", store, "-directory", people)
	dana.send("reviews/"+call.review, "answer=approve").expect(401)
	dana.send("sign-in", "token="+url.QueryEscape(token)).expect(200, call.review)
	dana.send("reviews/"+call.review, "answer=approve").expect(200, "Approved by", "dana")
	call.next(ladder.Run)

	rungs(t, "", "token", "-directory", people, "-revoke", "dana").expect(exitOK)
	dana.send("", "").expect(401)
	rungs(t, "", "inbox", "-store", store, "-directory", people).expect(exitTrouble, "nobody in the directory has a token")
}
