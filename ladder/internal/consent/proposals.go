package consent

import (
	"time"

	"github.com/rungs/rungs/internal/jsonvalue"
	"github.com/rungs/rungs/ladder/internal/state"
)

// A Proposal is a policy's streak of approved Asks. See ladder.Proposal.
type Proposal struct {
	Policy   string    `json:"policy"`
	Approved int       `json:"approved"`
	Since    time.Time `json:"since"`
}

const (
	proposeAt    = 20
	streakPrefix = "streak/"
)

func streakKey(policy string) string { return streakPrefix + jsonvalue.Sum(nil, policy) }

// tally counts a review once for each policy that asked in it.
func (l *Ledger) tally(asks []Ask, approved bool) {
	good := map[string]bool{}
	for _, ask := range asks {
		sofar, seen := good[ask.Policy]
		good[ask.Policy] = approved && ask.Answered && (sofar || !seen)
	}
	for policy, counts := range good {
		if !counts {
			l.BreakStreak(policy)
			continue
		}
		streak, running := state.Get[Proposal](l.Txn, streakKey(policy))
		if !running {
			streak = Proposal{Policy: policy, Since: l.Txn.Now().UTC()}
		}
		streak.Approved++
		state.Put(l.Txn, streakKey(policy), streak, time.Time{})
	}
}

// BreakStreak starts a policy's count again.
func (l *Ledger) BreakStreak(policy string) { l.Txn.Delete(streakKey(policy)) }

// Proposals returns the policies whose streak is long enough, in no order.
func (l *Ledger) Proposals() (proposals []Proposal) {
	for _, streak := range state.All[Proposal](l.Txn, streakPrefix, "") {
		if streak.Approved >= proposeAt {
			proposals = append(proposals, streak)
		}
	}
	return proposals
}
