package budgets

import (
	"strconv"

	"github.com/rungs/rungs/internal/pipeline"
	"github.com/rungs/rungs/internal/window"
	"github.com/rungs/rungs/ladder/store"
)

// A sliding window has a counter for each sixtieth of its span, and no run of 61
// of them may pass the limit.
//
// An add can only limit its own counter, so fences stop a race between slots.
// Slots are grouped in eras of 61, and a fence sums all that was ever charged in
// two neighbouring eras. Any two charges that share a run therefore share a fence,
// and a commit fails if a fence has grown, since it was read, by more than was left.
const (
	run    = window.Slots + 1
	fences = 2
)

// slidingKeys returns the two fences and then the slots, a span back and, for
// replicas whose clocks are ahead, a span on. The fences are read first, so that
// a charge which comes between the reads is counted twice and not missed.
func (a Account) slidingKeys() []string {
	current, prefix := a.Window.Number(a.Txn.Now()), a.key(a.Per, a.Window.Name)
	keys := make([]string, 0, fences+2*run)
	for i := range int64(fences) {
		keys = append(keys, slotKey(prefix+"/fence", current/run+i))
	}
	for n := current - window.Slots; n <= current+window.Slots; n++ {
		keys = append(keys, slotKey(prefix, n))
	}
	return keys
}

func slotKey(prefix string, number int64) string { return prefix + "/" + strconv.FormatInt(number, 10) }

// sliding takes for used the most that any run with the current slot holds.
func (a Account) sliding(keys []string, uses []use) (b pipeline.Balance, adds func() []store.Add) {
	a.Txn.Peek(keys[0])
	first, slots := a.Window.Number(a.Txn.Now())-window.Slots, keys[fences:]
	sum := a.carried(uses, a.Window.StartOf(first), nil)
	for i, key := range slots {
		sum = sum.Add(a.Txn.Peek(key).Count)
		if i < window.Slots {
			continue
		}
		if sum.Compare(b.Used) > 0 {
			b.Used = sum
		}
		if sum.Add(a.Amount).Compare(a.Limit) > 0 {
			b.Until = a.Window.StartOf(first + int64(i) + 1).In(a.Zone)
		}
		sum = sum.Add(a.Txn.Peek(slots[i-window.Slots]).Count.Neg())
	}
	left := a.Limit.Add(b.Used.Neg())
	return b, func() []store.Add {
		all := []store.Add{a.add(slots[window.Slots], a.Window.Life())}
		for _, key := range keys[:fences] {
			fence := a.add(key, 4*a.Window.Span)
			fence.Limit, fence.Limited = a.Txn.Peek(key).Count.Add(left), !a.Over
			fence.Limit.Whole = min(fence.Limit.Whole, store.MaxWhole-1) // a counter stops there, and would seem to fit
			all = append(all, fence)
		}
		return all
	}
}
