package consent

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/rungs/rungs/ladder/internal/state"
	"github.com/rungs/rungs/record"
)

// An Ask is what a review knows of a fallback Ask beyond its Ground.
type Ask struct {
	Rule    string `json:"rule"`
	Version string `json:"version"`
	Policy  string `json:"policy"`
	// Similar has a key for each effect; equal keys mean similar actions.
	Similar []string `json:"similar"`
	// Answered means that the agent gave usable answers.
	Answered bool `json:"answered,omitempty"`
	// Waits means that its behaviour is hold.
	Waits bool `json:"waits,omitempty"`

	// Format 1 stored answers under these.
	Format1        string   `json:"-"`
	Format1Similar []string `json:"-"`
}

// A Standing is an answer that settles a rule's questions for later actions.
type Standing struct {
	record.Consent
	Reason string    `json:"reason,omitempty"`
	Reach  string    `json:"reach,omitempty"`
	Until  time.Time `json:"until,omitzero"`
}

const standingPrefix = "standing/"

func standingKey(version, similar string) string { return standingPrefix + version + "/" + similar }

func (l *Ledger) stand(asks []Ask, consent record.Consent, a Answer) {
	for _, ask := range asks {
		reached := ask.Similar
		if a.Reach == Zone {
			reached = []string{Zone}
		}
		consent.Rule = ask.Rule
		answer := Standing{consent, a.Reason, a.Reach, l.Txn.Now().Add(a.For).UTC()}
		for _, similar := range reached {
			key := standingKey(ask.Version, similar)
			if old, stands := state.Get[Standing](l.Txn, key); !stands || old.Approved || !consent.Approved {
				state.Put(l.Txn, key, answer, answer.Until)
			}
		}
	}
}

// Standing returns the answer that stands for an Ask. A denial for any of its
// effects beats an approval, and an approval must reach all of them.
func (l *Ledger) Standing(ask Ask) (answer Standing, stands bool) {
	// The first pair of keys reaches the zone, and each other pair one effect.
	keys := []string{standingKey(ask.Version, Zone), standingKey(ask.Format1, Zone)}
	for i, similar := range ask.Similar {
		keys = append(keys, standingKey(ask.Version, similar), standingKey(ask.Format1, ask.Format1Similar[i]))
	}
	l.Txn.Prefetch(keys...)
	approvals := make([]Standing, len(keys)/2)
	for i, key := range keys {
		found, stands := state.Get[Standing](l.Txn, key)
		if stands && !found.Approved {
			return found, true
		}
		if stands {
			approvals[i/2] = found
		}
	}
	if approvals[0].Approved {
		return approvals[0], true
	}
	return approvals[len(approvals)-1], len(approvals) > 1 && !slices.ContainsFunc(approvals[1:], func(s Standing) bool { return !s.Approved })
}

// Standings lists the answers that stand, once for each review and rule.
func (l *Ledger) Standings() []Standing {
	once := map[[2]string]Standing{}
	for item, answer := range state.All[Standing](l.Txn, standingPrefix, "") {
		answer.Until = item.Expires
		once[[2]string{answer.Review, answer.Rule}] = answer
	}
	return slices.SortedFunc(maps.Values(once), func(a, b Standing) int {
		return cmp.Or(cmp.Compare(a.Review, b.Review), cmp.Compare(a.Rule, b.Rule))
	})
}

func (l *Ledger) unstand(review string) (found bool) {
	for item, listed := range state.All[Standing](l.Txn, standingPrefix, "") {
		if listed.Review != review {
			continue
		}
		// A scan expects no version, and another answer may have come since.
		if answer, _ := state.Get[Standing](l.Txn, item.Key); answer.Review == review {
			l.Txn.Delete(item.Key)
			found = true
		}
	}
	return found
}
