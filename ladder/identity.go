package ladder

import (
	"maps"
	"slices"

	"github.com/rungs/rungs/internal/jsonvalue"
	"github.com/rungs/rungs/internal/typed"
	"github.com/rungs/rungs/ladder/internal/consent"
	"github.com/rungs/rungs/ladder/internal/exchange"
	"github.com/rungs/rungs/ladder/internal/recorder"
	"github.com/rungs/rungs/ladder/internal/tickets"
	"github.com/rungs/rungs/record"
)

// This file says when two attempts are the same: for a repeat, for an exchange
// of questions, and for a review.

// digests has those of an attempt that have been worked out.
type digests struct {
	sent, final record.Digests
	slots       [2]string
}

// sentDigests identifies the action as it was sent, less what the host updates.
func (a *attempt) sentDigests() record.Digests {
	if a.digests.sent.Action == "" {
		a.digests.sent = a.digestsWith(a.sentArgs, len(a.plan.Updated) > 0)
	}
	return a.digests.sent
}

// finalDigests must not be called before the last update that will run.
func (a *attempt) finalDigests() record.Digests {
	if len(a.plan.Updated) == 0 {
		return a.sentDigests()
	}
	if a.digests.final.Action == "" {
		a.digests.final = a.digestsWith(a.action.Args, true)
	}
	return a.digests.final
}

func (a *attempt) digestsWith(args map[string]any, differ bool) record.Digests {
	action := &a.given
	if differ {
		action = new(a.given)
		action.Args = args
	}
	// Only a signature and a standing answer need the call's digest.
	if a.zone.signer == nil && !a.zone.mayAsk {
		return record.Digests{Action: record.ActionDigest(action, a.engine.digestKey)}
	}
	return record.Digest(action, a.engine.digestKey)
}

func (a *attempt) repeats() (r tickets.Repeats) {
	if a.action.ID == "" || a.mode == previewing {
		return r
	}
	// Unlike the sent digest, this one does not depend on the policy.
	given, digest := a.host.resolver.original(&a.given), a.sentDigests().Action
	if len(a.plan.Updated) > 0 || given != &a.given {
		digest = record.ActionDigest(given, a.engine.digestKey)
	}
	r = tickets.RepeatsOf(given, digest, stable(given.Facts, a.in.FactShapes), a.engine.digestKey)
	if a.zone.asks.includes(a.action.Name) {
		r = r.OrAsked(&a.given, a.sentDigests().Action, a.zone.version, a.engine.digestKey)
	}
	return r
}

// stableDigests is sentDigests less the volatile arguments.
func (a *attempt) stableDigests() record.Digests {
	if args := stable(a.sentArgs, a.plan.Shapes); len(args) < len(a.sentArgs) {
		return a.digestsWith(args, true)
	}
	return a.sentDigests()
}

func (a *attempt) exchangeKey() string {
	return exchange.Key(a.action.Session, a.stableDigests().Action)
}

func (a *attempt) slots() [2]string {
	if a.digests.slots[0] == "" {
		s := consent.Subject{Action: &a.action, Resource: a.own.Resource, Args: stable(a.sentArgs, a.plan.Shapes)}
		s.Digests.Sent = a.sentDigests().Action
		a.digests.slots = a.ledger.Slots(&s)
	}
	return a.digests.slots
}

// subject is what a review of the action is bound to, beyond its slot.
func (a *attempt) subject() *consent.Subject {
	s := &consent.Subject{Action: &a.action, Updated: map[string]any{}, Facts: a.evidenceRead()}
	s.Digests.Final = a.finalDigests().Action
	for _, name := range a.plan.Updated {
		s.Updated[name] = a.action.Args[name]
	}
	maps.Copy(s.Facts, recorder.WithFetched(a.action, &a.facts, true).Facts)
	s.Updated, s.Facts = stable(s.Updated, a.plan.Shapes), stable(s.Facts, a.in.FactShapes)
	for name := range s.Facts {
		if a.facts.Keyed(name) && a.action.Facts[name] == nil {
			s.Keyed = append(s.Keyed, name)
		}
	}
	return s
}

// evidenceRead returns the facts from evidence that an enforced condition read.
func (a *attempt) evidenceRead() map[string]any {
	read := map[string]any{}
	for name, reading := range a.facts.Readings() {
		if reading.Enforced && !reading.Fetched {
			read[name] = reading.Value
		}
	}
	return read
}

// stable returns the values that are not volatile.
func stable(values map[string]any, shapes typed.Shapes) map[string]any {
	for name, shape := range shapes {
		if _, present := values[name]; present && shape.Volatile {
			values = maps.Clone(values)
			maps.DeleteFunc(values, func(name string, _ any) bool { return shapes[name].Volatile })
			break
		}
	}
	return values
}

// hostConfirms reports whether the host gave the yes of the person acted for,
// to the action as it will run.
func (a *attempt) hostConfirms() bool {
	person := a.given.Principal.OnBehalfOf
	changed := func(name string) bool { return !jsonvalue.Equal(a.given.Args[name], a.action.Args[name]) }
	return person != nil && a.given.ConfirmedBy == person.ID && !consent.SamePerson(person.ID, a.given.Principal.ID) &&
		!slices.ContainsFunc(a.plan.Updated, changed)
}
