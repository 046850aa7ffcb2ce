package review

import (
	"time"

	"github.com/rungs/rungs/internal/jsonvalue"
	"github.com/rungs/rungs/ladder/internal/state"
)

// A Proposal is a policy whose agents have earned declarations_decide. Nothing
// applies it but the owner.
type Proposal struct {
	Policy string `json:"policy"`
	// Approved counts its latest fallback Asks that had usable declarations and
	// were approved, with none denied and no declaration contradicted.
	Approved int `json:"approved"`
	// Since is when the first of them was answered.
	Since time.Time `json:"since"`
}

const (
	proposeAt    = 20
	streakPrefix = "streak/"
)

func streakKey(policy string) string { return streakPrefix + jsonvalue.Sum(nil, policy) }

// tally counts a review once for each policy that asked in it.
func tally(t *state.Txn, asks []Ask, approved bool) {
	good := map[string]bool{}
	for _, ask := range asks {
		sofar, seen := good[ask.Policy]
		good[ask.Policy] = approved && ask.Answered && (sofar || !seen)
	}
	for policy, counts := range good {
		if !counts {
			BreakStreak(t, policy)
			continue
		}
		streak, running := state.Get[Proposal](t, streakKey(policy))
		if !running {
			streak = Proposal{Policy: policy, Since: t.Now().UTC()}
		}
		streak.Approved++
		state.Put(t, streakKey(policy), streak, time.Time{})
	}
}

// BreakStreak starts a policy's count again.
func BreakStreak(t *state.Txn, policy string) { t.Delete(streakKey(policy)) }

// Proposals returns the policies whose streak is long enough, in no order.
func Proposals(t *state.Txn) (proposals []Proposal) {
	for _, streak := range state.Scan[Proposal](t, streakPrefix) {
		if streak.Approved >= proposeAt {
			proposals = append(proposals, streak)
		}
	}
	return proposals
}
