package review

import (
	"github.com/rungs/rungs/ladder/internal/state"
	"github.com/rungs/rungs/record"
)

func standingKey(version, similar string) string { return "standing/" + version + "/" + similar }

func settleAsks(t *state.Txn, asks []Ask, consent record.Consent, a Answer) {
	for _, ask := range asks {
		reached := ask.Similar
		if a.Reach == Zone {
			reached = []string{string(Zone)}
		}
		consent.Rule = ask.Rule
		for _, similar := range reached {
			key := standingKey(ask.Version, similar)
			if old, stands := state.Get[record.Consent](t, key); !stands || old.Approved || !consent.Approved {
				state.Put(t, key, consent, t.Now().Add(a.For))
			}
		}
	}
}

// Standing returns the answer that stands for an Ask. A denial for any of its
// effects beats an approval, and an approval must reach all of them.
func Standing(t *state.Txn, ask Ask) (consent record.Consent, stands bool) {
	zone, reachesZone := state.Get[record.Consent](t, standingKey(ask.Version, string(Zone)))
	if reachesZone && !zone.Approved {
		return zone, true
	}
	reachesAll := true
	for _, similar := range ask.Similar {
		if consent, stands = state.Get[record.Consent](t, standingKey(ask.Version, similar)); stands && !consent.Approved {
			return consent, true
		}
		reachesAll = reachesAll && stands
	}
	if reachesZone {
		return zone, true
	}
	return consent, stands && reachesAll
}
