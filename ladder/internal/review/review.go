// Package review keeps what people were asked and what they answered: open
// reviews, approvals and denials of one action, standing answers on a rule, and
// the tallies behind proposals.
package review

import (
	"cmp"
	"slices"
	"time"

	"github.com/rungs/rungs/internal/jsonvalue"
	"github.com/rungs/rungs/ladder/internal/state"
	"github.com/rungs/rungs/record"
)

// A Review asks a person about one final action. What it shows never changes.
type Review struct {
	ID      string    `json:"id"`
	Opened  time.Time `json:"opened"`
	Expires time.Time `json:"expires"`
	// Decision is the id of the decision that opened it.
	Decision string `json:"decision"`
	// Action is the final action, less its reply and its sensitive values.
	Action record.Action `json:"action"`
	// Grounds lists the rules and guards that ask.
	Grounds []Ground `json:"grounds"`
	// Roles lists the roles that must each approve; Awaiting, those that have
	// not yet. With none, anyone but the actor may answer.
	Roles    []string `json:"roles,omitempty"`
	Awaiting []string `json:"awaiting,omitempty"`
	// ApprovedBy lists the ids of those who have approved so far.
	ApprovedBy []string `json:"approved_by,omitempty"`
	// LetThrough means that the action has already been let through under it.
	LetThrough bool `json:"let_through,omitempty"`
}

// UnmarshalJSON does not hold the action to the limits again: one that was
// within them may be larger as JSON.
func (r *Review) UnmarshalJSON(text []byte) error {
	type (
		fields          Review
		uncheckedAction record.Action
	)
	return jsonvalue.Decode(text, &struct {
		*fields
		Action *uncheckedAction `json:"action"`
	}{(*fields)(r), (*uncheckedAction)(&r.Action)})
}

// A Ground is one rule or guard that calls for a person.
type Ground struct {
	// Rule is the rule's id or the guard's name, and empty for the default.
	Rule string `json:"rule"`
	// Version is a hash of its content.
	Version string `json:"version"`
	Reason  string `json:"reason"`
	Role    string `json:"role,omitempty"`
	// Hold means that an approval is for one run. Otherwise it is a fallback
	// Ask, and the answer stands.
	Hold bool `json:"hold"`
}

// An Ask is what a review knows of a fallback Ask beyond its Ground.
type Ask struct {
	Rule    string `json:"rule"`
	Version string `json:"version"`
	Policy  string `json:"policy"`
	// Similar has a key for each effect; equal keys mean similar actions.
	Similar []string `json:"similar"`
	// Answered means that the agent gave usable answers.
	Answered bool `json:"answered,omitempty"`
}

// A Subject is the digests of an action as it was sent and as it would run.
// Attempts with the same Sent share one review.
type Subject struct {
	Sent  string `json:"sent"`
	Final string `json:"final"`
}

// A File is an open review as it is stored.
type File struct {
	Review  Review  `json:"review"`
	Subject Subject `json:"subject"`
	Asks    []Ask   `json:"asks,omitempty"`
	// Early means that it was opened at the first refusal.
	Early bool `json:"early,omitempty"`
	// Prompted means that its holds went to the agent's own dialog.
	Prompted bool `json:"prompted,omitempty"`
	// Reach and For are the narrowest of the approvals so far.
	Reach Reach         `json:"reach,omitempty"`
	For   time.Duration `json:"for,omitempty"`
}

// A slot is the state of one action as it was sent.
type slot struct {
	Review  string    `json:"review,omitempty"`
	Grant   *verdict  `json:"grant,omitempty"`
	Denials []verdict `json:"denials,omitempty"`
}

// A verdict is the answer to a review's holds.
type verdict struct {
	Consent record.Consent `json:"consent"`
	Final   string         `json:"final"`
	Holds   []Ground       `json:"holds"`
	Until   time.Time      `json:"until"`
}

const (
	reviewLife  = 30 * 24 * time.Hour
	verdictLife = 24 * time.Hour
	filePrefix  = "review/"
)

func fileKey(id string) string   { return filePrefix + jsonvalue.Sum(nil, id) }
func slotKey(sent string) string { return "slot/" + sent }

func putSlot(t *state.Txn, sent string, s slot) {
	s.Denials = slices.DeleteFunc(s.Denials, func(v verdict) bool { return !t.Now().Before(v.Until) })
	switch {
	case s.Review != "":
		state.Put(t, slotKey(sent), s, t.Now().Add(reviewLife))
	case s.Grant != nil || len(s.Denials) > 0:
		state.Put(t, slotKey(sent), s, t.Now().Add(verdictLife))
	default:
		t.Delete(slotKey(sent))
	}
}

