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
	a.Txn.Prefetch(a.keys(a.slot())...)
	a.Txn.Prefetch(a.historyKey())
}

// Balance returns what counts against the limit now. Its Spend adds the charge to
// the commit, within the limit unless the charge is by then Over.
func (a Account) Balance() pipeline.Balance {
	slot := a.slot()
	keys := a.keys(slot)
	a.Txn.Prefetch(keys...)
	uses, stored := a.history()

	var b pipeline.Balance
	var adds func() []store.Add
	if a.Window.Span > 0 {
		b, adds = a.sliding(keys, uses)
	} else {
		b, adds = a.calendar(slot, keys, uses)
	}
	b.Spend = func() pipeline.Receipt {
		all := adds()
		for _, add := range all {
			a.Txn.Add(add)
		}
		a.remember(uses, stored)
		return pipeline.Receipt{Window: slot.Name, Counter: all[0].Key, Expires: all[0].Expires}
	}
	return b
}

func (a Account) slot() window.Slot { return a.Window.At(a.Txn.Now().In(a.Zone)) }

// keys returns those of the counters that the current window reads.
func (a Account) keys(slot window.Slot) []string {
	if a.Window.Span > 0 {
		return a.slidingKeys()
	}
	return a.calendarKeys(slot)
}

// calendar is for a window that does not slide, and so has one counter.
func (a Account) calendar(slot window.Slot, keys []string, uses []use) (pipeline.Balance, func() []store.Add) {
	if a.Window.Name == window.Session {
		slot.Start = a.Txn.Now().Add(-24 * time.Hour) // or what all sessions once spent would weigh on each for good
	}
	others := a.carried(uses, slot.Start, keys)
	for _, key := range keys[1:] {
		others = others.Add(a.Txn.Peek(key).Count)
	}
	return pipeline.Balance{Used: a.Txn.Peek(keys[0]).Count.Add(others), Until: slot.End}, func() []store.Add {
		add := a.add(keys[0], a.Window.Life())
		add.Limit, add.Limited = a.Limit.Add(others.Neg()), !a.Over
		return []store.Add{add}
	}
}

func (a Account) add(key string, life time.Duration) store.Add {
	return store.Add{Key: key, Amount: a.Amount, Expires: a.Txn.Now().Add(life)}
}

// calendarKeys returns the key of a slot's counter, and then those of its aliases.
func (a Account) calendarKeys(slot window.Slot) []string {
	keys := []string{a.key(a.Per, slot.Name)}
	for _, alias := range a.Aliases {
		keys = append(keys, a.key(alias, slot.Name))
	}
	return keys
}

func (a Account) key(per any, slot string) string {
	session := ""
	if slot == window.Session {
		session = a.Session
	}
	return state.Key("budget", a.DigestKey, a.Budget, per, slot, session, a.Monitored)
}
