package ladder

import (
	"slices"

	"github.com/rungs/rungs/internal/jsonvalue"
	"github.com/rungs/rungs/internal/pipeline"
	"github.com/rungs/rungs/ladder/internal/exchange"
	"github.com/rungs/rungs/ladder/internal/recorder"
	"github.com/rungs/rungs/ladder/internal/redact"
	"github.com/rungs/rungs/ladder/internal/state"
	"github.com/rungs/rungs/ladder/internal/tickets"
	"github.com/rungs/rungs/record"
)

// commit is the eighth phase: all that the decision changes goes to the store
// together with its record, or nothing does.
func commit(a *attempt, repeats tickets.Repeats, d *Decision) error {
	rec := record.Record{Outcome: d.Outcome}
	var ticket tickets.Ticket
	keepExchange(a, &d.Outcome)
	if d.LetThrough() {
		a.keepIdentifiers()
		ticket.Charges = charge(a, &rec)
		issueTicket(a, &ticket)
	}
	d.ID, d.Identifiers = a.decisionID(false), a.identifiers
	var err error
	d.Record, err = seal(a, &rec)
	if err != nil {
		return err
	}
	d.SignedVerdict = rec.SignedVerdict
	switch {
	case a.action.ID == "":
	case d.LetThrough():
		enforced := func(c tickets.Charge) bool { return !c.Line.Monitored }
		spent := ticket.Approval != nil || a.confirmed || d.Next == Prompt || slices.ContainsFunc(ticket.Charges, enforced)
		repeats.Keep(&a.txn, tickets.First{ID: d.ID, Spent: spent})
	case len(d.Questions) > 0 && a.mode == deciding:
		repeats.Keep(&a.txn, tickets.First{
			ID: d.ID, Outcome: new(d.Outcome), Identifiers: d.Identifiers, SignedVerdict: d.SignedVerdict, Record: string(d.Record),
		})
	}

	a.resources = a.resources[:0]
	for _, touch := range rec.Effects {
		a.resources = append(a.resources, touch.Resource)
	}
	e := a.txn.Entry()
	e.ID, e.Kind, e.Time, e.Principal, e.Session, e.Action = d.ID, record.KindDecision, a.now, rec.Principal, rec.Session, rec.Action
	e.Verdict, e.Next, e.Rule, e.Flags, e.Resources, e.Sealed = rec.Verdict, rec.Next, rec.Rule, rec.Flags, a.resources, d.Record
	return a.engine.commit(a.ctx, a.zone, &a.ledger)
}

// keepExchange stores what was heard, or forgets it once the action is let
// through: also where this attempt had no question, since an earlier may have.
func keepExchange(a *attempt, o *record.Outcome) {
	if !a.zone.asks.includes(a.action.Name) {
		return
	}
	if o.LetThrough() {
		exchange.Forget(&a.txn, a.exchangeKey())
	} else if a.exchange != nil {
		a.exchange.Keep(&a.txn, a.exchangeKey(), a.mode == deciding)
	}
	if o.Verdict == Blocked && len(o.Questions) == 0 {
		a.ledger.CloseEarly(a.slots())
	}
}

func identifiersKey(session string) string { return state.Key("identifiers", nil, session) }

// identify reads the session's identifiers.
func (a *attempt) identify() {
	if a.zone.needs.Identifiers && a.action.Session != "" {
		a.identifiers, _ = state.Get[map[string]any](&a.txn, identifiersKey(a.action.Session))
		a.in.Identifiers = a.zone.needs.IdentifierShapes.ForConditions(a.identifiers)
	}
}

// keepIdentifiers adds those of an action that is let through.
func (a *attempt) keepIdentifiers() {
	if len(a.guards.Identifiers) == 0 {
		return
	}
	a.identifiers = merged(a.identifiers, jsonvalue.Clone(a.guards.Identifiers))
	if a.action.Session != "" {
		state.Keep(&a.txn, identifiersKey(a.action.Session), a.identifiers, a.now.Add(state.SessionLife))
	}
}

