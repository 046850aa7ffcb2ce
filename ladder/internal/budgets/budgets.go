// Package budgets reads and charges the counters of budgets. No commit expects
// a version of theirs: each add carries a limit, so that a busy budget causes no
// conflict until it runs out. Its keys and JSON are part of the stored format.
package budgets

import (
	"time"

	"github.com/rungs/rungs/internal/pipeline"
	"github.com/rungs/rungs/internal/window"
	"github.com/rungs/rungs/ladder/internal/state"
	"github.com/rungs/rungs/ladder/store"
	"github.com/rungs/rungs/record"
)

// An Account is one budget's counters for one value of its per, in one Txn.
type Account struct {
	Txn *state.Txn
	*pipeline.Charge
	// DigestKey is set where per is sensitive.
	DigestKey []byte
}

// Prefetch asks that the account's counters come with the next read.
func (a Account) Prefetch() {
	if a.Window.Span > 0 {
		a.Txn.Prefetch(a.sliding().keys...)
	} else {
		a.Txn.Prefetch(a.ownKeys()...)
	}
	a.Txn.Prefetch(a.historyKey())
}

// Balance returns what counts against the limit now.
func (a Account) Balance() pipeline.Balance {
	if a.Window.Span > 0 {
		return a.sliding().balance()
	}
	own, others := a.calendar()
	return pipeline.Balance{Used: a.Txn.Peek(own).Count.Add(others), Until: a.slot().End}
}

// Spend adds the charge to the commit, within its limit unless it is Over. It
// returns the name of the window, and the add that a cancellation takes back.
func (a Account) Spend() (slot string, add store.Add) {
	add = store.Add{Amount: a.Amount, Expires: a.Txn.Now().Add(a.Window.Life())}
	if a.Window.Span > 0 {
		add.Key = a.sliding().fence()
	} else {
		own, others := a.calendar()
		add.Key, add.Limit, add.Limited = own, a.Limit.Add(others.Neg()), !a.Over
	}
	a.Txn.Add(add)
	a.remember()
	return a.slot().Name, add
}

func (a Account) slot() window.Slot { return a.Window.At(a.Txn.Now().In(a.Zone)) }

// calendar returns the key of the current counter of a window that does not
// slide, and what other counters add to it.
func (a Account) calendar() (own string, others record.Amount) {
	keys := a.ownKeys()
	a.Txn.Prefetch(keys...)
	start := a.slot().Start
	if a.Window.Name == window.Session {
		start = a.Txn.Now().Add(-24 * time.Hour) // or what all sessions once spent would weigh on each for good
	}
	others = a.carried(start, keys)
	for _, key := range keys[1:] {
		others = others.Add(a.Txn.Peek(key).Count)
	}
	return keys[0], others
}

// ownKeys returns the key of the current counter, and then that of the one which
// format 1 may have kept for an email address as it is spelt.
func (a Account) ownKeys() []string {
	slot := a.slot().Name
	if a.Spelt == nil {
		return []string{a.key(a.Per, slot)}
	}
	return []string{a.key(a.Per, slot), a.key(a.Spelt, slot)}
}

func (a Account) key(per any, slot string) string {
	session := ""
	if slot == window.Session {
		session = a.Session
	}
	return state.Key("budget", a.DigestKey, a.Budget, per, slot, session, a.Monitored)
}
