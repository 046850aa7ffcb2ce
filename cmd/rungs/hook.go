package main

import (
	"context"
	"flag"
	"fmt"
	"io"
	"os"

	_ "github.com/rungs/rungs/cmd/rungs/internal/hookgc"
	"github.com/rungs/rungs/pep/hook"
)

var hookCommand = command{
	name: "hook", summary: "decide a coding agent's tool call; the agent runs this",
	help: `Hook answers the event on standard input, which an agent sends before or after a
tool call. To install it, see: rungs init -h`,
	define: func(flags *flag.FlagSet) runFunc {
		new(hook.Config).Define(flags)
		return func(context.Context, *console, []string) error { return usageError("give -agent") }
	},
}

// answerEvent leaves the flags to the hook, which must refuse in the agent's
// own form when they are wrong.
func answerEvent(ctx context.Context, c *console, args []string) int {
	if file, ok := c.stdin.(*os.File); ok {
		if info, err := file.Stat(); err == nil && info.Mode()&os.ModeCharDevice != 0 {
			c.note("there is no event on stdin; see rungs hook -h")
			return exitTrouble
		}
	}
	return hook.Run(ctx, args, c.stdin, c.stdout, c.stderr)
}

var settingsCommand = command{
	name: "hook settings", summary: "print the settings that put an agent behind the hook",
	help: `Settings checks the policy, and prints JSON to merge into the settings of the
agent that -agent names. It edits no configuration.`,
	define: func(flags *flag.FlagSet) runFunc {
		var config hook.Config
		config.Define(flags)
		return func(ctx context.Context, c *console, _ []string) error {
			text, err := hook.Settings(ctx, config, c.stderr)
			if err == nil {
				c.say("%s", text)
			}
			return err
		}
	},
}

// hookFlags reads the flags of a hook in an agent's settings.
func hookFlags(args []string) (hook.Config, *flag.FlagSet, error) {
	var config hook.Config
	flags := flag.NewFlagSet("hook", flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	config.Define(flags)
	err := flags.Parse(args)
	if err == nil && flags.NArg() > 0 {
		err = fmt.Errorf("unexpected argument %q", flags.Arg(0))
	}
	return config, flags, err
}
