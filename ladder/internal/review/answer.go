package review

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/rungs/rungs/ladder/internal/state"
	"github.com/rungs/rungs/record"
)

// An Answer is a person's reply to a review.
type Answer struct {
	By      record.Principal `json:"by"`
	Approve bool             `json:"approve"`
	// Reason goes into the journal.
	Reason string `json:"reason,omitempty"`
	// Reach is which actions the answer to a fallback Ask stands for. Omitted: similar.
	Reach Reach `json:"reach,omitempty"`
	// For is how long that answer stands. Omitted: 30 days.
	For time.Duration `json:"for,omitempty"`
}

// A Reach is which actions a standing answer is for.
type Reach string

// The reaches.
const (
	Similar Reach = "similar"
	Zone    Reach = "zone"
)

// The ways in which an answer is turned down.
var (
	ErrClosed    = errors.New("the review is closed, or never existed")
	ErrOwnAction = errors.New("nobody answers a review of their own action")
	ErrRole      = errors.New("the answer is not by a role that the review requires")
)

const standingLife = 30 * 24 * time.Hour

// Settle applies an answer, and returns its entry for the journal. An approval
// leaves the review open while other roles are awaited; a denial ends it.
func Settle(t *state.Txn, id string, a Answer) (record.Event, error) {
	f, open := state.Get[File](t, fileKey(id))
	if !open {
		return record.Event{}, cmp.Or(t.Err(), ErrClosed)
	}
	r := &f.Review
	if err := r.admits(a.By); err != nil {
		return record.Event{}, err
	}
	a.Reach, a.For = cmp.Or(a.Reach, Similar), cmp.Or(a.For, standingLife)
	consent := record.Consent{Review: id, By: []string{a.By.ID}, Approved: a.Approve}
	event := record.Event{Kind: record.KindAnswer, Subject: id, By: a.By.ID, Reason: a.Reason, Result: "denied"}
	if a.Approve {
		a = f.approve(a)
		consent.By, event.Result = r.ApprovedBy, "approved"
	}
	for _, g := range r.Grounds {
		event.Rules = append(event.Rules, cmp.Or(g.Rule, "default"))
	}
	if len(f.Asks) > 0 {
		event.Reach, event.Expires = string(a.Reach), t.Now().Add(a.For)
	}
	if a.Approve && len(r.Awaiting) > 0 {
		state.Put(t, fileKey(id), f, r.Expires)
		return event, nil
	}
	closeFile(t, f)
	settleHolds(t, f, consent)
	settleAsks(t, f.Asks, consent, a)
	tally(t, f.Asks, a.Approve)
	return event, nil
}

// admits counts an action as the own of all for whom it was done, too.
func (r *Review) admits(by record.Principal) error {
	for answerer := &by; answerer != nil; answerer = answerer.OnBehalfOf {
		for actor := &r.Action.Principal; actor != nil; actor = actor.OnBehalfOf {
			if answerer.ID == actor.ID {
				return ErrOwnAction
			}
		}
	}
	if len(r.Roles) > 0 && !slices.ContainsFunc(by.Roles, func(role string) bool { return slices.Contains(r.Roles, role) }) {
		return fmt.Errorf("%w: %s", ErrRole, strings.Join(r.Roles, ", "))
	}
	return nil
}

// approve adds an approval, and returns it narrowed by those before it.
func (f *File) approve(a Answer) Answer {
	r := &f.Review
	if len(r.ApprovedBy) > 0 {
		if a.For = min(a.For, f.For); f.Reach != Zone {
			a.Reach = Similar
		}
	}
	f.Reach, f.For = a.Reach, a.For
	if !slices.Contains(r.ApprovedBy, a.By.ID) {
		r.ApprovedBy = append(r.ApprovedBy, a.By.ID)
	}
	r.Awaiting = slices.DeleteFunc(r.Awaiting, func(role string) bool { return slices.Contains(a.By.Roles, role) })
	return a
}
