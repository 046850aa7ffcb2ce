package consent

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/rungs/rungs/internal/jsonvalue"
	"github.com/rungs/rungs/ladder/internal/state"
	"github.com/rungs/rungs/record"
)

// The statuses of a review.
const (
	Open      = "open"
	Approved  = "approved"
	Denied    = "denied"
	Withdrawn = "withdrawn"
	Replaced  = "replaced"
	Moot      = "moot"
)

// A Review is a review as it is stored. See ladder.Review for its fields.
type Review struct {
	ID       string    `json:"id"`
	Status   string    `json:"status,omitempty"`
	Opened   time.Time `json:"opened"`
	Expires  time.Time `json:"expires"`
	Closed   time.Time `json:"closed,omitzero"`
	ClosedBy string    `json:"closed_by,omitempty"`
	Decision string    `json:"decision"`
	Shown
	Grounds    []Ground `json:"grounds"`
	Changed    []string `json:"changed,omitempty"`
	Roles      []string `json:"roles,omitempty"`
	Awaiting   []string `json:"awaiting,omitempty"`
	Confirmer  string   `json:"confirmer,omitempty"`
	Confirmed  bool     `json:"confirmed,omitempty"`
	ApprovedBy []string `json:"approved_by,omitempty"`
	LetThrough bool     `json:"let_through,omitempty"`
}

// Shown is what a reviewer sees of an attempt.
type Shown struct {
	Action   state.Action    `json:"action"`
	Resource string          `json:"resource,omitempty"`
	Evidence map[string]any  `json:"evidence,omitempty"`
	Effects  []record.Effect `json:"effects,omitempty"`
	Withheld []string        `json:"withheld,omitempty"`
	Volatile []string        `json:"volatile,omitempty"`
}

// A file is a review with what it takes to settle it.
type file struct {
	Review  Review  `json:"review"`
	Binding Binding `json:"binding"`
	Asks    []Ask   `json:"asks,omitempty"`
	// Early means that it was opened at the first refusal.
	Early bool `json:"early,omitempty"`
	// Prompted means that its holds went to the agent's own dialog.
	Prompted bool `json:"prompted,omitempty"`
	// Reviewed means that someone other than the person acted for has approved.
	Reviewed bool `json:"reviewed,omitempty"`
	// Reach and For are the narrowest of the approvals so far.
	Reach string        `json:"reach,omitempty"`
	For   time.Duration `json:"for,omitempty"`
	// Format1 is what format 1 had in place of a Binding.
	Format1 *struct{ Sent, Final string } `json:"subject,omitempty"`
}

const format1Prefix = "review/"

func fileKey(id string) string    { return "file/" + jsonvalue.Sum(nil, id) }
func format1Key(id string) string { return format1Prefix + jsonvalue.Sum(nil, id) }

// load returns a review, open or lately closed.
func (l *Ledger) load(id string) (f file, found bool) {
	if id == "" {
		return f, false
	}
	if f, found = state.Get[file](l.Txn, fileKey(id)); found {
		return f, true
	}
	f, found = state.Get[file](l.Txn, format1Key(id))
	if found && f.Format1 != nil {
		a := &f.Review.Action
		f.Binding = format1Binding("slot/"+f.Format1.Sent, f.Format1.Final, a.Session, l.digests("facts", a.Facts))
		f.Review.Status, f.Reviewed = Open, len(f.Review.ApprovedBy) > 0
		for i := range f.Asks {
			f.Asks[i].Waits = !f.Review.LetThrough
		}
	}
	return f, found
}

func (l *Ledger) loadOpen(id string) (file, bool) {
	f, found := l.load(id)
	return f, found && f.Review.Status == Open
}

// Review returns a review that is open or was lately closed.
func (l *Ledger) Review(id string) (Review, bool) {
	f, found := l.load(id)
	return f.Review, found
}

func (l *Ledger) save(f file, until time.Time) {
	if f.Format1 != nil {
		l.Txn.Delete(format1Key(f.Review.ID))
		f.Format1 = nil
	}
	state.Put(l.Txn, fileKey(f.Review.ID), f, until)
	l.index(&f.Review)
}

