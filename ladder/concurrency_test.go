package ladder_test

import (
	"context"
	"fmt"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/rungs/rungs/ladder"
	"github.com/rungs/rungs/ladder/store"
	"github.com/rungs/rungs/record"
)

// yieldingStore lets others run between a decision's reads and its commit, so
// that the races which a test is about do happen.
type yieldingStore struct{ store.Store }

func (s yieldingStore) Commit(ctx context.Context, namespace string, c store.Commit) error {
	runtime.Gosched()
	return s.Store.Commit(ctx, namespace, c)
}

func contended() ladder.Option { return ladder.WithStore(yieldingStore{store.NewMemory()}) }

func TestEachDecisionSeesOneWholeVersion(t *testing.T) {
	var policies []*ladder.Policy
	byVersion := map[string][]string{}
	for _, v := range []string{"old", "new"} {
		p := parse(t, fmt.Sprintf(`
zone: z
actions: {pay: {params: {v: %[1]s}, guards: [{require: params.v == "%[1]s", name: %[1]s}]}}
policies: [{id: p, rules: [{id: %[1]s-1, statement: S., severity: allow, when: params.v == "%[1]s"}, {id: %[1]s-2, statement: S., severity: allow}]}]`, v))
		policies, byVersion[p.Version()] = append(policies, p), []string{v, v + "-1", v + "-2"}
	}
	engine, err := ladder.New(policies[0])
	if err != nil {
		t.Fatal(err)
	}
	var wg sync.WaitGroup
	var seen sync.Map
	var running atomic.Int32
	running.Store(8)
	for range 8 {
		wg.Go(func() {
			defer running.Add(-1)
			for range 50 {
				d, err := engine.Decide(context.Background(), action("pay", nil))
				r, unopened := d.Record.Open()
				if err != nil || unopened != nil {
					t.Error(err, unopened)
					return
				}
				seen.Store(r.PolicyVersion, true)
				if got := append([]string{r.Guards[0].Name}, r.CitedEntryIDs...); !slices.Equal(got, byVersion[r.PolicyVersion]) {
					t.Errorf("version %s decided with %v", r.PolicyVersion, got)
				}
				runtime.Gosched()
			}
		})
	}
	for i := 1; running.Load() > 0; i++ {
		if err := engine.Swap(t.Context(), policies[i%2], "owner", ""); err != nil {
			t.Error(err)
		}
		runtime.Gosched()
	}
	wg.Wait()
	for version := range byVersion {
		if _, ok := seen.Load(version); !ok {
			t.Errorf("no decision saw version %s", version)
		}
	}
}

func TestABudgetWithRoomForTenLetsTenThrough(t *testing.T) {
	var checks atomic.Int32
	engine := newEngine(t, `
zone: z
default: allow
actions: {pay: {guards: [{policy: daily}, {check: counted}]}}
reusable: {daily: {budget: {limit: 1, amount: args.amount, window: day}}}
`, contended(), ladder.WithCheck("counted", func(context.Context, ladder.Call) error { checks.Add(1); return nil }))

	decisions, proceeded := race(t, engine, 64, action("pay", object{"amount": 0.1}))
	if proceeded != 10 {
		t.Errorf("%d proceeded, want 10", proceeded)
	}
	for _, d := range decisions {
		if charged := len(open(t, d.Record).Charges) > 0; charged != d.Proceed() || !charged && d.Rule != "daily" {
			t.Errorf("next %s by %q, charged: %t", d.Next, d.Rule, charged)
		}
	}
	if checks.Load() > 64 {
		t.Errorf("the check ran %d times in 64 decisions", checks.Load())
	}
}

const approvalPolicy = "{zone: z, default: allow, actions: {pay: {guards: [{approval: {role: lead}}]}}}"

func TestOneApprovalRunsOnce(t *testing.T) {
	engine, pay := newEngine(t, approvalPolicy, contended()), action("pay", nil)
	if _, proceeded := race(t, engine, 64, pay); proceeded != 0 {
		t.Fatalf("%d proceeded unapproved", proceeded)
	}
	reviews, err := engine.Reviews(t.Context(), "lead")
	if err != nil || len(reviews) != 1 {
		t.Fatalf("64 attempts opened %d reviews, %v", len(reviews), err)
	}
	approve(t, engine, reviews[0].ID)
	if _, proceeded := race(t, engine, 64, pay); proceeded != 1 {
		t.Errorf("%d proceeded on one approval", proceeded)
	}
}

func TestRacingRepeatsOnTwoEnginesRunOnce(t *testing.T) {
	shared, signer := contended(), ladder.WithSigner(newKey(t))
	engines := []*ladder.Engine{newEngine(t, approvalPolicy, shared, signer), newEngine(t, approvalPolicy, shared, signer)}
	pay := action("pay", object{"amount": 1})
	pay.ID = "call-1"
	approve(t, engines[0], decide(t, engines[1], pay, ladder.Wait).Review)

	var wg sync.WaitGroup
	var halves [2][]ladder.Decision
	for i, engine := range engines {
		wg.Go(func() { halves[i], _ = race(t, engine, 10, pay) })
	}
	wg.Wait()
	decisions, ran := slices.Concat(halves[:]...), 0
	for _, d := range decisions {
		switch {
		case d.Proceed():
			ran++
		case d.ID != decisions[0].ID || !d.Has(record.FlagRepeat) || !d.FirstSpent || d.SignedVerdict != "":
			t.Errorf("a repeat of %s is %+v", decisions[0].ID, d)
		}
	}
	if ran != 1 {
		t.Errorf("%d of 20 ran, want 1", ran)
	}
}

func TestASlowCheckDelaysNoOtherDecision(t *testing.T) {
	entered, release := make(chan struct{}), make(chan struct{})
	engine := newEngine(t, `
zone: z
default: allow
actions: {pay: {guards: [{policy: b}, {check: slow}]}}
reusable: {b: {budget: {limit: 1, window: session}}}
`, ladder.WithCheck("slow", func(_ context.Context, call ladder.Call) error {
		if call.Action.Args["slow"] == true {
			close(entered)
			<-release
		}
		return nil
	}))
	slow := make(chan ladder.Decision)
	go func() {
		d, _ := engine.Decide(context.Background(), action("pay", object{"slow": true}))
		slow <- d
	}()
	select {
	case <-entered:
	case d := <-slow:
		t.Fatalf("the check was never called: %s", d.Reason)
	}
	// The same budget, and the policy itself, are free while the check runs.
	decide(t, engine, action("pay", nil), ladder.Run)
	if err := engine.Swap(t.Context(), engine.Policy(), "owner", ""); err != nil {
		t.Error(err)
	}
	close(release)
	if d := <-slow; d.Rule != "b" || d.Proceed() {
		t.Errorf("the slow decision is %s by %q, though the budget ran out meanwhile", d.Next, d.Rule)
	}
}
