package ladder

import (
	"github.com/rungs/rungs/internal/pipeline"
	"github.com/rungs/rungs/ladder/internal/budgets"
	"github.com/rungs/rungs/ladder/internal/tickets"
	"github.com/rungs/rungs/record"
)

// accountOf uses the digest key only where it must, so that changing that key
// does not start every budget again.
func accountOf(a *attempt, c *pipeline.Charge) budgets.Account {
	account := budgets.Account{Txn: &a.txn, Charge: c}
	if a.zone.anyAction.Taints(c.PerFrom) {
		account.DigestKey = a.engine.digestKey
	}
	return account
}

func prefetchCounters(a *attempt) {
	for c := range a.plan.Accounts(&a.in) {
		accountOf(a, &c).Prefetch()
	}
}

func (h *guardHost) Balance(c *pipeline.Charge) pipeline.Balance {
	a := (*attempt)(h)
	balance := accountOf(a, c).Balance()
	// Other actions share the budget, so what is sensitive in any of them counts.
	balance.Sensitive = a.zone.anyAction.Taints(c.AmountFrom) || a.zone.anyAction.Taints(c.LimitFrom) || hidesAmount(a, c)
	return balance
}

func hidesAmount(a *attempt, c *pipeline.Charge) bool {
	redactor := a.redact()
	return redactor.Taints(c.AmountFrom) || redactor.Secrets.In(c.Amount.String())
}

// charge adds the action's costs to their counters, each within its limit.
func charge(a *attempt, rec *record.Record) (charged []tickets.Charge) {
	for i := range a.guards.Charges {
		c := &a.guards.Charges[i]
		receipt := c.Spend()
		line := record.Charge{Budget: c.Budget, Window: receipt.Window, Monitored: c.Monitored}
		if !hidesAmount(a, c) {
			line.Amount = c.Amount.String()
		}
		rec.Charges = append(rec.Charges, line)
		charged = append(charged, tickets.Charge{Line: line, Counter: receipt.Counter, Amount: c.Amount, Expires: receipt.Expires})
	}
	return charged
}
