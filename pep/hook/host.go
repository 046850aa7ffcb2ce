package hook

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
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
	loaded, err := disk.LoadPolicy(ctx, c.Policy)
	if err != nil {
		return nil, fmt.Errorf("the policy does not load:\n%w", err)
	}
	if err := makePrivate(c.State); err != nil {
		return nil, err
	}
	stored, err := state.InFolder(c.State)
	if err != nil {
		return nil, err
	}
	home, _ := os.UserHomeDir() // without one, paths under ~ are unreadable
	stored.Observer, stored.Classify = observe.New(home), c.Classify
	engine, err := state.Start(ctx, loaded, stored, ladder.WithAgent(a.name, a.abilities))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", c.State, err)
	}
	return &host{c, a, engine}, nil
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

// protected lists the hook's own files, as named and with their links resolved.
func (h *host) protected() []string {
	paths, files := []string{h.config.State, executable()}, h.engine.Policy().Files()
	for _, name := range files {
		// The loader has followed the links in the policy's folder, which the agent may not.
		relative, _ := filepath.Rel(filepath.Dir(files[0]), name)
		paths = append(paths, disk.Path(name), filepath.Join(filepath.Dir(h.config.Policy), relative))
	}
	for _, path := range paths {
		if resolved, err := filepath.EvalSymlinks(path); err == nil {
			paths = append(paths, resolved)
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

// executable prefers the path that the program was called by, which may be a
// link that outlasts an upgrade.
func executable() string {
	if path, err := os.Executable(); err == nil && !filepath.IsAbs(os.Args[0]) {
		return path
	}
	return filepath.Clean(os.Args[0])
}
