package store

import (
	"errors"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/rungs/rungs/ladder/store/internal/horizon"
	"github.com/rungs/rungs/ladder/store/internal/packed"
	"github.com/rungs/rungs/record"
)

const (
	// After every sweepEvery changed keys, sweepRate times as many items are
	// examined. At most about one item in sweepRate is then waiting to be swept.
	sweepEvery, sweepRate = 8, 4
	// sweepGrace spares what has only just expired, since a decision that
	// read the clock earlier may be yet to commit.
	sweepGrace = time.Minute
)

// never is the expiry of a row whose item has the zero time.
var never = time.Time{}.UnixMicro()

// state holds the items of one namespace. Its callers hold mu.
type state struct {
	mu      sync.Mutex
	version int64
	items   packed.Table

	// hand is the key at which the next sweep starts.
	hand    string
	unswept int
	horizon horizon.Horizon
	// swept is when the horizon last moved, by the monotonic clock.
	swept time.Time
}

func itemOf(r packed.Row) Item {
	return Item{r.Key, r.Value, r.Version, record.Amount{Whole: r.Whole, Frac: r.Frac}, time.UnixMicro(r.Expires).UTC()}
}

func (s *state) get(key string) Item {
	if row, found := s.items.Get(key); found {
		return itemOf(s.items.Unpack(row))
	}
	return Item{Key: key}
}

func (s *state) versionOf(key string) int64 {
	if row, found := s.items.Get(key); found {
		return row.Head().Version
	}
	return 0
}

// put stores the item under a new version.
func (s *state) put(i Item) {
	s.version++
	s.items.Put(packed.Row{
		Key: i.Key, Value: i.Value, Version: s.version, Expires: i.Expires.UnixMicro(), Whole: i.Count.Whole, Frac: i.Count.Frac,
	})
}

// check returns ErrConflict unless c's expectations and limits hold.
func (s *state) check(c *Commit) error {
	for _, e := range c.Expect {
		if s.versionOf(e.Key) != e.Version {
			return ErrConflict
		}
	}
	for _, a := range c.Adds {
		if _, ok := a.Apply(s.get(a.Key), c.Now); !ok {
			return ErrConflict
		}
	}
	if anyKey(c, func(key string) bool { return strings.IndexByte(key, 0) >= 0 }) {
		return errors.New("store: a key is not printable ASCII")
	}
	return nil
}

func (s *state) addsKey(c *Commit) bool {
	return anyKey(c, func(key string) bool { return s.versionOf(key) == 0 })
}

// anyKey reports whether test is true of a key that c sets or adds to.
func anyKey(c *Commit, test func(key string) bool) bool {
	return slices.ContainsFunc(c.Writes, func(w Write) bool { return !w.Delete && test(w.Key) }) ||
		slices.ContainsFunc(c.Adds, func(a Add) bool { return test(a.Key) })
}

func (s *state) apply(c *Commit) {
	for _, w := range c.Writes {
		switch {
		case w.IfAbsent && s.versionOf(w.Key) != 0:
		case w.Delete:
			s.items.Delete(w.Key)
		default:
			s.put(Item{Key: w.Key, Value: w.Value, Expires: w.Expires})
		}
	}
	for _, a := range c.Adds {
		counter, _ := a.Apply(s.get(a.Key), c.Now)
		s.put(counter)
	}
}

// sweepSome does a commit's share of the sweeping. Time that has passed by the
// monotonic clock is no jump, so a quiet night does not hold the sweep back.
func (s *state) sweepSome(now time.Time, changes int) {
	if changes == 0 {
		return
	}
	if s.swept.IsZero() {
		s.horizon.Believed, s.swept = now.UnixMicro(), time.Now()
	}
	step := sweepGrace
	if now.UnixMicro() > s.horizon.Believed+step.Microseconds() {
		step += time.Since(s.swept)
	}
	s.horizon.Observe(now, changes, step)
	s.unswept += changes
	if s.unswept < sweepEvery {
		return
	}
	if s.horizon.Changes == 0 {
		s.swept = time.Now()
	}
	s.sweep(time.UnixMicro(s.horizon.Believed).Add(-sweepGrace), sweepRate*s.unswept)
	s.unswept = 0
}

// sweep examines up to n items from the hand on, and removes those that have expired.
func (s *state) sweep(now time.Time, n int) {
	var expired []string
	from, micros := s.hand, now.UnixMicro()
	s.hand = ""
	for row := range s.items.From(from) {
		head := row.Head()
		if n == 0 {
			s.hand = head.Key
			break
		}
		n--
		if head.Expires != never && head.Expires <= micros {
			expired = append(expired, head.Key)
		}
	}
	for _, key := range expired {
		s.items.Delete(key)
	}
}

func (s *state) scan(prefix, after string, limit int) []Item {
	var items []Item
	for row := range s.items.From(max(prefix, after+"\x00")) {
		if len(items) == limit || !strings.HasPrefix(row.Head().Key, prefix) {
			break
		}
		items = append(items, itemOf(s.items.Unpack(row)))
	}
	return items
}