// issueTicket writes nothing where a report would have nothing to change, so
// that such a decision is one write.
func issueTicket(a *attempt, tk *tickets.Ticket) {
	action := &a.action
	tk.Session, tk.Playbook, tk.Task, tk.Approval = action.Session, action.Playbook, a.plan.Task, a.consent.Spent
	if a.consent.Prompted {
		tk.Review = a.consent.Review
	}
	atStart, fromResult := a.zone.Facts.Draws(action.Name)
	if action.Session != "" && fromResult {
		keepForResult(a, tk)
	}
	ticketless := tk.Empty() && a.id == ""
	id := a.decisionID(ticketless)
	if action.Session != "" && (atStart || fromResult) {
		tk.Awaited = a.evidence().Start(a.zone.Facts, a.facts.Input, id)
	}
	if !ticketless {
		tickets.Issue(&a.txn, id, *tk)
	}
	if action.ID != "" {
		tickets.Name(&a.txn, action, id)
	}
}

// keepForResult keeps as much of the action as evidence will read beside its result.
func keepForResult(a *attempt, tk *tickets.Ticket) {
	action, declared := &a.action, a.zone.Facts
	for name := range a.engine.sources {
		if action.Facts[name] == nil && !a.facts.Keyed(name) && declared.Needs(action.Name, "facts", name) {
			a.facts.Hosted().Fact(name)
		}
	}
	tk.Action = &state.Action{
		Session: action.Session, Principal: action.Principal, Name: action.Name, Resource: a.own.Resource, Scope: action.Scope, Cwd: action.Cwd,
		Args:  declared.Needed(action.Name, "args", action.Args),
		Facts: declared.Needed(action.Name, "facts", recorder.WithFetched(*action, &a.facts, false).Facts),
	}
	tk.Identifiers = declared.Needed(action.Name, "identifiers", a.identifiers)
	whole := declared.Needs(action.Name, "effects", "")
	for _, e := range a.effects {
		if !whole {
			e.Effect = Effect{Resource: e.Resource, Unreadable: e.Unreadable}
		}
		tk.Effects = append(tk.Effects, e.Effect)
	}
}

// seal fills in the rest of the record, hashes it and signs it.
func seal(a *attempt, rec *record.Record) (record.Sealed, error) {
	digests, redactor := a.finalDigests(), a.redact()
	rec.ID, rec.Time, rec.Zone, rec.PolicyVersion = a.id, a.now, a.zone.Zone, a.zone.version
	rec.ActionDigest, rec.ScopeUsed, rec.Overrides = digests.Action, a.scope.fitting, a.overrides
	rec.Rungs, rec.Answers = a.trail.Steps, a.trail.Answers
	found := recorder.Findings{
		Input: &a.in, Redactor: redactor, Guessed: a.guessed, Guards: &a.guards, Source: &a.facts,
		Identifiers: a.identifiers, Whole: a.engine.wholeActions,
	}
	if a.judged {
		found.Enforced, found.Monitored = &a.enforced, &a.monitored
	}
	if a.exchange != nil {
		found.Memory = &a.exchange.Memory
	}
	if a.engine.wholeActions {
		rec.Unfetched = (*factHost)(a).unfetched()
	}
	a.recorder.Fill(rec, &found)
	call := record.Call{Digest: digests.Call}
	if resource := a.action.Resource; a.zone.signer != nil && len(resource) <= redact.MaxText {
		call.Resource = record.Redact(redactor.Resource(resource))
	}
	return rec.Seal(a.zone.signer, call)
}

// answerRepeat gives the questions of a first decision again, or refuses to run
// its action a second time.
func answerRepeat(a *attempt, first *tickets.First, d *Decision) error {
	*d = Decision{ID: first.ID, Args: a.action.Args}
	if !first.Ran() {
		d.Outcome, d.Identifiers, d.SignedVerdict, d.Record = *first.Outcome, first.Identifiers, first.SignedVerdict, record.Sealed(first.Record)
		d.Flags = append(d.Flags, record.FlagRepeat)
		return a.txn.Err()
	}
	d.FirstSpent = first.Spent || first.Outcome != nil // format 1 does not say
	d.Outcome = record.Outcome{
		Verdict: Blocked, Next: Refuse, Rung: record.RungRule, Phase: pipeline.PhasePermission, Flags: []record.Flag{record.FlagRepeat},
		Reason: "This repeats an attempt that was already let through, so it does not run again.",
	}
	event := record.Event{Kind: record.KindRepeat, Subject: first.ID, By: a.action.Principal.ID}
	return a.engine.commitEvent(a.ctx, a.zone, &a.ledger, event)
}
