package ladder

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/rungs/rungs/internal/rules"
	"github.com/rungs/rungs/ladder/internal/review"
	"github.com/rungs/rungs/ladder/internal/state"
	"github.com/rungs/rungs/record"
)

// Reviews returns the open reviews, oldest first. Given a role, it returns that
// role's inbox: the reviews that still await it.
func (e *Engine) Reviews(ctx context.Context, role string) ([]Review, error) {
	return view(ctx, e, func(t *state.Txn) []Review { return review.List(t, role) })
}

// Answer approves or denies a review. The host vouches for who answers.
//
// For a hold, approval lets that exact final action through once, and denial
// blocks it, within 24 hours. For a fallback Ask, the answer stands for that
// version of the rule. Each required role must approve; one denial ends it.
//
// The error is ErrReviewClosed, ErrRole, or ErrOwnAction for the principal and
// for those whom it acted for.
func (e *Engine) Answer(ctx context.Context, id string, a Answer) error {
	// Normalising refuses a chain of principals that lacks an id or never ends.
	by, err := (&Action{Name: "answer", Principal: a.By}).Normalized()
	switch {
	case err != nil:
		return fmt.Errorf("%w answer: it must be by a principal with an id", ErrInvalid)
	case a.Reach != "" && a.Reach != ReachSimilar && a.Reach != ReachZone:
		return fmt.Errorf("%w answer: its reach must be similar or zone", ErrInvalid)
	case a.For < 0:
		return fmt.Errorf("%w answer: it cannot stand for a negative time", ErrInvalid)
	}
	a.By = by.Principal
	return e.change(ctx, e.zone.Load(), func(t *state.Txn) (record.Event, error) { return review.Settle(t, id, a) })
}

// Proposals lists the policies whose last 20 answered fallback Asks all had
// usable declarations and were all approved, with no declaration contradicted
// since the first. The owner accepts one by setting declarations_decide.
func (e *Engine) Proposals(ctx context.Context) ([]Proposal, error) {
	proposals, err := view(ctx, e, review.Proposals)
	enforced := e.zone.Load().Enforced.Entries()
	proposals = slices.DeleteFunc(proposals, func(p Proposal) bool {
		return !slices.ContainsFunc(enforced, func(rule *rules.Entry) bool {
			return rule.Policy == p.Policy && rule.Level == rules.HardBlock && !rule.DeclarationsDecide
		})
	})
	slices.SortFunc(proposals, func(a, b Proposal) int { return cmp.Compare(a.Policy, b.Policy) })
	return proposals, err
}
