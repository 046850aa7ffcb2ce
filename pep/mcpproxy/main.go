// Command mcp puts any MCP server that speaks on stdio behind a policy. A client
// starts it in the server's place. docs/mcp.md is its manual.
//
//	mcp -policy FILE [flags] COMMAND [ARGUMENT...]
package main

import (
	"context"
	"crypto/rand"
	"errors"
	"flag"
	"fmt"
	"log/slog"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/rungs/rungs/ladder"
	"github.com/rungs/rungs/ladder/classify"
	"github.com/rungs/rungs/pep/internal/policyfile"
	"github.com/rungs/rungs/pep/internal/state"
	"github.com/rungs/rungs/pep/mcpgate"
)

type config struct {
	policy, store, digestKey string
	observe, classify        bool
	// caller is what every action starts from.
	caller  ladder.Action
	command []string
}

func main() {
	if err := run(parseFlags(os.Args[1:])); err != nil {
		fmt.Fprintln(os.Stderr, "mcp:", err)
		os.Exit(1)
	}
}

func parseFlags(args []string) (c config) {
	f := flag.NewFlagSet("mcp", flag.ExitOnError)
	f.StringVar(&c.policy, "policy", "", "the policy `file` (required)")
	f.StringVar(&c.store, "store", "", "the store's `address`: sqlite:PATH or postgres://... (default: rungs/mcp.db in the user's configuration folder)")
	f.StringVar(&c.digestKey, "digest-key", "", "a `file` of at least 16 secret bytes (default: made beside the SQLite file)")
	f.StringVar(&c.caller.Principal.ID, "principal", "agent", "the `id` of who acts")
	f.Func("role", "a `role` of the principal's; may be repeated", func(role string) error {
		c.caller.Principal.Roles = append(c.caller.Principal.Roles, role)
		return nil
	})
	c.caller.Scope = map[string]string{}
	f.Func("scope", "a `dimension=value` of every action; may be repeated", func(pair string) error {
		dimension, value, ok := strings.Cut(pair, "=")
		if c.caller.Scope[dimension] = value; !ok {
			return errors.New("write it as dimension=value")
		}
		return nil
	})
	f.StringVar(&c.caller.Session, "session", "", "the session's `id` (default: a new one)")
	f.StringVar(&c.caller.Playbook, "playbook", "", "the `name` of the playbook that the session follows")
	f.StringVar(&c.caller.Cwd, "cwd", "", "the absolute `folder` from which the server resolves relative paths (default: unknown)")
	f.BoolVar(&c.observe, "observe", true, "take the paths, addresses and commands in a tool's arguments as its effects")
	f.BoolVar(&c.classify, "classify", true, "guess the kind of tools that the policy does not list")
	f.Usage = func() {
		fmt.Fprintln(f.Output(), "Usage: mcp -policy FILE [flags] COMMAND [ARGUMENT...]")
		f.PrintDefaults()
	}
	_ = f.Parse(args) // it exits on an error
	if c.command = f.Args(); c.policy == "" || len(c.command) == 0 || c.caller.Principal.ID == "" {
		f.Usage()
		os.Exit(2)
	}
	if c.caller.Session == "" {
		c.caller.Session = "mcp-" + rand.Text()
	}
	return c
}

func run(c config) error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	// A client that has gone must end the server too, and not only this process.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)

	policy, err := policyfile.Load(c.policy)
	if err != nil {
		return err
	}
	store, err := c.openStore(ctx)
	if err != nil {
		return err
	}
	defer store.Close()
	engine, err := c.newEngine(policy, store)
	if err != nil {
		return err
	}
	caller := func(context.Context, mcp.Request) (ladder.Action, error) { return c.caller, nil }
	middleware := mcpgate.Middleware(engine, caller, slog.New(slog.NewTextHandler(os.Stderr, nil)))

	command := exec.Command(c.command[0], c.command[1:]...)
	command.Stderr = os.Stderr
	// With a reviewer's token, the server's tools could approve their own calls.
	command.Env = slices.DeleteFunc(os.Environ(), func(setting string) bool {
		return strings.HasPrefix(setting, "RUNGS_TOKEN=") || strings.HasPrefix(setting, "RUNGS_REVIEWER_TOKEN=")
	})
	return relay(ctx, &mcp.StdioTransport{}, &mcp.CommandTransport{Command: command}, middleware)
}

// openStore has no default in the working folder, which is often the very one
// that the server lets the model write to.
func (c config) openStore(ctx context.Context) (*state.Store, error) {
	if c.store == "" {
		folder, err := os.UserConfigDir()
		if err != nil {
			return nil, fmt.Errorf("give -store, since %w", err)
		}
		c.store = "sqlite:" + filepath.Join(folder, "rungs", "mcp.db")
	}
	return state.Open(ctx, c.store)
}

func (c config) newEngine(policy *ladder.Policy, store *state.Store) (*ladder.Engine, error) {
	key, err := store.DigestKey(c.digestKey)
	if err != nil {
		return nil, err
	}
	options := []ladder.Option{ladder.WithStore(store), ladder.WithDigestKey(key)}
	if c.observe {
		home, _ := os.UserHomeDir() // without one, paths under ~ are unreadable
		options = append(options, ladder.WithObserver(mcpgate.Observer(home)))
	}
	if c.classify {
		options = append(options, ladder.WithClassifier(classify.New()))
	}
	return ladder.New(policy, options...)
}
