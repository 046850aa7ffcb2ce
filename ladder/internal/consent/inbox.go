package consent

import (
	"slices"

	"github.com/rungs/rungs/internal/jsonvalue"
	"github.com/rungs/rungs/ladder/internal/state"
)

// An Inbox is an index of open reviews. A review's id starts with its time, so
// the keys under an Inbox are in order of age.
type Inbox string

// The inboxes of all reviews, and of those that need no role.
const (
	Everything Inbox = "inbox/all/"
	Anyone     Inbox = "inbox/anyone/"
)

// OfRole returns the inbox of the reviews that await a role.
func OfRole(role string) Inbox { return Inbox("inbox/role/" + jsonvalue.Sum(nil, role) + "/") }

// OfPerson returns the inbox of the reviews that await a person's confirmation.
func OfPerson(id string) Inbox { return Inbox("inbox/person/" + jsonvalue.Sum(nil, id) + "/") }

func (l *Ledger) index(r *Review) {
	set := func(inbox Inbox, listed bool) {
		if listed && r.Status == Open {
			state.Put(l.Txn, string(inbox)+r.ID, r.ID, r.Expires)
		} else {
			l.Txn.Delete(string(inbox) + r.ID)
		}
	}
	set(Everything, true)
	if len(r.Roles) == 0 && r.needsReviewer() {
		set(Anyone, true)
	}
	for _, role := range r.Roles {
		set(OfRole(role), slices.Contains(r.Awaiting, role))
	}
	if r.Confirmer != "" {
		set(OfPerson(r.Confirmer), !r.Confirmed)
	}
}

// List returns up to limit open reviews from the inboxes, oldest first, starting
// after the one with the id after. It also returns where the next page starts.
func (l *Ledger) List(inboxes []Inbox, after string, limit int) (reviews []Review, next string) {
	var ids []string
	for _, inbox := range inboxes {
		ids = append(ids, state.Scan[string](l.Txn, string(inbox), after, limit+1)...)
	}
	slices.Sort(ids)
	ids = slices.Compact(ids)
	if len(ids) > limit {
		ids, next = ids[:limit], ids[limit-1]
	}
	keys := make([]string, len(ids))
	for i, id := range ids {
		keys[i] = fileKey(id)
	}
	l.Txn.Prefetch(keys...)
	for _, id := range ids {
		if f, isOpen := l.loadOpen(id); isOpen {
			reviews = append(reviews, f.Review)
		}
	}
	return reviews, next
}

// IndexFormat1 puts some of the reviews that format 1 left open in their
// inboxes, and reports whether there were any.
func (l *Ledger) IndexFormat1() bool {
	const batch = 100
	old := state.Scan[file](l.Txn, format1Prefix, "", batch)
	for _, listed := range old {
		if f, found := l.load(listed.Review.ID); found {
			l.save(f, f.Review.Expires)
			l.Txn.Delete(format1Key(f.Review.ID))
		}
	}
	return len(old) > 0
}
