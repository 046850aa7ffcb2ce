package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/rungs/rungs/internal/state"
	"github.com/rungs/rungs/ladder"
	"github.com/rungs/rungs/ladder/observe"
)

// An engineFunc is a command that works on what an enforcement point has stored.
type engineFunc func(ctx context.Context, c *console, engine *ladder.Engine, operands []string) error

// onStore declares the flags that say which store, and runs do on it.
func onStore(flags *flag.FlagSet, do engineFunc) runFunc {
	var config state.Config
	file := flags.String("policy", state.Home("policy.yaml"), "the policy's `file`")
	folder := flags.String("state", state.Home("state"), "the hook's state `folder`")
	flags.StringVar(&config.Store, "store", "", "in place of -state, the `address` of the store of rungs mcp or rungs serve")
	flags.StringVar(&config.DigestKey, "digest-key", "", "with -store, "+digestKeyUsage)
	return func(ctx context.Context, c *console, operands []string) error {
		config, err := existing(config, *folder)
		if err != nil {
			return err
		}
		policy, err := c.loadPolicy(ctx, *file)
		if err != nil {
			return err
		}
		config.Observer = observe.New(homeFolder())
		engine, err := state.Start(ctx, policy, config)
		if err != nil {
			return err
		}
		defer engine.Store.Close()
		return do(ctx, c, engine.Engine, operands)
	}
}

// existing keeps a mistyped path from looking like a store with no reviews.
func existing(config state.Config, folder string) (state.Config, error) {
	database, isFile := strings.CutPrefix(config.Store, "sqlite:")
	if config.Store == "" {
		database, isFile = filepath.Join(folder, state.HookDatabase), true
	}
	if _, err := os.Stat(database); isFile && errors.Is(err, fs.ErrNotExist) {
		return config, fmt.Errorf("%s holds no state: give the -state that is in the agent's settings, or the -store of the proxy or the server", database)
	}
	if config.Store == "" {
		return state.InFolder(folder)
	}
	return config, nil
}
