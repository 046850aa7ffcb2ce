package budgets

import (
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"github.com/rungs/rungs/internal/window"
	"github.com/rungs/rungs/ladder/internal/state"
	"github.com/rungs/rungs/record"
)

// A use is a window under which a budget has been charged. The list of them lets
// a later policy find the counters of an earlier one, after a restart too.
type use struct {
	Window window.Window `json:"window"`
	Zone   string        `json:"zone"`
	// Until is no earlier than the last charge. It is set ahead, so that the list
	// is written once a day at most.
	Until time.Time `json:"until"`
}

func (a Account) historyKey() string { return state.Key("windows", nil, a.Budget, a.Monitored) }

// history returns the uses. Format 1 kept no list, so with none it returns
// those windows of format 1 under which this account has a counter.
func (a Account) history() (uses []use, stored bool) {
	if item := a.Txn.Peek(a.historyKey()); item.Value != "" {
		if err := json.Unmarshal([]byte(item.Value), &uses); err != nil {
			a.Txn.Fail(fmt.Errorf("the state under %s is damaged: %w", item.Key, err))
		}
		return uses, true
	}
	keys := map[string][]string{}
	for _, name := range []string{window.Minute, window.Hour, window.Day, window.Month, window.Session} {
		u := use{window.Window{Name: name}, a.Zone.String(), a.Txn.Now()}
		uses, keys[name] = append(uses, u), a.keysOf(u, time.Time{})
		a.Txn.Prefetch(keys[name]...)
	}
	return slices.DeleteFunc(uses, func(u use) bool {
		return !slices.ContainsFunc(keys[u.Window.Name], func(key string) bool { return a.Txn.Peek(key).Version != 0 })
	}), false
}

func (a Account) isCurrent(u use) bool { return u.Window == a.Window && u.Zone == a.Zone.String() }

// remember notes the current window. The write expects no version, so it makes no
// conflict: an entry that a race loses is put back by its next charge.
func (a Account) remember(uses []use, stored bool) {
	now := a.Txn.Now()
	if at := slices.IndexFunc(uses, a.isCurrent); stored && at >= 0 && !uses[at].Until.Before(now) {
		return
	}
	uses = append(slices.DeleteFunc(uses, a.isCurrent), use{a.Window, a.Zone.String(), now.Add(24 * time.Hour)})
	state.Put(a.Txn, a.historyKey(), uses, time.Time{})
}

// carried returns what the budget's other windows still hold, in the counters
// that were last charged at or after start. It leaves out the keys in own.
func (a Account) carried(uses []use, start time.Time, own []string) (sum record.Amount) {
	uses = slices.DeleteFunc(slices.Clone(uses), func(u use) bool { return a.isCurrent(u) || u.Until.Before(start) })
	if len(uses) == 0 {
		return sum
	}
	lives := map[string]time.Duration{}
	for _, u := range uses {
		for _, key := range a.keysOf(u, start) {
			// Another time zone may give a slot the same name, and so the same key.
			if !slices.Contains(own, key) && (u.Window.Span == 0 || u.Window != a.Window) {
				lives[key] = u.Window.Life()
				a.Txn.Prefetch(key)
			}
		}
	}
	for key, life := range lives {
		if item := a.Txn.Peek(key); !item.Expires.Add(-life).Before(start) {
			sum = sum.Add(item.Count)
		}
	}
	return sum
}

// keysOf returns the keys of a use's counters that may be live, and may hold a
// charge from start on.
func (a Account) keysOf(u use, start time.Time) (keys []string) {
	zone, err := a.Zone, error(nil)
	if u.Zone != zone.String() {
		zone, err = time.LoadLocation(u.Zone)
	}
	if err != nil {
		a.Txn.Fail(fmt.Errorf("an earlier time zone of the budget %s: %w", a.Budget, err))
		return nil
	}
	now := a.Txn.Now()
	if oldest := now.Add(-u.Window.Life()); oldest.After(start) {
		start = oldest
	}
	for t := now; !t.Before(start) && !u.Until.Before(start); {
		slot := u.Window.At(t.In(zone))
		if u.Window.Span > 0 {
			keys = append(keys, slotKey(a.key(a.Per, slot.Name), u.Window.Number(t)))
		} else {
			keys = append(keys, a.calendarKeys(slot)...)
		}
		if slot.Start.IsZero() || slot.Start.After(t) {
			break
		}
		t = slot.Start.Add(-time.Microsecond)
	}
	return keys
}
