package ladder_test

import (
	"context"
	"crypto"
	"errors"
	"io"
	"runtime"
	"strings"
	"testing"

	"github.com/rungs/rungs/ladder"
	"github.com/rungs/rungs/ladder/store"
	"github.com/rungs/rungs/record"
)

var errDown = errors.New("the store is down")

// A flakyStore fails one chosen call.
type flakyStore struct {
	store.Store
	countdown int
	with      func() error
}

func (s *flakyStore) failAt(call int) { s.countdown = call }

func (s *flakyStore) fail() error {
	switch s.countdown--; {
	case s.countdown != 0:
		return nil
	case s.with != nil:
		return s.with()
	}
	return errDown
}

func (s *flakyStore) Get(ctx context.Context, namespace string, keys []string) ([]store.Item, error) {
	if err := s.fail(); err != nil {
		return nil, err
	}
	return s.Store.Get(ctx, namespace, keys)
}

func (s *flakyStore) Commit(ctx context.Context, namespace string, c store.Commit) error {
	if err := s.fail(); err != nil {
		return err
	}
	return s.Store.Commit(ctx, namespace, c)
}

const hostedPolicy = `
zone: z
default: allow
actions: {pay: {guards: [{policy: b}, {policy: fraud}, {check: c}, {update: {fee: u}}]}}
reusable: {b: {budget: {limit: 100, amount: args.amount, window: day}}, fraud: {smart: m, class: injection}}
`

// hosted registers functions that all call do first.
func hosted(do func(name string) error) []ladder.Option {
	return []ladder.Option{
		ladder.WithStore(store.NewMemory()),
		ladder.WithCheck("c", func(context.Context, ladder.Call) error { return do("c") }),
		ladder.WithUpdate("u", func(context.Context, ladder.Call) (any, error) { return 3, do("u") }),
		ladder.WithSmart("m", func(context.Context, ladder.Call) (ladder.Opinion, error) { return ladder.OpinionPass, do("m") }),
		ladder.WithObserver(ladder.ObserverFunc(func(context.Context, ladder.Action) (ladder.Observation, error) {
			return ladder.Observation{}, do("o")
		})),
	}
}

func TestAFailingHostFunctionStopsTheActionAndNothingElse(t *testing.T) {
	stuck := make(chan struct{})
	defer close(stuck)
	failures := map[string]func(cancel func()) error{
		"errs":                 func(func()) error { return errors.New("walrus") },
		"panics":               func(func()) error { panic("walrus") },
		"exits":                func(func()) error { runtime.Goexit(); return nil },
		"outlives its context": func(cancel func()) error { cancel(); <-stuck; return nil },
	}
	for how, fail := range failures {
		for _, victim := range []string{"o", "m", "c", "u"} {
			ctx, cancel := context.WithCancel(t.Context())
			armed := make(chan struct{}, 1)
			armed <- struct{}{}
			engine := newEngine(t, hostedPolicy, hosted(func(name string) error {
				if name != victim || len(armed) == 0 {
					return nil
				}
				<-armed
				return fail(cancel)
			})...)

			d, err := engine.Decide(ctx, action("pay", object{"amount": 100}))
			if d.Verdict != ladder.Blocked || d.Reason == "" || d.HostErr == nil || !errors.Is(err, ctx.Err()) {
				t.Errorf("%s %s: %s, %q, host error %v, error %v", victim, how, d.Verdict, d.Reason, d.HostErr, err)
			}
			if strings.Contains(d.Reason+string(d.Record), "walrus") {
				t.Errorf("%s %s: its error is in the reason or the record", victim, how)
			}
			// The whole budget is left, and the engine works.
			decide(t, engine, action("pay", object{"amount": 100}), ladder.Run)
			cancel()
		}
	}
}

func TestAFailingStoreLeavesChargesAndRecordsInStep(t *testing.T) {
	for _, with := range []func() error{nil, func() error { panic("down") }} {
		for call := 1; ; call++ {
			s := &flakyStore{Store: store.NewMemory(), with: with}
			engine := newEngine(t, hostedPolicy, append(hosted(func(string) error { return nil }), ladder.WithStore(s))...)
			pay := action("pay", object{"amount": 60})
			pay.ID = "call-1"
			s.failAt(call)
			d, err := engine.Decide(t.Context(), pay)
			if s.countdown > 0 {
				if call < 4 || !d.Proceed() {
					t.Fatalf("after %d calls to the store the decision is %s", call-1, d.Next)
				}
				break
			}
			if err == nil || d.Verdict != ladder.Blocked || d.Next != ladder.Refuse || d.Record != "" {
				t.Errorf("call %d failed, and the decision is %s, %v", call, d.Next, err)
			}
			if page, err := engine.Records(t.Context(), ladder.Query{}); err != nil || len(page.Records) != 0 {
				t.Errorf("call %d failed, and left %d records, %v", call, len(page.Records), err)
			}
			decide(t, engine, action("pay", object{"amount": 100}), ladder.Run)
		}
	}
}

