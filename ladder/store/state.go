package store

import (
	"maps"
	"slices"
	"strings"
	"sync"
	"time"
)

const (
	// sweepRate is how many items a commit examines for each that it changes.
	// At most about one item in sweepRate is then waiting to be swept.
	sweepRate = 4
	// sweepGrace spares what has only just expired, since a decision that
	// read the clock earlier may be yet to commit.
	sweepGrace = time.Minute
)

// state holds the items of one namespace. Its callers hold mu.
type state struct {
	mu      sync.Mutex
	version int64
	shelves map[string]*shelf
	// slots lists every item, for the sweep's hand to go round.
	slots []*slot
	hand  int
}

// A shelf holds the keys that share a first segment.
type shelf struct {
	slots map[string]*slot
	// sorted is made by a scan, and dropped when a key comes or goes.
	sorted []string
}

type slot struct {
	Item
	index int // in state.slots
}

// shelfOf returns key up to and with its first slash, or "" if it has none.
func shelfOf(key string) string { return key[:strings.IndexByte(key, '/')+1] }

func (s *state) find(key string) *slot {
	if sh := s.shelves[shelfOf(key)]; sh != nil {
		return sh.slots[key]
	}
	return nil
}

func (s *state) get(key string) Item {
	if found := s.find(key); found != nil {
		return found.Item
	}
	return Item{Key: key}
}

// put stores the item under a new version.
func (s *state) put(item Item) {
	s.version++
	item.Version = s.version
	item.Expires = item.Expires.Truncate(time.Microsecond).UTC()
	name := shelfOf(item.Key)
	sh := s.shelves[name]
	if sh == nil {
		if s.shelves == nil {
			s.shelves = map[string]*shelf{}
		}
		sh = &shelf{slots: map[string]*slot{}}
		s.shelves[name] = sh
	}
	if found := sh.slots[item.Key]; found != nil {
		found.Item = item
		return
	}
	added := &slot{item, len(s.slots)}
	s.slots = append(s.slots, added)
	sh.slots[item.Key], sh.sorted = added, nil
}

// remove moves the last slot into the place of the one that goes.
func (s *state) remove(gone *slot) {
	name := shelfOf(gone.Key)
	sh := s.shelves[name]
	delete(sh.slots, gone.Key)
	sh.sorted = nil
	if len(sh.slots) == 0 {
		delete(s.shelves, name)
	}
	end := len(s.slots) - 1
	last := s.slots[end]
	last.index = gone.index
	s.slots[gone.index] = last
	s.slots[end] = nil
	s.slots = s.slots[:end]
}

// admits reports whether c's expectations and limits hold.
func (s *state) admits(c *Commit) bool {
	for _, e := range c.Expect {
		if s.get(e.Key).Version != e.Version {
			return false
		}
	}
	for _, a := range c.Adds {
		if _, ok := a.Apply(s.get(a.Key), c.Now); !ok {
			return false
		}
	}
	return true
}

func (s *state) apply(c *Commit) {
	for _, w := range c.Writes {
		switch {
		case w.IfAbsent && s.find(w.Key) != nil:
		case !w.Delete:
			s.put(Item{Key: w.Key, Value: w.Value, Expires: w.Expires})
		default:
			if found := s.find(w.Key); found != nil {
				s.remove(found)
			}
		}
	}
	for _, a := range c.Adds {
		counter, _ := a.Apply(s.get(a.Key), c.Now)
		s.put(counter)
	}
	s.sweep(c.Now.Add(-sweepGrace), sweepRate*(len(c.Writes)+len(c.Adds)))
}

// sweep examines the next n items, and removes those that have expired.
func (s *state) sweep(now time.Time, n int) {
	for range min(n, len(s.slots)) {
		if s.hand >= len(s.slots) {
			s.hand = 0
		}
		if next := s.slots[s.hand]; next.Live(now) {
			s.hand++
		} else {
			s.remove(next)
		}
	}
}

func (s *state) scan(prefix, after string, limit int) []Item {
	var items []Item
	if name := shelfOf(prefix); name != "" {
		if sh := s.shelves[name]; sh != nil {
			items = sh.scan(prefix, after, limit)
		}
		return items
	}
	for name, sh := range s.shelves {
		if name == "" || strings.HasPrefix(name, prefix) {
			items = append(items, sh.scan(prefix, after, limit)...)
		}
	}
	slices.SortFunc(items, func(a, b Item) int { return strings.Compare(a.Key, b.Key) })
	return items[:min(limit, len(items))]
}

func (sh *shelf) scan(prefix, after string, limit int) []Item {
	if sh.sorted == nil {
		sh.sorted = slices.Sorted(maps.Keys(sh.slots))
	}
	start, _ := slices.BinarySearch(sh.sorted, max(prefix, after+"\x00"))
	var items []Item
	for _, key := range sh.sorted[start:] {
		if len(items) == limit || !strings.HasPrefix(key, prefix) {
			break
		}
		items = append(items, sh.slots[key].Item)
	}
	return items
}
