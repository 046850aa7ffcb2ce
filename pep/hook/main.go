// Hook puts a coding agent's tool calls behind a policy. Claude Code, Codex CLI
// or Gemini CLI runs it before and after each call, with the call on stdin.
//
// Start with "hook settings -agent NAME", which prints what to paste into the
// agent's configuration. The manual is docs/hook.md.
package main

import (
	"bufio"
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime/debug"
)

const usage = `Usage:
  hook -agent NAME             answer the event on stdin; the agent runs this
  hook settings -agent NAME    print the settings to paste into the agent's
  hook reviews                 list the reviews that wait for a person
  hook answer ID approve|deny  settle one
  hook journal [ID]            list the latest decisions, or explain one

NAME is claude-code, codex-cli or gemini-cli. Each form takes -policy FILE and
-state DIR, by default ~/.rungs/policy.yaml and ~/.rungs/state.
"hook COMMAND -h" lists a command's other flags.`

// A command is one that a person runs.
type command func(ctx context.Context, line *commandLine, out io.Writer) error

var commands = map[string]command{"settings": settings, "reviews": reviews, "answer": answer, "journal": journal}

func main() {
	// An ordinary call now ends before the first collection, which saves a
	// quarter of its time. The limit is soft, and keeps a large one in bounds.
	debug.SetGCPercent(800)
	debug.SetMemoryLimit(512 << 20)
	os.Exit(run(os.Args[1:]))
}

func run(args []string) int {
	switch {
	case len(args) > 0 && commands[args[0]] != nil:
		return runCommand(args[0], args[1:])
	case len(args) == 1 && args[0] == "help":
		fmt.Println(usage)
		return 0
	}
	if info, err := os.Stdin.Stat(); err == nil && info.Mode()&os.ModeCharDevice != 0 {
		fmt.Fprintf(os.Stderr, "hook: there is no event on stdin.\n\n%s\n", usage)
		return exitRefused
	}
	return serve(args, os.Stdin).send(os.Stdout, os.Stderr)
}

func runCommand(name string, args []string) int {
	line, out := newCommandLine(args), bufio.NewWriter(os.Stdout)
	err := commands[name](context.Background(), line, out)
	if errors.Is(err, flag.ErrHelp) {
		fmt.Fprintf(out, "%s\n\nThe flags of %s:\n", usage, name)
		line.SetOutput(out)
		line.PrintDefaults()
		err = nil
	}
	if err = errors.Join(err, out.Flush()); err != nil {
		fmt.Fprintf(os.Stderr, "hook %s: %s\n", name, printableLines(err.Error()))
		return 1
	}
	return 0
}

// A commandLine has the flags that all forms share.
type commandLine struct {
	*flag.FlagSet
	args []string
	// policy and state are absolute paths once the line is parsed.
	policy, state string
}

func newCommandLine(args []string) *commandLine {
	line := &commandLine{FlagSet: flag.NewFlagSet("hook", flag.ContinueOnError), args: args}
	line.SetOutput(io.Discard)
	var policy, state string
	if home, err := os.UserHomeDir(); err == nil {
		policy, state = filepath.Join(home, ".rungs", "policy.yaml"), filepath.Join(home, ".rungs", "state")
	}
	line.StringVar(&line.policy, "policy", policy, "the policy's `file`")
	line.StringVar(&line.state, "state", state, "the `folder` of the database and the digest key")
	return line
}

// parse returns the operands, which may stand among the flags.
func (c *commandLine) parse(maxOperands int) (operands []string, err error) {
	for err = c.Parse(c.args); err == nil && c.NArg() > 0; err = c.Parse(c.Args()[1:]) {
		if operands = append(operands, c.Arg(0)); len(operands) > maxOperands {
			return nil, fmt.Errorf(`unexpected argument %q: see "hook help"`, c.Arg(0))
		}
	}
	if err != nil {
		return nil, err
	}
	if c.policy == "" || c.state == "" {
		return nil, errors.New("-policy and -state each need a path")
	}
	if c.policy, err = filepath.Abs(c.policy); err != nil {
		return nil, err
	}
	c.state, err = filepath.Abs(c.state)
	return operands, err
}

// spell returns a shell command that runs this program on the same policy and
// state. It leaves out the flags that have their defaults.
func (c *commandLine) spell(words ...string) string {
	for _, name := range []string{"policy", "state"} {
		if f := c.Lookup(name); f.Value.String() != f.DefValue {
			words = append(words, "-"+name, f.Value.String())
		}
	}
	return shellCommand(words...)
}
