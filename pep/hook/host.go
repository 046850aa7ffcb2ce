package hook

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/rungs/rungs/internal/disk"
	"github.com/rungs/rungs/internal/printable"
	"github.com/rungs/rungs/internal/state"
	"github.com/rungs/rungs/ladder"
	"github.com/rungs/rungs/ladder/observe"
)

// A host is an engine with its state, for the life of one process.
type host struct {
	config Config
	agent  *agent
	engine *state.Engine
}

func open(ctx context.Context, c Config, a *agent) (*host, error) {
	stored, err := c.stored()
	if err != nil {
		return nil, err
	}
	home, _ := os.UserHomeDir() // without one, paths under ~ are unreadable
	stored.Observer, stored.Classify = observe.New(home), c.Classify
	// With the outbox, a server on the same store tells its webhook of these reviews.
	options := []ladder.Option{ladder.WithAgent(a.Name, a.abilities), ladder.WithOutbox()}
	if c.Whole {
		options = append(options, ladder.WithWholeActions())
	}
	var faults error
	engine, err := state.StartLoading(ctx, func() (loaded *ladder.Policy, _ error) {
		loaded, faults = disk.LoadPolicy(ctx, c.Policy)
		return loaded, faults
	}, stored, options...)
	if faults != nil {
		return nil, fmt.Errorf("the policy does not load:\n%w", faults)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", cmp.Or(c.Store, c.State), err)
	}
	return &host{c, a, engine}, nil
}

func (c *Config) stored() (state.Config, error) {
	if c.Store != "" {
		return state.Config{Store: c.Store, DigestKey: c.DigestKey}, nil
	}
	if err := makePrivate(c.State); err != nil {
		return state.Config{}, err
	}
	return state.InFolder(c.State)
}

func (h *host) warnings() (text string) {
	for _, warning := range disk.Warnings(h.engine.Policy()) {
		text += "rungs: warning: " + printable.Text(warning) + "\n"
	}
	return text
}

// makePrivate leaves alone a folder that has other uses, such as /tmp.
func makePrivate(folder string) error {
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return err
	}
	info, err := os.Stat(folder)
	if err != nil || info.Mode().Perm()&0o077 == 0 {
		return err
	}
	entries, err := os.ReadDir(folder)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		if !strings.HasPrefix(entry.Name(), state.HookDatabase) && !strings.HasPrefix(entry.Name(), state.HookKey) {
			return fmt.Errorf("%s is open to other users and holds other files: give -state a folder of its own", folder)
		}
	}
	return os.Chmod(folder, 0o700)
}

// executable prefers the path that the program was called by, which may be a
// link that outlasts an upgrade.
func executable() string {
	if path, err := os.Executable(); err == nil && !filepath.IsAbs(os.Args[0]) {
		return path
	}
	return filepath.Clean(os.Args[0])
}
