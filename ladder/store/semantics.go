package store

import (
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