// open returns the review that asks what f asks. It reuses the one that is open
// for the action, or else replaces it.
func (l *Ledger) open(f file, bindings [2]Binding) Review {
	for _, b := range bindings {
		old, isOpen := l.loadOpen(l.slot(b.Slot).Review)
		switch {
		case !isOpen:
		case old.asksTheSame(f, b):
			l.refresh(old, f)
			return old.Review
		case b.Slot == bindings[0].Slot || old.Review.Action.Session == f.Review.Action.Session:
			if b.Slot == bindings[0].Slot && !old.Early {
				f.Review.Changed = differences(old.Binding.Values, b.Values)
			}
			l.supersede(old, Replaced)
		}
	}
	now, r, s := l.Txn.Now(), &f.Review, l.slot(bindings[0].Slot)
	if s.Grant != nil && len(r.Changed) == 0 {
		r.Changed = differences(s.Grant.Binding.Values, bindings[0].Values)
	}
	if len(s.Denials) > 0 && len(r.Changed) == 0 {
		r.Changed = differences(s.Denials[len(s.Denials)-1].Binding.Values, bindings[0].Values)
	}
	r.ID, r.Status, r.Opened, r.Expires = state.NewID("rev-", now), Open, now.UTC(), now.Add(reviewLife).UTC()
	for _, g := range r.Grounds {
		if g.Role != "" && !slices.Contains(r.Roles, g.Role) {
			r.Roles = append(r.Roles, g.Role)
		}
		if g.Confirm {
			r.Confirmer = r.Action.Principal.OnBehalfOf.ID
		}
	}
	r.Awaiting, s.Review, f.Binding = r.Roles, r.ID, bindings[0]
	l.save(f, r.Expires)
	l.putSlot(f.Binding.Slot, s)
	l.Changed = append(l.Changed, *r)
	return *r
}

// asksTheSame is false for an attempt that waits and a review whose action has
// run, since approving that grants no run.
func (f file) asksTheSame(next file, b Binding) bool {
	stored := among(f.Review.Grounds)
	sameReach := func(a, b Ask) bool {
		return slices.Equal(a.Similar, b.Similar) || slices.Equal(a.Similar, b.Format1Similar)
	}
	return maps.Equal(f.Binding.Values, b.Values) && (!f.Prompted || next.Prompted) &&
		(!f.Review.LetThrough || next.Review.LetThrough || next.Early) &&
		len(f.Review.Grounds) == len(next.Review.Grounds) &&
		!slices.ContainsFunc(next.Review.Grounds, func(g Ground) bool { return !stored(g) }) &&
		slices.EqualFunc(f.Asks, next.Asks, sameReach)
}

// refresh writes what a later attempt adds to its review, if anything.
func (l *Ledger) refresh(f, next file) {
	sameAnswers := slices.EqualFunc(f.Asks, next.Asks, func(a, b Ask) bool { return a.Answered == b.Answered })
	if next.Review.LetThrough && !f.Review.LetThrough || next.Prompted && !f.Prompted || !next.Early && !sameAnswers {
		f.Review.LetThrough = cmp.Or(f.Review.LetThrough, next.Review.LetThrough)
		f.Prompted, f.Asks = next.Prompted, next.Asks
		l.save(f, f.Review.Expires)
	}
}

// supersede closes a review, unless an action has run under it: a person is
// still to look at that.
func (l *Ledger) supersede(f file, status string) {
	if !f.Review.LetThrough {
		l.close(f, status, "", verdictLife)
	}
}

// close keeps, for a while, how the review ended and whose action it was.
func (l *Ledger) close(f file, status, by string, remember time.Duration) {
	r := &f.Review
	a := r.Action
	for who := &a.Principal; who != nil; who = who.OnBehalfOf {
		who.Attrs = nil
	}
	r.Status, r.Closed, r.ClosedBy = status, l.Txn.Now().UTC(), by
	r.Shown, f.Asks = Shown{Action: state.Action{Session: a.Session, Agent: a.Agent, Principal: a.Principal, Name: a.Name}}, nil
	l.save(f, l.Txn.Now().Add(max(remember, verdictLife)))
	l.Changed = append(l.Changed, *r)
	if s := l.slot(f.Binding.Slot); s.Review == r.ID {
		s.Review = ""
		l.putSlot(f.Binding.Slot, s)
	}
}

// Close closes a review unanswered, and reports whether it was open.
func (l *Ledger) Close(id, status, by string) bool {
	f, isOpen := l.loadOpen(id)
	if isOpen {
		l.close(f, status, by, verdictLife)
	}
	return isOpen
}

// CloseEarly closes the review that was opened at the action's first refusal.
func (l *Ledger) CloseEarly(slots [2]string) {
	for _, key := range slots {
		if f, isOpen := l.loadOpen(l.slot(key).Review); isOpen && f.Early {
			l.supersede(f, Moot)
		}
	}
}
