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

// Retry calls try until it ends in anything but a conflict.
func Retry(ctx context.Context, try func() error) error {
	for tries := 1; ; tries++ {
		err := try()
		if err == nil || !errors.Is(err, store.ErrConflict) {
			return err
		}
		if tries == maxTries {
			return fmt.Errorf("giving up after %d tries: %w", tries, err)
		}
		// A random pause, growing to 25 ms, keeps rivals from meeting again.
		select {
		case <-time.After(rand.N(50 * time.Microsecond << min(tries, 9))):
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}
