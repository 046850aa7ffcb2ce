package laws

import (
	"context"
	"crypto"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"fmt"
	"io"
	"iter"
	"slices"
	"testing"

	"github.com/rungs/rungs/ladder"
	"github.com/rungs/rungs/ladder/store"
)

// A flaky is a store and a signer of which one call fails or panics.
type flaky struct {
	store.Store
	key *ecdsa.PrivateKey
	how standIn
	// countdown is how many calls succeed before the fault.
	countdown int
	struck    bool
	// dry drops commits, so that an action can be tried many ways in one state.
	dry bool
}

func newFlaky(t *testing.T) *flaky {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		t.Fatal(err)
	}
	return &flaky{Store: store.NewMemory(), key: key}
}

func (f *flaky) strike() error {
	if f.countdown--; f.how == "" || f.countdown != -1 {
		return nil
	}
	f.struck = true
	return f.how.act()
}

func (f *flaky) Get(ctx context.Context, namespace string, keys []string) ([]store.Item, error) {
	if err := f.strike(); err != nil {
		return make([]store.Item, len(keys)), err
	}
	return f.Store.Get(ctx, namespace, keys)
}

func (f *flaky) Records(ctx context.Context, namespace string, q store.Query) (store.Page, error) {
	if err := f.strike(); err != nil {
		return store.Page{}, err
	}
	return f.Store.Records(ctx, namespace, q)
}

func (f *flaky) Commit(ctx context.Context, namespace string, c store.Commit) error {
	if err := f.strike(); err != nil || f.dry {
		return err
	}
	return f.Store.Commit(ctx, namespace, c)
}

func (f *flaky) Public() crypto.PublicKey { return f.key.Public() }

func (f *flaky) Sign(random io.Reader, digest []byte, options crypto.SignerOpts) ([]byte, error) {
	if err := f.strike(); err != nil {
		return nil, err
	}
	return f.key.Sign(random, digest, options)
}

// Each call to the store or the signer fails in turn, in every step. There is
// no exception: the step returns an error, lets nothing through and changes
// nothing, so that the history goes on as the model has it.
func TestAFailedStoreOrSignerChangesNothing(t *testing.T) {
	faults := 0
	forAll(t, 600, 30, func(s scenario) string {
		f, m := newFlaky(t), newModel(s)
		r := mustRig(t, s, ladder.WithStore(f), ladder.WithSigner(f))
		for i, step := range s.Steps {
			var got outcome
			for n := 0; ; n++ {
				f.how, f.countdown, f.struck = []standIn{"fail", "panic"}[n%2], n/2, false
				if got = r.call(step); !f.struck {
					break
				}
				faults++
				if !got.Err || step.action() != nil && (got.Verdict != "blocked" || got.Next != "refuse" || r.last.SignedVerdict != "") {
					return fmt.Sprintf("step %d, with a %s at call %d, gave %+v", i+1, f.how, n/2+1, got)
				}
			}
			want := m.do(step)
			if want.Open = nil; step.Preview != nil {
				want.Cited = nil
			}
			if diff := difference(want, got); diff != "" {
				return fmt.Sprintf("step %d, after its failures (-model +engine):\n%s", i+1, diff)
			}
		}
		return ""
	})
	t.Log(faults, "faults")
	if faults == 0 {
		t.Error("no call failed")
	}
}

// try decides an action under a host, and leaves no trace.
func (r *rig) try(f *flaky, a ladder.Action, h host) outcome {
	before := *r
	f.dry, r.host, a.ID = true, h, ""
	defer func() { f.dry, *r = false, before }()
	return r.call(step{Decide: &a})
}

// runsUnapproved reports whether an action runs, and no person has agreed.
func (o outcome) runsUnapproved() bool {
	return o.Next == "run" && !slices.Contains(o.Flags, "approved")
}

// faults yields the host with each of its functions, in turn, at fault.
func (h host) faults(action string) iter.Seq2[string, host] {
	return func(yield func(string, host) bool) {
		all := map[string]host{}
		for _, how := range []standIn{"fail", "panic", "nonsense"} {
			for name, now := range h.Update {
				if _, works := now.value(); !works {
					continue // nonsense would mend it
				}
				broken := h
				broken.Update = merged(h.Update, map[string]standIn{name: how})
				all["update "+name+" "+string(how)] = broken
			}
			for name := range h.Smart {
				broken := h
				broken.Smart = merged(h.Smart, map[string]standIn{name: how})
				all["smart "+name+" "+string(how)] = broken
			}
			if how == "nonsense" {
				continue
			}
			for name := range h.Check {
				broken := h
				broken.Check = merged(h.Check, map[string]standIn{name: how})
				all["check "+name+" "+string(how)] = broken
			}
			blind, unsure := h, h
			blind.Observer = map[string]observation{action: {Fails: how}}
			unsure.Classifier = map[string]string{action: string(how)}
			all["observer "+string(how)], all["classifier "+string(how)] = blind, unsure
		}
		for _, name := range keys(all) {
			if !yield(name, all[name]) {
				return
			}
		}
	}
}

// whenStopped calls loosens at each step whose action would be stopped, with
// the state as it is before that step.
func whenStopped(t *testing.T, s scenario, loosens func(m *model, a ladder.Action, was outcome, try func(ladder.Action, host) outcome) string) string {
	f, m := newFlaky(t), newModel(s)
	r := mustRig(t, s, ladder.WithStore(f))
	try := func(a ladder.Action, h host) outcome { return r.try(f, a, h) }
	for i, step := range s.Steps {
		if a := step.action(); a != nil {
			if was := try(*a, r.host); !was.letThrough() {
				if wrong := loosens(m, *a, was, try); wrong != "" {
					return fmt.Sprintf("step %d is stopped,\n%+v\nbut %s", i+1, was, wrong)
				}
			}
		}
		r.call(step)
		m.do(step)
	}
	return ""
}

// The Observer, the Classifier and each check, update and model fail or panic
// in turn, and updates and models also give nonsense. See loosenedByHost for
// the exceptions.
func TestAFailedHostFunctionNeverLoosens(t *testing.T) {
	tally := map[string]int{}
	forAll(t, 200, 10, func(s scenario) string {
		return whenStopped(t, s, func(m *model, a ladder.Action, was outcome, try func(ladder.Action, host) outcome) string {
			for fault, broken := range m.host.faults(a.Name) {
				tally["tried"]++
				if got := try(a, broken); got.runsUnapproved() {
					exception := loosenedByHost(fault, was)
					if tally[exception]++; exception == "" {
						return fmt.Sprintf("with %s it runs:\n%+v", fault, got)
					}
				}
			}
			return ""
		})
	})
	t.Log(tally)
	if tally["tried"] == 0 {
		t.Error("no action was stopped")
	}
}
