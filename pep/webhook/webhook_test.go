package webhook

import (
	"context"
	"encoding/json"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"github.com/rungs/rungs/ladder"
	"github.com/rungs/rungs/ladder/store"
)

const secret = "whsec_MDEyMzQ1Njc4OWFiY2RlZjAxMjM0NTY3"

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// A rig is an engine, and a receiver that verifies with the standard's own library.
type rig struct {
	t      *testing.T
	engine *ladder.Engine
	store  *store.Memory
	url    string

	mu sync.Mutex
	// refuse returns the status with which to turn a message down, or zero.
	refuse   func(message) int
	attempts int
	accepted []string
}

func newRig(t *testing.T, refuse func(message) int) *rig {
	policy, err := ladder.Parse([]byte("{zone: shop, default: ask}"))
	check(t, err)
	r := &rig{t: t, store: store.NewMemory(), refuse: refuse}
	r.engine, err = ladder.New(policy, ladder.WithStore(r.store), ladder.WithOutbox())
	check(t, err)
	web := httptest.NewServer(r)
	t.Cleanup(web.Close)
	r.url = web.URL
	return r
}

func (r *rig) ServeHTTP(w http.ResponseWriter, request *http.Request) {
	body, _ := io.ReadAll(request.Body)
	verifier, _ := standardwebhooks.NewWebhook(secret)
	var m message
	if verifier.Verify(body, request.Header) != nil || json.Unmarshal(body, &m) != nil || strings.Contains(string(body), "otter") {
		r.t.Errorf("received %s with %v", body, request.Header)
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.attempts++
	if status := r.refuse(m); status != 0 {
		w.Header().Set("Location", "/elsewhere")
		w.WriteHeader(status)
		return
	}
	r.accepted = append(r.accepted, m.Data.Action+" "+string(m.Type))
}

func (r *rig) send() (stop func()) {
	s, err := New(r.url, secret, slog.New(slog.DiscardHandler))
	check(r.t, err)
	s.poll = time.Millisecond
	ctx, cancel := context.WithCancel(r.t.Context())
	var running sync.WaitGroup
	running.Go(func() { s.Run(ctx, r.engine, r.store, "https://pdp.example.com") })
	r.t.Cleanup(running.Wait)
	return func() {
		cancel()
		running.Wait()
	}
}

// review opens one and approves it.
func (r *rig) review(name string) {
	d, err := r.engine.Decide(r.t.Context(), ladder.Action{Principal: ladder.Principal{ID: "agent"}, Name: name, Args: map[string]any{"otter": "otter"}})
	check(r.t, err)
	check(r.t, r.engine.Answer(r.t.Context(), d.Review, ladder.Answer{By: ladder.Principal{ID: "dana"}, Approve: true, Reason: "otter"}))
}

func (r *rig) await(happened func() bool) {
	r.t.Helper()
	for deadline := time.Now().Add(30 * time.Second); ; time.Sleep(time.Millisecond) {
		r.mu.Lock()
		done, accepted := happened(), slices.Clone(r.accepted)
		r.mu.Unlock()
		if done {
			return
		}
		if time.Now().After(deadline) {
			r.t.Fatalf("still waiting, with %q", accepted)
		}
	}
}

func (r *rig) awaitEmptyOutbox() {
	r.t.Helper()
	r.await(func() bool {
		events, err := r.engine.Outbox(r.t.Context(), "")
		return err == nil && len(events) == 0
	})
}

func TestAReceiverThatIsDownAndThenUpGetsEachEvent(t *testing.T) {
	for _, status := range []int{503, 429, 404, 302} {
		r := newRig(t, func(message) int { return status })
		r.review("a")
		r.review("b")
		stop := r.send()
		r.await(func() bool { return r.attempts >= 4 })
		stop()
		r.mu.Lock()
		r.refuse = func(message) int { return 0 }
		r.mu.Unlock()
		stop = r.send()
		r.awaitEmptyOutbox()
		stop()
		if want := []string{"a review.opened", "a review.closed", "b review.opened", "b review.closed"}; !slices.Equal(r.accepted, want) {
			t.Errorf("after %d: got %q", status, r.accepted)
		}
	}
}

func TestARefusedEventHoldsBackOnlyItsOwnReview(t *testing.T) {
	r := newRig(t, func(m message) int {
		if m.Data.Action == "a" && m.Type == ladder.ReviewOpened {
			return 500
		}
		return 0
	})
	r.review("a")
	r.review("b")
	r.send()
	r.await(func() bool {
		return r.attempts > 5 && slices.Equal(r.accepted, []string{"b review.opened", "b review.closed"})
	})
}

func TestReplicasSendEachEventOnce(t *testing.T) {
	r := newRig(t, func(message) int { return 0 })
	stops := []func(){r.send(), r.send(), r.send()}
	for _, name := range strings.Split("abcdefghij", "") {
		r.review(name)
	}
	r.awaitEmptyOutbox()
	for _, stop := range stops {
		stop()
	}
	if len(r.accepted) != 20 {
		t.Errorf("got %q", r.accepted)
	}
}

func TestNamesStayTextInSlack(t *testing.T) {
	m := messageOf(ladder.Event{
		Kind: ladder.ReviewOpened, Status: ladder.ReviewOpen, Review: "rev-1", Zone: "shop", Roles: []string{"finance"},
		Principal: "<!channel> & co", Action: "`\n<https://example.com|pay>\u202e",
	}, "https://pdp.example.com/")
	const want = "`\\u0060\\n&lt;https:\\/\\/example.com|pay&gt;\\u202e` by `&lt;!channel&gt; &amp; co` in `shop` is waiting for `finance`. " +
		"<https://pdp.example.com/reviews/rev-1|Open the review>"
	if m.Text != want || m.Data.ID != "rev-1" {
		t.Errorf("got %s", m.Text)
	}
}

func TestBadSettingsAreRefusedAndNotQuoted(t *testing.T) {
	for _, given := range [][2]string{{"example.com/otter", secret}, {"ftp://example.com/otter", secret}, {"https://example.com", "otter"}, {"https://example.com", "b3R0ZXIh"}} {
		if _, err := New(given[0], given[1], nil); err == nil || strings.Contains(err.Error(), "otter") {
			t.Errorf("%q: %v", given, err)
		}
	}
	closed := httptest.NewServer(nil)
	closed.Close()
	s, err := New(closed.URL+"/otter", secret+"\n", nil)
	check(t, err)
	if _, err := s.post(t.Context(), "evt-1", message{}); err == nil || strings.Contains(err.Error(), "otter") {
		t.Errorf("with nobody listening: %v", err)
	}
}
