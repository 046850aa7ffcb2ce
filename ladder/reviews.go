package ladder

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/rungs/rungs/internal/rules"
	"github.com/rungs/rungs/ladder/internal/consent"
	"github.com/rungs/rungs/ladder/store"
	"github.com/rungs/rungs/record"
)

// A ReviewQuery selects a page of open reviews. With no Roles and no Person, it
// selects them all.
type ReviewQuery struct {
	// Roles selects the reviews that still await one of these.
	Roles []string
	// Anyone adds those that need no role, and Person those that this person must confirm.
	Anyone bool
	Person string
	// Limit is the size of a page: 100 if zero, and 1,000 at most.
	Limit int
	// Cursor continues from an earlier page.
	Cursor string
}

// A ReviewPage is part of the answer to a ReviewQuery, oldest first.
type ReviewPage struct {
	Reviews []Review `json:"reviews"`
	// Cursor leads to the next page, and is empty on the last.
	Cursor string `json:"cursor,omitempty"`
}

// Inbox returns a page of open reviews. Its cost does not depend on how many are open.
func (e *Engine) Inbox(ctx context.Context, q ReviewQuery) (ReviewPage, error) {
	if q.Cursor != "" && (len(q.Cursor) != len("rev-")+32 || strings.Trim(q.Cursor, "rv-0123456789abcdef") != "") {
		return ReviewPage{}, store.ErrCursor
	}
	var inboxes []consent.Inbox
	for _, role := range q.Roles {
		inboxes = append(inboxes, consent.OfRole(role))
	}
	if q.Anyone {
		inboxes = append(inboxes, consent.Anyone)
	}
	if q.Person != "" {
		inboxes = append(inboxes, consent.OfPerson(q.Person))
	}
	if inboxes == nil {
		inboxes = append(inboxes, consent.Everything)
	}
	if err := indexFormat1(ctx, e); err != nil {
		return ReviewPage{}, err
	}
	return view(ctx, &e.config, func(ledger *consent.Ledger) ReviewPage {
		reviews, next := ledger.List(inboxes, q.Cursor, Query{Limit: q.Limit}.PageSize())
		page := ReviewPage{make([]Review, len(reviews)), next}
		for i, r := range reviews {
			page.Reviews[i] = reviewOf(r)
		}
		return page
	})
}

// indexFormat1 lets an inbox find the reviews that format 1 left open.
func indexFormat1(ctx context.Context, e *Engine) (err error) {
	for more := true; more && err == nil; {
		err = e.change(ctx, e.zone.Load(), func(ledger *consent.Ledger) (record.Event, error) {
			more = ledger.IndexFormat1()
			if !more {
				return record.Event{}, errNoChange
			}
			return record.Event{}, nil
		})
	}
	return err
}

// Reviews returns all the open reviews, oldest first. Given a role, it returns
// those that still await it. Where there may be many, use Inbox.
func (e *Engine) Reviews(ctx context.Context, role string) (reviews []Review, err error) {
	q := ReviewQuery{Limit: store.MaxPage}
	if role != "" {
		q.Roles = []string{role}
	}
	for {
		page, err := e.Inbox(ctx, q)
		if err != nil {
			return nil, err
		}
		reviews, q.Cursor = append(reviews, page.Reviews...), page.Cursor
		if q.Cursor == "" {
			return reviews, nil
		}
	}
}

// Review returns one review. A closed one is found for 24 hours, or as long as
// its answer lasts. After that, and once it has expired, the error is ErrNotFound.
func (e *Engine) Review(ctx context.Context, id string) (Review, error) {
	review, err := view(ctx, &e.config, func(ledger *consent.Ledger) Review {
		r, _ := ledger.Review(id)
		return reviewOf(r)
	})
	if err == nil && review.ID == "" {
		err = fmt.Errorf("the review %.64q: %w", id, ErrNotFound)
	}
	return review, err
}

// Answer approves or denies a review. The host vouches for who answers.
//
// An approval lets the action that the review shows run once, within 24 hours
// unless the policy says otherwise. A denial blocks it for 24 hours. The answer
// to a fallback Ask can also stand for other actions; see [Reach]. Each required
// role must approve; one denial ends it.
//
// The error is ErrReviewClosed, ErrRole, or ErrOwnAction for the principal and
// for those whom it acted for.
func (e *Engine) Answer(ctx context.Context, id string, a Answer) error {
	by, err := answerer(a.By)
	switch {
	case err != nil:
		return err
	case !slices.Contains([]Reach{"", ReachOnce, ReachSimilar, ReachZone}, a.Reach):
		return fmt.Errorf("%w answer: its reach must be once, similar or zone", ErrInvalid)
	case a.For < 0:
		return fmt.Errorf("%w answer: it cannot stand for a negative time", ErrInvalid)
	}
	return e.change(ctx, e.zone.Load(), func(ledger *consent.Ledger) (record.Event, error) {
		return ledger.Settle(id, consent.Answer{By: by, Approve: a.Approve, Reason: a.Reason, Reach: string(a.Reach), For: a.For})
	})
}

// answerer refuses a chain of principals that lacks an id or never ends.
func answerer(by Principal) (Principal, error) {
	checked, err := (&Action{Name: "answer", Principal: by}).Normalized()
	if err != nil || strings.TrimSpace(by.ID) == "" {
		return by, fmt.Errorf("%w answer: it must be by a principal with an id", ErrInvalid)
	}
	return checked.Principal, nil
}

// Withdraw closes an open review unanswered, as when the agent has given up. A
// later attempt opens another. The error is ErrReviewClosed if it is not open.
func (e *Engine) Withdraw(ctx context.Context, id, by, reason string) error {
	return e.change(ctx, e.zone.Load(), func(ledger *consent.Ledger) (record.Event, error) {
		if !ledger.Close(id, consent.Withdrawn, by) {
			return record.Event{}, ErrReviewClosed
		}
		return record.Event{Kind: record.KindWithdrawal, Subject: id, By: by, Reason: reason}, nil
	})
}

// Retract takes back the answer to a review: a denial, an approval that is not
// yet spent, or a standing answer. Only one who could have given it may. The
// error is ErrNotFound if nothing of the answer is in force.
func (e *Engine) Retract(ctx context.Context, id string, by Principal, reason string) error {
	by, err := answerer(by)
	if err != nil {
		return err
	}
	return e.change(ctx, e.zone.Load(), func(ledger *consent.Ledger) (record.Event, error) {
		found, err := ledger.Retract(id, by)
		if err == nil && !found {
			err = fmt.Errorf("an answer in force for the review %.64q: %w", id, ErrNotFound)
		}
		return record.Event{Kind: record.KindRevocation, Subject: id, By: by.ID, Reason: reason}, err
	})
}

// Proposals lists the policies whose last 20 answered fallback Asks all had
// usable declarations and were all approved, with no declaration contradicted
// since the first. The owner accepts one by setting declarations_decide.
func (e *Engine) Proposals(ctx context.Context) (proposals []Proposal, err error) {
	streaks, err := view(ctx, &e.config, (*consent.Ledger).Proposals)
	for _, streak := range streaks {
		if slices.ContainsFunc(e.zone.Load().Enforced.Entries(), func(rule *rules.Entry) bool {
			return rule.Policy == streak.Policy && rule.Level == rules.HardBlock && !rule.DeclarationsDecide
		}) {
			proposals = append(proposals, Proposal(streak))
		}
	}
	slices.SortFunc(proposals, func(a, b Proposal) int { return cmp.Compare(a.Policy, b.Policy) })
	return proposals, err
}
