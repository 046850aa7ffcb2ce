package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rungs/rungs/ladder"
	"github.com/rungs/rungs/ladder/classify"
	"github.com/rungs/rungs/ladder/observe"
	"github.com/rungs/rungs/ladder/policy"
	"github.com/rungs/rungs/pep/internal/policyfile"
	"github.com/rungs/rungs/pep/internal/state"
)

// The files of the state folder.
const (
	databaseFile = "hook.db"
	keyFile      = "digest.key"
)

// A host is an engine with its state, for the life of one process.
type host struct {
	line *commandLine
	// agent is nil in a command that a person runs.
	agent     *agent
	engine    *ladder.Engine
	store     *state.Store
	digestKey []byte
}

func open(ctx context.Context, line *commandLine, a *agent) (*host, error) {
	h := &host{line: line, agent: a}
	loaded, err := policyfile.Load(line.policy)
	if _, faulty := errors.AsType[policy.Faults](err); faulty {
		return nil, fmt.Errorf("the policy is faulty:\n%w", err)
	} else if err != nil {
		return nil, err
	}
	if err := makePrivate(line.state); err != nil {
		return nil, err
	}
	if h.digestKey, err = state.DigestKey(filepath.Join(line.state, keyFile)); err != nil {
		return nil, err
	}
	database := filepath.Join(line.state, databaseFile)
	if h.store, err = state.Open(ctx, "sqlite:"+database); err != nil {
		return nil, fmt.Errorf("%s: %w", database, err)
	}
	home, _ := os.UserHomeDir() // without one, paths under ~ are unreadable
	options := []ladder.Option{
		ladder.WithStore(h.store), ladder.WithDigestKey(h.digestKey),
		ladder.WithObserver(observe.New(home)), ladder.WithClassifier(classify.New()),
	}
	if a != nil {
		options = append(options, ladder.WithAgent(a.name, a.abilities))
	}
	if h.engine, err = ladder.New(loaded, options...); err != nil {
		return nil, errors.Join(err, h.store.Close())
	}
	return h, nil
}

// openExisting keeps a mistyped folder from looking like one with no reviews.
func openExisting(ctx context.Context, line *commandLine) (*host, error) {
	if _, err := os.Stat(filepath.Join(line.state, databaseFile)); errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%s holds no state: give the -state that is in the agent's settings", line.state)
	}
	return open(ctx, line, nil)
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
		if !strings.HasPrefix(entry.Name(), databaseFile) && !strings.HasPrefix(entry.Name(), keyFile) {
			return fmt.Errorf("%s is open to other users and holds other files: give -state a folder of its own", folder)
		}
	}
	return os.Chmod(folder, 0o700)
}

// protected lists the hook's own files, as named and with their links resolved.
func (h *host) protected() []string {
	paths := []string{h.line.state, executable()}
	for _, name := range h.engine.Policy().Files() {
		paths = append(paths, "/"+name)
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
