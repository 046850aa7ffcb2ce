package main

import (
	"context"
	"errors"
	"log/slog"
	"maps"
	"slices"
	"time"

	"github.com/rungs/rungs/ladder"
)

const withdrawalTime = 5 * time.Second

// openReviews is the ids of the reviews of a session that ends with this process.
// An approval serves only its own session, so nobody should be left to give one.
type openReviews map[string]bool

func (o openReviews) note(_ context.Context, event ladder.Event) {
	if event.Kind == ladder.ReviewOpened {
		o[event.Review] = true
	}
}

// withdraw is for when no more is being decided. It leaves the reviews of calls
// that have run, which a person is still to look at.
func (o openReviews) withdraw(ctx context.Context, engine *ladder.Engine, log *slog.Logger) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), withdrawalTime)
	defer cancel()
	if engine.Flush(ctx) != nil {
		return
	}
	for _, id := range slices.Sorted(maps.Keys(o)) {
		review, err := engine.Review(ctx, id)
		if err == nil && review.LetThrough {
			continue
		}
		if err == nil {
			err = engine.Withdraw(ctx, id, "mcp", "Its session ended with the proxy.")
		}
		if err == nil {
			log.Warn("withdrew a review, since its session has ended; give -session to keep reviews across restarts", "review", id)
		} else if !errors.Is(err, ladder.ErrReviewClosed) && !errors.Is(err, ladder.ErrNotFound) {
			log.Error("cannot withdraw a review", "review", id, "error", err)
		}
	}
}
