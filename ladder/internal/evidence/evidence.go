// Package evidence keeps what a session's actions and their results have shown.
// Its keys and JSON are part of the stored format.
package evidence

import (
	"slices"
	"time"

	"github.com/rungs/rungs/internal/expr"
	"github.com/rungs/rungs/internal/facts"
	"github.com/rungs/rungs/internal/jsonvalue"
	"github.com/rungs/rungs/ladder/internal/state"
)

// A Session is one session's evidence, inside one transaction. With no ID it has none.
type Session struct {
	Txn       *state.Txn
	DigestKey []byte
	ID        string
}

// An item is all that is kept on one topic.
type item struct {
	Parts []part `json:"parts,omitempty"`
	// Withdrawn means that there was a value, which no longer counts.
	Withdrawn bool `json:"withdrawn,omitempty"`
	// Awaits is the latest decision whose result may replace it, until it is done.
	Awaits string `json:"awaits,omitempty"`
	// Failure is the latest failure that named no subject, when this was kept.
	Failure string `json:"failure,omitempty"`
}

// A part is what one action gave or, in a sum, several.
type part struct {
	Value any    `json:"value,omitempty"`
	Fault string `json:"fault,omitempty"`
	// Source is the version of the entry that drew it. Format 1 has none.
	Source string    `json:"source,omitempty"`
	From   []string  `json:"from,omitempty"`
	Until  time.Time `json:"until,omitzero"`
}

// key takes 42 and "42" for one subject, as agents do.
func (s Session) key(topic facts.Topic) string {
	if jsonvalue.IsNumber(topic.Subject) {
		topic.Subject = string(jsonvalue.AppendNumber(nil, topic.Subject))
	}
	return state.Key("evidence", s.DigestKey, s.ID, topic.Fact.Meaning, topic.Subject)
}

func (s Session) failureKey(fact *facts.Fact) string {
	return state.Key("evidence", s.DigestKey, s.ID, fact.Meaning)
}

// failure returns the last decision that bore on the fact with no known subject.
func (s Session) failure(fact *facts.Fact) (decision string) {
	if fact.MayLoseSubject() {
		decision, _ = state.Get[string](s.Txn, s.failureKey(fact))
	}
	return decision
}

// load returns what is kept on a topic, less the parts that have aged.
func (s Session) load(topic facts.Topic) item {
	key, format1 := s.key(topic), state.Key("evidence", s.DigestKey, s.ID, topic.Fact.Version, topic.Subject)
	s.Txn.Prefetch(format1)
	it, found := state.Get[item](s.Txn, key)
	if !found {
		if old, found := state.Get[part](s.Txn, format1); found {
			it.Parts = []part{old}
		}
	}
	it.Parts = slices.DeleteFunc(it.Parts, func(p part) bool { return !p.Until.IsZero() && !s.Txn.Now().Before(p.Until) })
	return it
}

func (s Session) save(topic facts.Topic, it item) {
	until := s.Txn.Now().Add(state.SessionLife)
	for _, p := range it.Parts {
		if p.Until.After(until) {
			until = p.Until
		}
	}
	state.Keep(s.Txn, s.key(topic), it, until)
}

// Recall implements facts.Recaller.
func (s Session) Recall(topic facts.Topic) facts.Recalled {
	if s.ID == "" {
		return facts.Recalled{Withdrawn: true} // nothing was kept, so nothing is known to be absent
	}
	if topic.Fact.Keep != facts.Latest && s.failure(topic.Fact) != "" {
		return facts.Recalled{Fault: "an earlier action had no subject for it; give that entry of evidence an about, such as about: session"}
	}
	fact, it := topic.Fact, s.load(topic)
	if fact.Keep == facts.Latest && len(it.Parts) > 0 {
		// The policy may since have changed the entry that drew it.
		source := it.Parts[0].Source
		declared := source == "" || slices.ContainsFunc(fact.Evidence, func(e *facts.Evidence) bool { return e.Version == source })
		failure := s.failure(fact)
		it.Withdrawn = it.Withdrawn || !declared || failure != "" && failure != it.Failure
	}
	if it.Withdrawn {
		return facts.Recalled{Withdrawn: true}
	}
	return recall(fact.Keep, it.Parts)
}

// Start takes note of an action that is let through. It withdraws the evidence
// that its result will replace, and returns those keys, for Done.
func (s Session) Start(declared *facts.Facts, in expr.Input, decision string) (awaited []string) {
	for _, seen := range declared.Draw(in, true) {
		s.keep(seen, decision)
	}
	for _, topic := range declared.Awaited(in) {
		it := s.load(topic)
		s.save(topic, item{Withdrawn: it.Withdrawn || len(it.Parts) > 0, Awaits: decision})
		awaited = append(awaited, s.key(topic))
	}
	return awaited
}

// Done keeps what is drawn from in.Result, unless a later action has been let
// through for the same subject.
func (s Session) Done(declared *facts.Facts, in expr.Input, decision string, awaited []string) {
	var current []facts.Observation
	for _, seen := range declared.Draw(in, false) {
		it := s.load(seen.Topic)
		switch {
		case it.Awaits == decision || !slices.Contains(awaited, s.key(seen.Topic)):
			current = append(current, seen)
		case it.Awaits != "" && seen.Value != nil && !it.Withdrawn:
			it.Withdrawn = true
			s.save(seen.Topic, it)
		}
	}
	for _, seen := range current {
		s.keep(seen, decision)
	}
}

// Failed withdraws the evidence whose subject the action's result was to give.
func (s Session) Failed(declared *facts.Facts, in expr.Input, decision string) {
	for _, topic := range declared.Failed(in) {
		if topic.Subject == nil {
			s.fail(topic.Fact, decision)
		} else if len(s.load(topic).Parts) > 0 {
			s.save(topic, item{Withdrawn: true})
		}
	}
}

// fail notes an action that bore on the fact with no known subject, for as long
// as any evidence from before it may last.
func (s Session) fail(fact *facts.Fact, decision string) {
	life := state.SessionLife
	for _, entry := range fact.Evidence {
		life = max(life, entry.MaxAge)
	}
	state.Put(s.Txn, s.failureKey(fact), decision, s.Txn.Now().Add(life))
}

func (s Session) keep(seen facts.Observation, decision string) {
	fact := seen.Topic.Fact
	if seen.Topic.Subject == nil {
		s.fail(fact, decision)
		return
	}
	p := part{Value: seen.Value, Fault: seen.Fault, Source: seen.Source.Version, From: []string{decision}}
	if seen.Source.MaxAge > 0 {
		p.Until = s.Txn.Now().Add(seen.Source.MaxAge).UTC()
	}
	kept := s.load(seen.Topic)
	if fact.Keep == facts.Latest {
		it := item{Failure: s.failure(fact)}
		if p.Value != nil || p.Fault != "" {
			it.Parts = []part{p}
		}
		s.save(seen.Topic, it)
		return
	}
	if parts := add(fact.Keep, kept.Parts, p, seen.Source.MaxAge); len(parts) > 0 {
		s.save(seen.Topic, item{Parts: parts})
	}
	if s.failure(fact) != "" {
		s.fail(fact, decision) // it must not lapse while the fact goes on
	}
}
