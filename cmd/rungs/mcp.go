package main

import (
	"context"
	"crypto/rand"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"slices"
	"strings"
	"sync"
	"syscall"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/rungs/rungs/internal/state"
	"github.com/rungs/rungs/ladder"
	"github.com/rungs/rungs/pep/mcpgate"
	"github.com/rungs/rungs/pep/mcpproxy"
)

var mcpCommand = command{
	name: "mcp", operands: "COMMAND [ARGUMENT...]", flagsFirst: true,
	summary: "put an MCP server behind a policy",
	help: `Mcp starts COMMAND, an MCP server that speaks on stdio, and decides each call to it
by the policy that -policy names. A client starts this in the server's place.
SIGHUP reloads the policy.`,
	define: func(f *flag.FlagSet) runFunc {
		var p proxy
		f.StringVar(&p.policy, "policy", "", "the policy `file` (required)")
		f.StringVar(&p.state.Store, "store", "", "the store's `address`: sqlite:PATH or postgres://... (default: rungs/mcp.db in the user's configuration folder)")
		f.StringVar(&p.state.DigestKey, "digest-key", "", digestKeyUsage)
		f.StringVar(&p.caller.Principal.ID, "principal", "agent", "the `id` of who acts")
		listVar(f, &p.caller.Principal.Roles, "role", "a `role` of the principal's")
		p.caller.Scope = scopeFlag(f, "of every action")
		f.StringVar(&p.caller.Session, "session", "", "the session's `id` (default: a new one, whose reviews end with this process)")
		f.StringVar(&p.caller.Playbook, "playbook", "", "the `name` of the playbook that the session follows")
		f.StringVar(&p.caller.Cwd, "cwd", "", "the absolute `folder` from which the server resolves relative paths (default: unknown)")
		f.BoolVar(&p.observe, "observe", true, "take the paths, addresses and commands in a tool's arguments as its effects")
		f.BoolVar(&p.state.Classify, "classify", false, "guess the kind of tools that the policy does not list")
		return p.run
	},
}

type proxy struct {
	policy  string
	state   state.Config
	observe bool
	// caller is what every action starts from.
	caller ladder.Action
}

func (p *proxy) run(ctx context.Context, c *console, operands []string) error {
	if p.policy == "" || len(operands) == 0 || p.caller.Principal.ID == "" {
		return usageError("give -policy and the server's command, and no empty -principal")
	}
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM)
	defer stop()
	// A client that has gone must end the server too, and not only this process.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	hangups := make(chan os.Signal, 1)
	signal.Notify(hangups, syscall.SIGHUP)

	opened := openReviews{}
	// With the outbox, a server on the same store tells its webhook of these reviews.
	options := []ladder.Option{ladder.WithOutbox()}
	if p.caller.Session == "" {
		p.caller.Session = "mcp-" + rand.Text()
		options = append(options, ladder.WithListener(opened.note))
	}
	engine, err := p.start(ctx, c, options)
	if err != nil {
		return err
	}
	defer engine.Store.Close()
	log := c.logger()
	defer opened.withdraw(ctx, engine.Engine, log)

	changed := make(chan struct{}, 1)
	var reloading sync.WaitGroup
	defer reloading.Wait()
	defer stop()
	reloading.Go(func() { p.reloadOn(ctx, c, engine.Engine, hangups, changed) })
	caller := func(context.Context, mcp.Request) (ladder.Action, error) { return p.caller, nil }

	server := exec.Command(operands[0], operands[1:]...)
	server.Stderr = c.stderr
	server.Env = slices.DeleteFunc(os.Environ(), isSecret)
	return mcpproxy.Relay(ctx, mcpproxy.Config{
		In: c.stdin, Out: c.stdout, Server: &mcp.CommandTransport{Command: server},
		Middleware: mcpgate.Middleware(engine.Engine, caller, log), ToolsChanged: changed,
	})
}

// isSecret reports whether a setting of the environment is kept from the server,
// whose tools could use it to approve their own calls or to speak for rungs.
func isSecret(setting string) bool {
	name, _, _ := strings.Cut(setting, "=")
	return slices.Contains([]string{"RUNGS_TOKEN", "RUNGS_REVIEWER_TOKEN", "RUNGS_WEBHOOK_SECRET", "RUNGS_WEBHOOK_URL"}, name)
}

func (p *proxy) start(ctx context.Context, c *console, options []ladder.Option) (*state.Engine, error) {
	policy, err := c.loadPolicy(ctx, p.policy)
	if err != nil {
		return nil, err
	}
	// Not the working folder, which is often the very one that the model may write to.
	if p.state.Store == "" {
		p.state.Store, err = state.ProxyStore()
		if err != nil {
			return nil, fmt.Errorf("give -store, since %w", err)
		}
	}
	if p.observe {
		p.state.Observer = mcpgate.Observer(homeFolder())
	}
	return state.Start(ctx, policy, p.state, options...)
}
