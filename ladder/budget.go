package ladder

import (
	"github.com/rungs/rungs/internal/pipeline"
	"github.com/rungs/rungs/ladder/internal/state"
	"github.com/rungs/rungs/ladder/internal/tickets"
	"github.com/rungs/rungs/ladder/store"
	"github.com/rungs/rungs/record"
)

func (h *guardHost) Used(c *pipeline.Charge) record.Amount {
	return h.txn.Count(counterKey((*attempt)(h), c))
}

// charge adds the action's costs to their counters, each within its limit.
func charge(a *attempt, rec *record.Record) (charged []tickets.Charge) {
	for i := range a.guards.Charges {
		c := &a.guards.Charges[i]
		add := store.Add{Key: counterKey(a, c), Amount: c.Amount, Limit: c.Limit, Limited: !c.Over, Expires: c.Ends}
		if c.Ends.IsZero() {
			add.Expires = a.now.Add(state.SessionLife)
		}
		a.txn.Add(add)
		line := record.Charge{Budget: c.Budget, Window: c.Window, Monitored: c.Monitored}
		if redactor := a.redact(); !redactor.Taints(c.AmountFrom) && !redactor.Secrets.In(c.Amount.String()) {
			line.Amount = c.Amount.String()
		}
		rec.Charges = append(rec.Charges, line)
		charged = append(charged, tickets.Charge{Line: line, Counter: add.Key, Amount: add.Amount, Expires: add.Expires})
	}
	return charged
}

// counterKey uses the digest key only where it must, so that changing that key
// does not start every budget again.
func counterKey(a *attempt, c *pipeline.Charge) string {
	var secret []byte
	if a.zone.anyAction.Taints(c.PerFrom) {
		secret = a.engine.digestKey
	}
	return state.Key("budget", secret, c.Budget, c.Per, c.Window, c.Session, c.Monitored)
}

func prefetchCounters(*attempt) {}
