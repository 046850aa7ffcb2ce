package ladder_test

import (
	"context"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/rungs/rungs/ladder"
	"github.com/rungs/rungs/record"
)

type object = map[string]any

var (
	start     = time.Date(2027, 1, 15, 10, 0, 0, 0, time.UTC)
	digestKey = []byte("a key of sixteen bytes or more")
	lead      = ladder.Principal{ID: "lead", Roles: []string{"lead"}}
)

func parse(t testing.TB, text string) *ladder.Policy {
	t.Helper()
	policy, err := ladder.Parse([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return policy
}

// newEngine stops the clock at start, unless an option gives another.
func newEngine(t testing.TB, text string, options ...ladder.Option) *ladder.Engine {
	t.Helper()
	stopped := ladder.WithClock(ladder.ClockFunc(func() time.Time { return start }))
	engine, err := ladder.New(parse(t, text), append([]ladder.Option{stopped}, options...)...)
	if err != nil {
		t.Fatal(err)
	}
	return engine
}

func action(name string, args object) ladder.Action {
	return ladder.Action{Session: "s1", Principal: ladder.Principal{ID: "agent"}, Name: name, Args: args}
}

// decide fails the test unless the decision's next step is want.
func decide(t testing.TB, engine *ladder.Engine, a ladder.Action, want record.Next) ladder.Decision {
	t.Helper()
	d, err := engine.Decide(t.Context(), a)
	if err != nil || d.Next != want {
		t.Fatalf("Decide(%s) = %s, %v (%s), want %s", a.Name, d.Next, err, d.Reason, want)
	}
	return d
}

func approve(t testing.TB, engine *ladder.Engine, review string) {
	t.Helper()
	if err := engine.Answer(t.Context(), review, ladder.Answer{By: lead, Approve: true}); err != nil {
		t.Fatal(err)
	}
}

func open(t testing.TB, sealed record.Sealed) *record.Record {
	t.Helper()
	r, err := sealed.Open()
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func newKey(t testing.TB) *ecdsa.PrivateKey {
	t.Helper()
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		t.Fatal(err)
	}
	return key
}

// race decides from n goroutines at once, and counts those that proceed.
func race(t *testing.T, engine *ladder.Engine, n int, a ladder.Action) (decisions []ladder.Decision, proceeded int) {
	t.Helper()
	var wg sync.WaitGroup
	var count atomic.Int32
	gate := make(chan struct{})
	decisions = make([]ladder.Decision, n)
	for i := range n {
		wg.Go(func() {
			<-gate
			d, err := engine.Decide(context.Background(), a)
			if decisions[i] = d; err != nil {
				t.Error(err)
			} else if d.Proceed() {
				count.Add(1)
			}
		})
	}
	close(gate)
	wg.Wait()
	return decisions, int(count.Load())
}
