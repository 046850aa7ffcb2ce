// Package hook puts a coding agent's tool calls behind a policy. Claude Code,
// Codex CLI or Gemini CLI starts a program before and after each call, with the
// call on standard input. [Run] is that program's work, and [Settings] writes
// what makes an agent start it. docs/hook.md is its manual.
package hook

import (
	"errors"
	"flag"
	"path/filepath"
	"time"

	"github.com/rungs/rungs/internal/state"
)

const defaultTimeout = 10 * time.Second

// A Config is the hook's command line.
type Config struct {
	// Agent is claude-code, codex-cli or gemini-cli.
	Agent string
	// Policy is a file, and State the folder of the database and the digest key.
	Policy, State string
	// Timeout is how long the hook may take before it refuses the call.
	Timeout time.Duration
	// Classify installs the built-in Classifier.
	Classify bool
}

// Define declares a flag for each field, and sets the fields to their defaults.
func (c *Config) Define(flags *flag.FlagSet) {
	flags.StringVar(&c.Agent, "agent", "", "the agent's `name`: claude-code, codex-cli or gemini-cli")
	flags.StringVar(&c.Policy, "policy", state.Home("policy.yaml"), "the policy's `file`")
	flags.StringVar(&c.State, "state", state.Home("state"), "the `folder` of the database and the digest key")
	flags.DurationVar(&c.Timeout, "timeout", defaultTimeout, "how long the hook may take before it refuses")
	flags.BoolVar(&c.Classify, "classify", false, "guess the kind of tools that neither the Observer nor the policy knows")
}

// check makes the paths absolute.
func (c *Config) check() error {
	switch {
	case c.Timeout <= 0:
		c.Timeout = defaultTimeout // to read the event, and refuse in its agent's form
		return errors.New("-timeout must be a time such as 10s")
	case c.Policy == "" || c.State == "":
		return errors.New("-policy and -state each need a path")
	}
	var errs [2]error
	c.Policy, errs[0] = filepath.Abs(c.Policy)
	c.State, errs[1] = filepath.Abs(c.State)
	return errors.Join(errs[:]...)
}

// reviewsCommand leaves out the flags that have their defaults.
func (c *Config) reviewsCommand() string {
	if c.Policy == state.Home("policy.yaml") && c.State == state.Home("state") {
		return shellCommand("reviews")
	}
	return shellCommand("reviews", "-policy", c.Policy, "-state", c.State)
}
