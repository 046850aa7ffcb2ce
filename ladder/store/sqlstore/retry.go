package sqlstore

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"time"
)

// A plainly opened SQLite does not wait for a lock, so waiting is done here.
// Pauses stay short: with long ones, a busy process would starve the others.
const (
	firstPause   = 200 * time.Microsecond
	longestPause = 10 * time.Millisecond
	maxAttempts  = 5000
	maxWait      = 20 * time.Second
)

// retry calls attempt until it ends in something other than a transient error.
func retry(ctx context.Context, doing string, attempt func() error) error {
	began, pause := time.Now(), firstPause
	for attempts := 1; ; attempts++ {
		err := attempt()
		switch {
		case err == nil:
			return nil
		case ctx.Err() != nil && !errors.Is(err, ctx.Err()):
			return fmt.Errorf("sqlstore: %s: %w: %w", doing, ctx.Err(), err)
		case stateOf(err) == "26000" || stateOf(err) == "42P05": // a prepared statement is absent, or is there twice
			return fmt.Errorf("sqlstore: %s: %w; behind a pooler, set default_query_exec_mode=cache_describe", doing, err)
		case !transient(err):
			return fmt.Errorf("sqlstore: %s: %w", doing, err)
		case attempts == maxAttempts || time.Since(began) > maxWait:
			return fmt.Errorf("sqlstore: %s: the database is still busy after %d attempts: %w", doing, attempts, err)
		}
		if ended := sleep(ctx, rand.N(pause)); ended != nil {
			return fmt.Errorf("sqlstore: %s: %w: %w", doing, ended, err)
		}
		pause = min(2*pause, longestPause)
	}
}

func sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-time.After(d):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
