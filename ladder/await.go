package ladder

import (
	"context"
	"sync"
	"time"
)

// Await returns a review once it is no longer open, or the context's error. An
// answer through this engine ends the wait at once, and one through another
// engine on the same store within a second. A review that expires is ErrNotFound.
func (e *Engine) Await(ctx context.Context, id string) (Review, error) {
	for pause := 20 * time.Millisecond; ; pause = min(2*pause, time.Second) {
		closed, stop := e.closings.watch(id)
		review, err := e.Review(ctx, id)
		if err != nil || review.Status != ReviewOpen {
			stop()
			return review, err
		}
		select {
		case <-closed:
		case <-time.After(pause):
		case <-ctx.Done():
		}
		stop()
		if err := ctx.Err(); err != nil {
			return review, err
		}
	}
}

// closings wakes those who wait for a review that this engine changes.
type closings struct {
	mu      sync.Mutex
	waiting map[string]map[chan struct{}]bool
}

func (c *closings) watch(review string) (closed <-chan struct{}, stop func()) {
	c.mu.Lock()
	defer c.mu.Unlock()
	signal, signals := make(chan struct{}), c.waiting[review]
	put(&signals, signal, true)
	put(&c.waiting, review, signals)
	return signal, func() {
		c.mu.Lock()
		defer c.mu.Unlock()
		delete(c.waiting[review], signal)
		if len(c.waiting[review]) == 0 {
			delete(c.waiting, review)
		}
	}
}

func (c *closings) wake(review string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for signal := range c.waiting[review] {
		close(signal)
	}
	delete(c.waiting, review)
}
