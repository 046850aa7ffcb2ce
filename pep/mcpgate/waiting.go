package mcpgate

import (
	"slices"
	"sync"
	"time"

	"github.com/rungs/rungs/ladder"
	"github.com/rungs/rungs/record"
)

// maxWaits bounds the memory that clients who never come back can take.
const maxWaits = 1000

// A caller is a principal in a session.
type caller struct{ principal, session string }

func callerOf(action ladder.Action) caller { return caller{action.Principal.ID, action.Session} }

// A key is equal for the same action in the same session.
type key struct {
	caller
	digest string
	// A paused request has the state that the server gave it to come back with,
	// and the version of the policy that decided it.
	state, policy string
}

func keyOf(action ladder.Action) key {
	// A malformed action is never decided, so nothing waits under its key.
	normal, _ := action.Normalized()
	return key{caller: callerOf(action), digest: record.ActionDigest(&normal, nil)}
}

// A wait is a decision whose action is expected again.
type wait struct {
	key      key
	decision ladder.Decision
	// text is the declaration for the retry.
	text  string
	until time.Time
}

// waiting lists waits, oldest first. It is safe for concurrent use.
type waiting struct {
	mu    sync.Mutex
	waits []wait
}

func (w *waiting) put(entry wait, life time.Duration) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.expire()
	if len(w.waits) == maxWaits {
		w.waits = slices.Delete(w.waits, 0, 1)
	}
	entry.until = time.Now().Add(life)
	w.waits = append(w.waits, entry)
}

// take removes and returns a wait, so that each serves once. Where equal calls
// were refused side by side, one that was answered goes first.
func (w *waiting) take(k key) (entry wait, found bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.expire()
	i := slices.IndexFunc(w.waits, func(e wait) bool { return e.key == k && e.text != "" })
	if i < 0 {
		i = slices.IndexFunc(w.waits, func(e wait) bool { return e.key == k })
	}
	if i < 0 {
		return wait{}, false
	}
	entry = w.waits[i]
	w.waits = slices.Delete(w.waits, i, i+1)
	return entry, true
}

// answer gives text to the caller's wait for a decision, if there is one.
func (w *waiting) answer(by caller, decision, text string) bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.expire()
	i := slices.IndexFunc(w.waits, func(e wait) bool { return e.key.caller == by && e.decision.ID == decision })
	if i >= 0 {
		w.waits[i].text = text
	}
	return i >= 0
}

// expire relies on all of a list's waits having the same life.
func (w *waiting) expire() {
	now, expired := time.Now(), 0
	for expired < len(w.waits) && w.waits[expired].until.Before(now) {
		expired++
	}
	w.waits = slices.Delete(w.waits, 0, expired)
}
