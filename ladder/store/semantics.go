package store

import (
	"encoding/json"
	"time"

	"github.com/rungs/rungs/record"
)

// Apply returns the counter as the add leaves it at now, with its version
// unchanged, and whether that is within the limit. It is for stores to use.
func (a Add) Apply(counter Item, now time.Time) (sum Item, ok bool) {
	if !counter.Live(now) {
		counter.Count = record.Amount{}
	}
	switch counter.Count = counter.Count.Add(a.Amount); {
	case counter.Count.Whole < 0:
		counter.Count = record.Amount{}
	case counter.Count.Whole >= MaxWhole:
		counter.Count = record.Amount{Whole: MaxWhole}
	}
	if a.Expires.After(counter.Expires) {
		counter.Expires = a.Expires
	}
	return counter, !a.Limited || counter.Count.Compare(a.Limit) <= 0
}

// PageSize returns the most records that a page of the answer holds.
func (q Query) PageSize() int {
	if q.Limit <= 0 {
		return DefaultPage
	}
	return min(q.Limit, MaxPage)
}

// EntryOf reads the fields that an entry is found by from its text, without
// checking its hash. Of an event, it gives only the id, kind and time.
func EntryOf(sealed record.Sealed) Entry {
	var text struct {
		ID, Principal, Session, Action, Rule string
		Kind                                 record.Kind
		Time                                 time.Time
		Verdict                              record.Verdict
		Next                                 record.Next
		Flags                                []record.Flag
		Effects                              []struct{ Resource string }
	}
	_ = json.Unmarshal([]byte(sealed), &text)
	e := Entry{ID: text.ID, Kind: text.Kind, Time: text.Time, Sealed: sealed}
	if e.Kind != "" && e.Kind != record.KindDecision {
		return e
	}
	e.Kind, e.Principal, e.Session, e.Action = record.KindDecision, text.Principal, text.Session, text.Action
	e.Verdict, e.Next, e.Rule, e.Flags = text.Verdict, text.Next, text.Rule, text.Flags
	for _, effect := range text.Effects {
		e.Resources = append(e.Resources, effect.Resource)
	}
	return e
}
