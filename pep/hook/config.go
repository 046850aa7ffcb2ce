// Package hook puts a coding agent's tool calls behind a policy. Claude Code,
// Codex CLI or Gemini CLI starts a program before and after each call, with the
// call on standard input. [Run] is that program's work, and [Settings] writes
// what makes an agent start it. docs/hook.md is its manual.
package hook

import (
	"cmp"
	"errors"
	"flag"
	"net/url"
	"path/filepath"
	"strings"
	"time"

	"github.com/rungs/rungs/internal/disk"
	"github.com/rungs/rungs/internal/state"
)

const defaultTimeout = 10 * time.Second

// nobody is the value of -for that names no person.
const nobody = "nobody"

// A Config is the hook's command line.
type Config struct {
	// Agent is claude-code, codex-cli or gemini-cli.
	Agent string
	// Policy is a file, and State the folder of the database and the digest key.
	Policy, State string
	// Store is sqlite:PATH or postgres://..., and takes the place of State.
	// DigestKey is the file of the key that all who use that store share.
	Store, DigestKey string
	// For is the id of the person whom the agent acts for. See [Config.Person].
	For string
	// Timeout is how long the hook may take before it refuses the call.
	Timeout time.Duration
	// Classify installs the built-in Classifier.
	Classify bool
	// Whole keeps each call's input in its record.
	Whole bool
}

// Define declares a flag for each field, and sets the fields to their defaults.
func (c *Config) Define(flags *flag.FlagSet) {
	flags.StringVar(&c.Agent, "agent", "", "the agent's `name`: claude-code, codex-cli or gemini-cli")
	flags.StringVar(&c.Policy, "policy", state.Home("policy.yaml"), "the policy's `file`")
	flags.StringVar(&c.State, "state", state.Home("state"), "the `folder` of the database and the digest key")
	flags.StringVar(&c.Store, "store", "", "in place of -state, the `address` of a shared store: sqlite:PATH or postgres://USER@HOST/DATABASE")
	flags.StringVar(&c.DigestKey, "digest-key", "", "with -store, the `file` of the key that all who use it share")
	flags.StringVar(&c.For, "for", "", "the `id` of the person whom the agent acts for, who cannot then review it (default: with -store, user:LOGIN, and else nobody)")
	flags.DurationVar(&c.Timeout, "timeout", defaultTimeout, "how long the hook may take before it refuses")
	flags.BoolVar(&c.Classify, "classify", false, "guess the kind of tools that neither the Observer nor the policy knows")
	flags.BoolVar(&c.Whole, "whole", false, "keep each call's input in the journal, with any secrets that it holds")
}

// Person returns whom the agent acts for, or "". Nobody may review what was done
// for them, so by default a person is named only in a shared store: a state
// folder is private, and its owner is the only reviewer that it can have.
func (c *Config) Person() string {
	switch {
	case c.For == nobody, c.For == "" && c.Store == "":
		return ""
	case c.For != "":
		return c.For
	}
	return disk.Login() // as rungs answer names the same person
}

// check makes the paths absolute.
func (c *Config) check() error {
	switch {
	case c.Timeout <= 0:
		c.Timeout = defaultTimeout // to read the event, and refuse in its agent's form
		return errors.New("-timeout must be a time such as 10s")
	case c.Policy == "" || cmp.Or(c.Store, c.State) == "":
		return errors.New("-policy and -state each need a path")
	case c.Store == "" && c.DigestKey != "":
		return errors.New("-digest-key goes only with -store")
	case c.Store != "" && c.State != "" && c.State != state.Home("state"):
		return errors.New("give -state or -store, but not both")
	}
	var errs []error
	file, isFile := strings.CutPrefix(c.Store, "sqlite:")
	for _, path := range []*string{&c.Policy, &c.State, &c.DigestKey, &file} {
		if *path != "" {
			absolute, err := filepath.Abs(*path)
			*path, errs = absolute, append(errs, err)
		}
	}
	if isFile {
		c.Store = "sqlite:" + file
	} else if c.Store != "" {
		errs = append(errs, checkAddress(c.Store))
	}
	return errors.Join(errs...)
}

// checkAddress keeps a password out of the agent's settings and of refusals,
// both of which the model reads.
func checkAddress(address string) error {
	parsed, err := url.Parse(address)
	if err != nil || !strings.HasPrefix(parsed.Scheme, "postgres") || parsed.Opaque != "" {
		return errors.New("-store must be sqlite:PATH or postgres://USER@HOST/DATABASE, with no password")
	}
	_, hasPassword := parsed.User.Password()
	if hasPassword || strings.Contains(parsed.RawQuery, "password=") || strings.Contains(parsed.Path+parsed.RawQuery+parsed.Fragment, "@") {
		return errors.New("-store must hold no password, since the agent can read it: put that in ~/.pgpass")
	}
	return nil
}

// storeFlags says where the state is, unless that is the default.
func (c *Config) storeFlags() []string {
	switch {
	case c.DigestKey != "":
		return []string{"-store", c.Store, "-digest-key", c.DigestKey}
	case c.Store != "":
		return []string{"-store", c.Store}
	case c.State != state.Home("state"):
		return []string{"-state", c.State}
	}
	return nil
}

// args leaves the default state and person to be found by each user who runs it.
func (c *Config) args() []string {
	args := append([]string{"hook", "-agent", c.Agent, "-policy", c.Policy}, c.storeFlags()...)
	if c.For != "" {
		args = append(args, "-for", c.For)
	}
	if c.Timeout != defaultTimeout {
		args = append(args, "-timeout", c.Timeout.String())
	}
	if c.Whole {
		args = append(args, "-whole")
	}
	if c.Classify {
		args = append(args, "-classify")
	}
	return args
}

// reviewsCommand leaves out the flags that have their defaults.
func (c *Config) reviewsCommand() string {
	args := []string{"reviews"}
	if c.Policy != state.Home("policy.yaml") {
		args = append(args, "-policy", c.Policy)
	}
	return shellCommand(append(args, c.storeFlags()...)...)
}
