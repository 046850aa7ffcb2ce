package state

import (
	"context"
	"errors"
	"fmt"

	"github.com/rungs/rungs/ladder"
)

// StartLoading is [Start] for a process that decides once, and so opens the
// store while its policy loads.
func StartLoading(ctx context.Context, load func() (*ladder.Policy, error), c Config, options ...ladder.Option) (*Engine, error) {
	var e Engine
	opened := make(chan error, 1)
	go func() {
		var err error
		e.Store, err = open(ctx, c.Store)
		opened <- err
	}()
	policy, err := load()
	if notOpen := <-opened; notOpen != nil {
		return nil, errors.Join(err, fmt.Errorf("cannot open the store: %w", notOpen))
	}
	if err == nil {
		err = e.start(policy, c, options)
	}
	if err != nil {
		return nil, errors.Join(err, e.Store.Close())
	}
	return &e, nil
}
