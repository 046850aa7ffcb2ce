package ladder

import (
	"maps"
	"slices"

	"github.com/rungs/rungs/internal/jsonvalue"
	"github.com/rungs/rungs/internal/pipeline"
	"github.com/rungs/rungs/ladder/internal/state"
	"github.com/rungs/rungs/ladder/store"
	"github.com/rungs/rungs/record"
)

// commit is the eighth phase: all that the decision changes goes to the store
// together with its record, or nothing does.
func (p *pass) commit() error {
	if err := p.txn.Err(); err != nil {
		return err
	}
	p.identifiers = p.identify(p.rec.LetThrough())
	p.keepExchange()
	if p.rec.LetThrough() {
		p.issueTicket(p.charge())
	}
	if err := p.seal(); err != nil {
		return err
	}
	p.keepForRepeat()

	r, e := &p.rec, p.txn.Entry()
	e.ID, e.Kind, e.Time, e.Principal, e.Action = r.ID, record.KindDecision, p.now, r.Principal, r.Action
	e.Verdict, e.Next, e.Rule, e.Flags, e.Sealed = r.Verdict, r.Next, r.Rule, r.Flags, p.sealed
	return p.zone.commit(&p.txn)
}

// identify returns the session's identifiers, with this action's if it keeps them.
func (p *pass) identify(keep bool) map[string]any {
	if !p.zone.needs.Identifiers {
		return nil
	}
	var known map[string]any
	if p.action.Session != "" {
		known, _ = state.Get[map[string]any](&p.txn, identifiersKey(p.action.Session))
	}
	if !keep || len(p.guards.Identifiers) == 0 {
		return known
	}
	all := map[string]any{}
	maps.Copy(all, known)
	maps.Copy(all, jsonvalue.Clone(p.guards.Identifiers))
	if p.action.Session != "" {
		state.Put(&p.txn, identifiersKey(p.action.Session), all, p.now.Add(sessionLife))
	}
	return all
}

// charge adds the action's costs to their counters, each within its limit.
func (p *pass) charge() (charged []charge) {
	for c := range slices.Values(p.guards.Charges) {
		add := store.Add{Key: p.counterOf(&c), Amount: c.Amount, Limit: c.Limit, Limited: !c.Over, Expires: c.Ends}
		if c.Ends.IsZero() {
			add.Expires = p.now.Add(sessionLife)
		}
		p.txn.Add(add)
		line := record.Charge{Budget: c.Budget, Window: c.Window, Monitored: c.Monitored}
		if !p.readsSecret(c.AmountFrom) {
			line.Amount = c.Amount.String()
		}
		p.rec.Charges = append(p.rec.Charges, line)
		charged = append(charged, charge{line, add.Key, add.Amount, add.Expires})
	}
	return charged
}

// counterOf uses the digest key only where it must, so that changing that key
// does not start every budget again.
func (p *pass) counterOf(c *pipeline.Charge) string {
	if p.zone.hasSecretAt(c.PerFrom) {
		return counterKey(p.engine.digestKey, c)
	}
	return counterKey(nil, c)
}
