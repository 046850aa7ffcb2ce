package main

import (
	"context"
	"flag"

	"github.com/rungs/rungs/ladder"
)

var rekeyCommand = command{
	name: "rekey", summary: "make a store accept a new digest key",
	help: `A store remembers its digest key, and refuses an engine that has another. Rekey
makes it remember the key that is given now, and journals the change.

What was kept under the old key is then no longer found: approvals, denials,
evidence, and budgets that are counted by a sensitive value. If the old key is
only mislaid, put it back instead.`,
	define: func(flags *flag.FlagSet) runFunc {
		by := flags.String("by", person(), "`who` changes the key")
		reason := flags.String("reason", "", "`why`, for the journal (required)")
		change := onStore(flags, func(ctx context.Context, c *console, engine *ladder.Engine, _ []string) error {
			if err := engine.ChangeDigestKey(ctx, *by, *reason); err != nil {
				return err
			}
			c.say("The store now takes this digest key, and no other.")
			return nil
		})
		return func(ctx context.Context, c *console, operands []string) error {
			if *reason == "" {
				return usageError("give a -reason, since denials and some budgets will be forgotten")
			}
			return change(ctx, c, operands)
		}
	},
}
