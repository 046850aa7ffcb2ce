package main

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/rungs/rungs/internal/state"
	"github.com/rungs/rungs/ladder"
)

// An engineFunc is a command that works on what an enforcement point has stored.
type engineFunc func(ctx context.Context, c *console, engine *ladder.Engine, operands []string) error

// onStore declares the flags that say which one store, and runs do on it.
func onStore(flags *flag.FlagSet, do engineFunc) runFunc {
	file := flags.String("policy", "", "the policy's `file` (default: ~/.rungs/policy.yaml, or with -store the one that it last used)")
	folder := flags.String("state", state.Home("state"), "the hook's state `folder`")
	address := flags.String("store", "", "in place of -state, the `address` of the store of rungs mcp, rungs serve or your own program")
	key := flags.String("digest-key", "", "with -store, "+digestKeyUsage)
	return func(ctx context.Context, c *console, operands []string) error {
		at := hookPlace(*folder)
		if *address != "" {
			at = place{"store", *address, *key}
		}
		// Only this command gives a store a key that it does not know.
		if flags.Name() == "rekey" && *key == "" {
			if err := at.makeKey(); err != nil {
				return err
			}
		}
		store, err := at.attach(ctx)
		if err != nil {
			return err
		}
		defer store.Close()
		engine, err := oneEngine(ctx, c, store, *file, *address == "")
		if err != nil {
			return err
		}
		return do(ctx, c, engine, operands)
	}
}

func oneEngine(ctx context.Context, c *console, store *state.Attached, file string, isHooks bool) (*ladder.Engine, error) {
	if file == "" && !isHooks {
		namespaces, err := store.Namespaces(ctx)
		if err != nil {
			return nil, err
		}
		if len(namespaces) != 1 {
			return nil, usageError(fmt.Sprintf("give -policy: the store has the zones %q", namespaces))
		}
		return store.Latest(ctx, namespaces[0])
	}
	if file == "" {
		file = state.Home("policy.yaml")
	}
	policy, err := c.loadPolicy(ctx, file)
	if err != nil {
		return nil, err
	}
	return store.Engine(policy.Zone(), policy)
}

// A place is where a program keeps its state.
type place struct{ name, address, digestKey string }

func hookPlace(folder string) place {
	return place{"hook", "sqlite:" + filepath.Join(folder, state.HookDatabase), filepath.Join(folder, state.HookKey)}
}

var errNoState = errors.New("holds no state: give the -state that is in the agent's settings, or the -store of the proxy or the server")

// database keeps a mistyped path from looking like a store with no reviews. It
// is empty for PostgreSQL.
func (p place) database() (string, error) {
	file, isFile := strings.CutPrefix(p.address, "sqlite:")
	if !isFile {
		return "", nil
	}
	if _, err := os.Stat(file); errors.Is(err, fs.ErrNotExist) {
		return "", fmt.Errorf("%s %w", file, errNoState)
	}
	return file, nil
}

func (p place) makeKey() error {
	file, err := p.database()
	if file == "" {
		return cmp.Or[error](err, usageError("with PostgreSQL, give -digest-key"))
	}
	return state.MakeDigestKey(cmp.Or(p.digestKey, file+".digest-key"))
}

func (p place) attach(ctx context.Context) (*state.Attached, error) {
	if _, err := p.database(); err != nil {
		return nil, err
	}
	return state.Attach(ctx, p.address, p.digestKey, func(policy *ladder.Policy) []ladder.Option {
		return failingHost(&console{stderr: io.Discard}, policy, false)
	})
}