func TestAHostFunctionRunsOnceThoughTheCommitIsRetried(t *testing.T) {
	calls := map[string]int{}
	s := &flakyStore{Store: store.NewMemory(), with: func() error { return store.ErrConflict }}
	engine := newEngine(t, hostedPolicy, append(hosted(func(name string) error { calls[name]++; return nil }), ladder.WithStore(s))...)
	s.failAt(2) // the commit, after one read
	decide(t, engine, action("pay", object{"amount": 1}), ladder.Run)
	if calls["o"] != 2 || calls["m"] != 1 || calls["c"] != 1 || calls["u"] != 1 {
		t.Errorf("calls: %v; want an observation before the update and one after, and the rest once", calls)
	}
}

type brokenSigner struct{ crypto.Signer }

func (brokenSigner) Sign(io.Reader, []byte, crypto.SignerOpts) ([]byte, error) {
	return nil, errors.New("the key service is down")
}

func TestAFailingSignerChargesNothing(t *testing.T) {
	options := hosted(func(string) error { return nil })
	broken := newEngine(t, hostedPolicy, append(options, ladder.WithSigner(brokenSigner{newKey(t)}))...)
	if d, err := broken.Decide(t.Context(), action("pay", object{"amount": 100})); err == nil || d.Proceed() {
		t.Errorf("Decide = %s, %v", d.Next, err)
	}
	decide(t, newEngine(t, hostedPolicy, options...), action("pay", object{"amount": 100}), ladder.Run)
}

func TestTheRulesSeeWhatTheUpdatedActionDoes(t *testing.T) {
	byPath := ladder.ObserverFunc(func(_ context.Context, a ladder.Action) (ladder.Observation, error) {
		path, _ := a.Args["path"].(string)
		return ladder.Observation{Effects: []ladder.Effect{{Kind: record.Write, Resource: path}}}, nil
	})
	const policy = `
zone: z
default: allow
ask: {behavior: pass_and_review}
actions: {save: {guards: [{update: {path: place}}]}}
policies:
  - id: p
    rules:
      - {id: etc, statement: Not in /etc., severity: hard_block, when: 'glob("/etc/**", resource)'}
      - {id: www, statement: Nothing private., severity: hard_block, when: 'glob("/www/**", resource)', assess: "Is it private?"}
`
	for path, want := range map[string]record.Next{"/tmp/a": ladder.Run, "/etc/a": ladder.Refuse, "/www/a": ladder.Wait} {
		place := func(context.Context, ladder.Call) (any, error) { return path, nil }
		decide(t, newEngine(t, policy, ladder.WithObserver(byPath), ladder.WithUpdate("place", place)), action("save", nil), want)
	}
}

func TestAnAnswerForOneCommandDoesNotClearAnUpdatedOne(t *testing.T) {
	byTool := ladder.ObserverFunc(func(_ context.Context, a ladder.Action) (ladder.Observation, error) {
		tool, _ := a.Args["tool"].(string)
		return ladder.Observation{Effects: []ladder.Effect{{Kind: record.Execute, Program: "make" + tool}}}, nil
	})
	const policy = `
zone: z
default: allow
ask: {behavior: hold}
actions: {build: {guards: [{update: {tool: pick}}]}}
policies:
  - id: p
    declarations_decide: true
    rules: [{id: safe, statement: Run what is safe., severity: hard_block, kinds: [execute], assess: "Is it unsafe?"}]
`
	for tool, want := range map[string]record.Next{"": ladder.Run, "-world": ladder.Wait} {
		pick := func(context.Context, ladder.Call) (any, error) { return tool, nil }
		engine, build := newEngine(t, policy, ladder.WithObserver(byTool), ladder.WithUpdate("pick", pick)), action("build", nil)
		build.Declaration = object{"assessment": "complies", "confidence": 90}
		decide(t, engine, build, ladder.Refuse)
		decide(t, engine, build, want)
	}
}

func TestAnActionThatNothingHoldsIsOneCallToTheStore(t *testing.T) {
	s := &flakyStore{Store: store.NewMemory()}
	engine := newEngine(t, "{zone: z, default: allow, actions: {pay: {guards: [{approval: {}, when: args.n > 1}]}}}", ladder.WithStore(s))
	decide(t, engine, action("pay", object{"n": 0}), ladder.Run) // which also checks the digest key
	s.failAt(2)
	decide(t, engine, action("pay", object{"n": 1}), ladder.Run)
}
