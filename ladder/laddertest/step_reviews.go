package laddertest

import (
	"context"
	"errors"
	"slices"

	"github.com/rungs/rungs/ladder"
)

func (r *reader) answer(n *node) operation {
	var a ladder.Answer
	r.object(n, "answer", keys{
		"by":      into(&a.By, r.principal),
		"approve": into(&a.Approve, r.boolean),
		"reason":  into(&a.Reason, r.text),
		"reach": func(n *node) {
			a.Reach = ladder.Reach(r.word(n, words(ladder.ReachOnce, ladder.ReachSimilar, ladder.ReachZone)...))
		},
		"for": into(&a.For, r.duration),
	})
	if !slices.ContainsFunc(n.fields, func(f field) bool { return f.key.text == "approve" }) {
		r.fault(n, "an answer needs approve: true or approve: false")
	}
	return onReview(func(ctx context.Context, s *session) error { return s.engine.Answer(ctx, s.review, a) })
}

func (r *reader) withdraw(n *node) operation {
	by, reason := r.authorship(n, "withdraw", "A case withdraws it.")
	return onReview(func(ctx context.Context, s *session) error { return s.engine.Withdraw(ctx, s.review, by.ID, reason) })
}

func (r *reader) retract(n *node) operation {
	by, reason := r.authorship(n, "retract", "A case retracts it.")
	return onReview(func(ctx context.Context, s *session) error { return s.engine.Retract(ctx, s.review, by, reason) })
}

func onReview(do operation) operation {
	return func(ctx context.Context, s *session) error {
		if s.review == "" {
			return errors.New("no decision has named a review")
		}
		return do(ctx, s)
	}
}
