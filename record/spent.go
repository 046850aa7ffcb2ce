package record

import (
	"context"
	"sync"
	"time"
)

// SpentIDs remembers which tokens were used. Replicas of a tool must share one,
// or each would accept a token once.
type SpentIDs interface {
	// Spend marks id as used until expires, and reports whether it was the
	// first to. It is called concurrently, and must be atomic. A store that
	// replicas share should keep ids longer, by as much as their clocks differ.
	Spend(ctx context.Context, id string, now, expires time.Time) (first bool, err error)
}

// spentInMemory holds an id for at most one lifetime after it expires, or until
// the next call after that.
type spentInMemory struct {
	mu     sync.Mutex
	expiry map[string]time.Time
	swept  time.Time
	// forgotten is the latest expiry of an id that was dropped. No token that
	// old is accepted, even from a caller whose clock is behind.
	forgotten time.Time
}

func (s *spentInMemory) Spend(_ context.Context, id string, now, expires time.Time) (bool, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.expiry == nil || now.Sub(s.swept).Abs() >= tokenLifetime {
		s.sweep(now)
	}
	if _, spent := s.expiry[id]; spent || !expires.After(s.forgotten) {
		return false, nil
	}
	s.expiry[id] = expires
	return true, nil
}

// sweep builds a new map, since one that is deleted from never shrinks.
func (s *spentInMemory) sweep(now time.Time) {
	live := map[string]time.Time{}
	for id, expires := range s.expiry {
		if expires.After(now) {
			live[id] = expires
		} else if expires.After(s.forgotten) {
			s.forgotten = expires
		}
	}
	s.expiry, s.swept = live, now
}
