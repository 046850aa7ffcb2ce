package state

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"time"

	"github.com/rungs/rungs/ladder/store"
)

// maxTries is generous: each conflict means that another commit got through.
const maxTries = 100

// Retry calls try until it ends in anything but a conflict, taking its turn after the first.
func (t *Turn) Retry(ctx context.Context, try func() error) error {
	defer t.Yield()
	for tries := 1; ; tries++ {
		err := try()
		if err == nil || !errors.Is(err, store.ErrConflict) {
			return err
		}
		if tries == maxTries {
			return fmt.Errorf("giving up after %d tries: %w", tries, err)
		}
		if t.take(ctx, true) {
			continue
		}
		// A random pause, growing to 25 ms, keeps other processes from meeting again.
		select {
		case <-time.After(rand.N(50 * time.Microsecond << min(tries, 9))):
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}
