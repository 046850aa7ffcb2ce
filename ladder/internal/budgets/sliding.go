package budgets

import (
	"slices"
	"strconv"

	"github.com/rungs/rungs/internal/pipeline"
	"github.com/rungs/rungs/internal/window"
	"github.com/rungs/rungs/ladder/store"
	"github.com/rungs/rungs/record"
)

// A sliding window has a counter for each sixtieth of its span, and no run of 61
// of them may pass the limit.
//
// An add can only limit its own counter, so fences stop a race between slots.
// Slots are grouped in eras of 61, and a fence sums all that was ever charged in
// two neighbouring eras. Any two charges that share a run therefore share a fence,
// and a commit fails if a fence has grown, since it was read, by more than was left.
type sliding struct {
	Account
	number int64 // of the current slot
	// keys has the two fences and then the slots, a span back and, for replicas
	// whose clocks are ahead, a span on. The fences are read first, so that a
	// charge which comes between the reads is counted twice and not missed.
	keys []string
}

const (
	run    = window.Slots + 1
	fences = 2
)

func (a Account) sliding() sliding {
	s := sliding{a, a.Window.Number(a.Txn.Now()), make([]string, 0, fences+2*run)}
	prefix := a.key(a.Per, a.Window.Name)
	for i := range int64(fences) {
		s.keys = append(s.keys, slotKey(prefix+"/fence", s.number/run+i))
	}
	for n := s.number - window.Slots; n <= s.number+window.Slots; n++ {
		s.keys = append(s.keys, slotKey(prefix, n))
	}
	return s
}

func slotKey(prefix string, number int64) string { return prefix + "/" + strconv.FormatInt(number, 10) }

// read returns the sum of each run that holds the current slot, earliest first,
// and what is carried over from other windows.
func (s sliding) read() (runs []record.Amount, carried record.Amount) {
	s.Txn.Prefetch(s.keys...)
	s.Txn.Peek(s.keys[0])
	slots, sum := s.keys[fences:], record.Amount{}
	for i, key := range slots {
		sum = sum.Add(s.Txn.Peek(key).Count)
		if i >= window.Slots {
			runs = append(runs, sum)
			// A sum that has stopped at the end of its range must not come down from there.
			if sum.Whole < store.MaxWhole {
				sum = sum.Add(s.Txn.Peek(slots[i-window.Slots]).Count.Neg())
			}
		}
	}
	return runs, s.carried(s.Window.StartOf(s.number-window.Slots), nil)
}

func (s sliding) balance() pipeline.Balance {
	runs, carried := s.read()
	b := pipeline.Balance{Used: slices.MaxFunc(runs, record.Amount.Compare).Add(carried)}
	// The charge fits from the slot after the last run that has no room for it.
	for i, sum := range runs {
		if sum.Add(carried).Add(s.Amount).Compare(s.Limit) > 0 {
			b.Until = s.Window.StartOf(s.number + int64(i) + 1).In(s.Zone)
		}
	}
	return b
}

// fence adds the charge to both fences, and returns the key of the current slot.
func (s sliding) fence() string {
	left := s.Limit.Add(s.balance().Used.Neg())
	for _, key := range s.keys[:fences] {
		limit := s.Txn.Peek(key).Count.Add(left)
		limit.Whole = min(limit.Whole, store.MaxWhole-1) // a counter stops there, and would seem to fit
		s.Txn.Add(store.Add{Key: key, Amount: s.Amount, Limit: limit, Limited: !s.Over, Expires: s.Txn.Now().Add(4 * s.Window.Span)})
	}
	return s.keys[fences+window.Slots]
}
