package tickets

import (
	"time"

	"github.com/rungs/rungs/ladder/internal/state"
	"github.com/rungs/rungs/record"
)

const repeatLife = 60 * time.Second

// A First is a decision that is kept for a minute, in case its attempt is sent again.
type First struct {
	ID string `json:"id"`
	// Spent means that it charged a budget, used up an approval or prompted a person.
	Spent bool `json:"spent,omitempty"`

	// The rest is for a decision that asked questions, which is given again.
	Outcome       *record.Outcome `json:"outcome,omitempty"`
	Identifiers   map[string]any  `json:"identifiers,omitempty"`
	SignedVerdict string          `json:"signed_verdict,omitempty"`
	Record        string          `json:"record,omitempty"`
}

// Ran reports whether the decision let its action through.
func (f *First) Ran() bool { return f.Outcome == nil || f.Outcome.LetThrough() }

// Repeats is the keys by which an attempt's repeats are known. The zero Repeats has none.
type Repeats struct {
	ran   []string
	asked string
}

// RepeatsOf returns the keys for an action that ran, given its digest and its
// facts less the volatile ones. They hold whatever the agent says, and the first
// under any policy.
func RepeatsOf(a *record.Action, digest string, stableFacts map[string]any, digestKey []byte) (r Repeats) {
	r.ran = append(r.ran, key(a, digestKey, digest, a.ID, a.Session, a.Agent, a.Description, a.Facts))
	if len(stableFacts) < len(a.Facts) {
		r.ran = append(r.ran, key(a, digestKey, digest, a.ID, a.Session, a.Agent, a.Description, stableFacts))
	}
	return r
}

// OrAsked adds the key for an attempt that was asked questions. That is repeated
// only if all of it is equal, under the same policy: else it may hold an answer.
func (r Repeats) OrAsked(a *record.Action, sentDigest, policyVersion string, digestKey []byte) Repeats {
	r.asked = key(a, digestKey, policyVersion, sentDigest, a.ID, a.Session, a.Agent, a.Description, a.Facts, a.Reply, a.Declaration)
	return r
}

func key(a *record.Action, digestKey []byte, parts ...any) string {
	for who := &a.Principal; who != nil; who = who.OnBehalfOf {
		parts = append(parts, who.Roles, who.Attrs)
	}
	setBy := map[string]string{}
	for name, source := range a.SetBy {
		setBy[name] = string(source)
	}
	return state.Key("repeat", digestKey, append(parts, setBy)...)
}

// First returns the decision that this attempt repeats, or nil.
func (r Repeats) First(t *state.Txn) *First {
	keys := r.ran
	if r.asked != "" {
		keys = append(keys, r.asked)
	}
	t.Prefetch(keys...)
	for _, key := range keys {
		if first, found := state.Get[First](t, key); found {
			if tk, _ := Get(t, first.ID); !tk.Reported {
				return &first
			}
		}
	}
	return nil
}

// Keep remembers a decision that was let through or counted a refusal, since
// making it again would run or count twice.
func (r Repeats) Keep(t *state.Txn, first First) {
	keys := []string{r.asked}
	if first.Ran() {
		keys = r.ran
		if r.asked != "" {
			t.Delete(r.asked)
		}
	}
	for _, key := range keys {
		state.Put(t, key, first, t.Now().Add(repeatLife))
	}
}
