package laws

import (
	"context"
	"crypto"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"fmt"
	"io"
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