// current returns the slot of an action, and the review that is open in it.
func current(t *state.Txn, sent string) (s slot, f File, open bool) {
	if s, _ = state.Get[slot](t, slotKey(sent)); s.Review != "" {
		f, open = state.Get[File](t, fileKey(s.Review))
	}
	return s, f, open
}

// Open returns the id of the review that asks what f asks. It reuses the one
// that is open for the action, or else replaces it.
func Open(t *state.Txn, f File) string {
	s, old, open := current(t, f.Subject.Sent)
	if open && old.asksTheSame(f) {
		if f.Review.LetThrough && !old.Review.LetThrough || f.Prompted && !old.Prompted || !f.Early && !slices.EqualFunc(old.Asks, f.Asks, sameAnswers) {
			old.Review.LetThrough, old.Prompted, old.Asks = old.Review.LetThrough || f.Review.LetThrough, f.Prompted, f.Asks
			state.Put(t, fileKey(old.Review.ID), old, old.Review.Expires)
		}
		return old.Review.ID
	}
	if open && !old.Review.LetThrough {
		t.Delete(fileKey(old.Review.ID))
	}

	r := &f.Review
	r.ID, r.Opened, r.Expires = state.NewID("rev-", t.Now()), t.Now().UTC(), t.Now().Add(reviewLife).UTC()
	for _, g := range r.Grounds {
		if g.Role != "" && !slices.Contains(r.Roles, g.Role) {
			r.Roles = append(r.Roles, g.Role)
		}
	}
	r.Awaiting, s.Review = r.Roles, r.ID
	state.Put(t, fileKey(r.ID), f, r.Expires)
	putSlot(t, f.Subject.Sent, s)
	return r.ID
}

// asksTheSame is false for a prompted review and an attempt that waits, since
// approving the first grants nothing.
func (f File) asksTheSame(other File) bool {
	return f.Subject == other.Subject && (!f.Prompted || other.Prompted) &&
		covers(f.Review.Grounds, other.Review.Grounds) && covers(other.Review.Grounds, f.Review.Grounds) &&
		slices.EqualFunc(f.Asks, other.Asks, func(a, b Ask) bool { return slices.Equal(a.Similar, b.Similar) })
}

func sameAnswers(a, b Ask) bool { return a.Answered == b.Answered }

// covers reports whether each of the wanted grounds is among those given,
// however it is worded.
func covers(given, wanted []Ground) bool {
	among := make(map[Ground]bool, len(given))
	for _, g := range given {
		among[Unworded(g)] = true
	}
	return !slices.ContainsFunc(wanted, func(g Ground) bool { return !among[Unworded(g)] })
}

// Unworded returns what is equal for two grounds that are the same reason to ask.
func Unworded(g Ground) Ground {
	g.Reason = ""
	return g
}

// WithdrawEarly closes the review that was opened at the action's first
// refusal, unless the action was let through under it.
func WithdrawEarly(t *state.Txn, sent string) {
	if _, f, open := current(t, sent); open && f.Early && !f.Review.LetThrough {
		closeFile(t, f)
	}
}

// Close closes a review unanswered, if it is still open.
func Close(t *state.Txn, id string) {
	if f, open := state.Get[File](t, fileKey(id)); open {
		closeFile(t, f)
	}
}

// closeFile deletes the review, so that its action is kept no longer.
func closeFile(t *state.Txn, f File) {
	t.Delete(fileKey(f.Review.ID))
	if s, _ := state.Get[slot](t, slotKey(f.Subject.Sent)); s.Review == f.Review.ID {
		s.Review = ""
		putSlot(t, f.Subject.Sent, s)
	}
}

// List returns the open reviews, oldest first: all of them, or if a role is
// given those that await it.
func List(t *state.Txn, role string) (reviews []Review) {
	for _, f := range state.Scan[File](t, filePrefix) {
		if role == "" || slices.Contains(f.Review.Awaiting, role) {
			reviews = append(reviews, f.Review)
		}
	}
	slices.SortFunc(reviews, func(a, b Review) int { return cmp.Or(a.Opened.Compare(b.Opened), cmp.Compare(a.ID, b.ID)) })
	return reviews
}
