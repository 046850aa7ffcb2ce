package ladder

import (
	"maps"
	"slices"

	"github.com/rungs/rungs/guards"
	"github.com/rungs/rungs/internal/jsonvalue"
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
	identifiers := p.identifiers(p.rec.LetThrough())
	p.keepExchange()
	if p.rec.LetThrough() {
		p.issueTicket(p.charge())
	}
	sealed, err := p.seal(identifiers)
	if err != nil {
		return err
	}
	p.decision = p.answer(identifiers)
	p.decision.Record = sealed
	p.keepForRepeat()

	r := &p.rec
	return p.zone.commit(&p.txn, store.Entry{
		ID: r.ID, Kind: record.KindDecision, Time: p.now, Principal: r.Principal, Action: r.Action,
		Verdict: r.Verdict, Next: r.Next, Rule: r.Rule, Flags: r.Flags, Sealed: sealed,
	})
}

// answer returns the decision as the caller gets it.
func (p *pass) answer(identifiers map[string]any) Decision {
	d := Decision{
		ID: p.rec.ID, Outcome: p.rec.Outcome, Args: p.action.Args, Identifiers: identifiers,
		SignedVerdict: p.rec.SignedVerdict, HostErr: p.hostErr,
	}
	// The caller may read what the record must not: its own action's text.
	if o := p.refusal; o != nil && o.HostReason != "" && !quotes(o.HostReason, p.secrets()) {
		d.Reason = sentences(o.Reason, o.HostReason)
	}
	return d
}

// identifiers returns the session's, with this action's if it keeps them.
func (p *pass) identifiers(keep bool) map[string]any {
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
func (p *pass) counterOf(c *guards.Charge) string {
	if p.zone.hasSecretAt(c.PerFrom) {
		return counterKey(p.engine.digestKey, c)
	}
	return counterKey(nil, c)
}
