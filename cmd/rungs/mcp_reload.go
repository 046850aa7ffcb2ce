package main

import (
	"context"
	"os"

	"github.com/rungs/rungs/ladder"
	"github.com/rungs/rungs/ladder/policy"
)

// reloadOn reads the policy again at each signal, and says on changed when it
// has put another in force.
func (p *proxy) reloadOn(ctx context.Context, c *console, engine *ladder.Engine, signals <-chan os.Signal, changed chan<- struct{}) {
	log := c.logger()
	for {
		select {
		case <-signals:
		case <-ctx.Done():
			return
		}
		old := engine.Policy()
		next, err := c.loadPolicy(ctx, p.policy)
		differs := err == nil && next.Version() != old.Version()
		if differs {
			err = engine.Swap(ctx, next, "mcp", "SIGHUP")
		}
		if err != nil {
			log.Error("reload failed: the old policy stays", "error", err)
			continue
		}
		for _, removed := range policy.Removed(old, next) {
			log.Warn("the new policy enforces less", "removed", removed)
		}
		log.Info("reloaded", "policy", next.Version())
		if differs && len(changed) == 0 { // one notice that is still to be sent serves for both
			changed <- struct{}{}
		}
	}
}
