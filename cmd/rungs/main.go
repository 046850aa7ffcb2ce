// Rungs lints and tests policies, enforces them for coding agents, MCP servers
// and HTTP callers, and lets a person answer reviews and read the records.
//
// Run it with -h, or see docs/tool.md.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/rungs/rungs/internal/disk"
)

// The exit codes.
const (
	exitOK      = 0
	exitFound   = 1
	exitTrouble = 2
)

// errFound means that a command did its job, and has printed what is wrong.
var errFound = errors.New("found something")

// A usageError is a mistake in the command line.
type usageError string

func (e usageError) Error() string { return string(e) }

type command struct {
	// name may be two words. A command with no operands is given none.
	name, operands, summary, help string
	// define declares the flags, and returns what runs once they are parsed.
	define func(*flag.FlagSet) runFunc
	// flagsFirst leaves alone the flags that follow an operand: they are another program's.
	flagsFirst bool
}

type runFunc func(ctx context.Context, c *console, operands []string) error

// commands is in the order of the help screen.
func commands() []command {
	return []command{
		initCommand, doctorCommand, lintCommand, testCommand, decideCommand,
		hookCommand, settingsCommand, mcpCommand, serveCommand,
		inboxCommand, tokenCommand, reviewsCommand, answerCommand, overrideCommand, journalCommand,
		explainCommand, verifyCommand, auditCommand, replayCommand, jwksCommand, rekeyCommand,
		completionCommand(), versionCommand,
	}
}

func main() {
	os.Exit(run(context.Background(), os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}

func isHelp(arg string) bool { return slices.Contains([]string{"-h", "-help", "--help", "help"}, arg) }

func run(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	c := &console{stdin: stdin, stdout: stdout, stderr: stderr}
	switch {
	case len(args) == 0:
		fmt.Fprint(stderr, overview())
		return exitTrouble
	case isHelp(args[0]) && len(args) == 1:
		fmt.Fprint(stdout, overview())
		return exitOK
	case isHelp(args[0]):
		args = append(slices.Clone(args[1:]), "-h")
	case args[0] == "hook" && len(args) > 1 && args[1] != "settings" && !isHelp(args[1]):
		return answerEvent(ctx, c, args[1:])
	}
	cmd, rest := find(args)
	if cmd.name == "" {
		c.note("there is no command %q; see rungs -h", args[0])
		return exitTrouble
	}
	err := cmd.run(ctx, c, rest)
	_, misused := errors.AsType[usageError](err)
	switch {
	case c.writeErr != nil:
		c.note("%v", c.writeErr)
	case err == nil:
		return exitOK
	case errors.Is(err, errFound):
		return exitFound
	case misused:
		c.note("%v; see rungs %s -h", err, cmd.name)
	default:
		c.note("%s", disk.Shorten(err.Error()))
	}
	return exitTrouble
}

// find returns the last command whose name args start with, and what follows the name.
func find(args []string) (found command, rest []string) {
	for _, cmd := range commands() {
		if name := strings.Fields(cmd.name); slices.Equal(name, args[:min(len(name), len(args))]) {
			found, rest = cmd, args[len(name):]
		}
	}
	return found, rest
}

func overview() string {
	var text strings.Builder
	text.WriteString("Rungs decides whether an action may run.\n\nUsage: rungs COMMAND [flags] [operands]\n\n")
	for _, cmd := range commands() {
		fmt.Fprintf(&text, "  %-14s %s\n", cmd.name, cmd.summary)
	}
	text.WriteString(`
The exit code is 0 if all is well, 1 if the command found something wrong, and 2
if it could not do its job. For one command's flags, run: rungs COMMAND -h
`)
	return text.String()
}

func (cmd command) flags() (*flag.FlagSet, runFunc) {
	flags := flag.NewFlagSet(cmd.name, flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	return flags, cmd.define(flags)
}

func (cmd command) run(ctx context.Context, c *console, args []string) error {
	flags, do := cmd.flags()
	operands, err := parse(flags, args, cmd.flagsFirst)
	switch {
	case errors.Is(err, flag.ErrHelp):
		fmt.Fprintf(c.stdout, "Usage: rungs %s [flags] %s\n\n%s\n\n", cmd.name, cmd.operands, cmd.help)
		flags.SetOutput(c.stdout)
		flags.PrintDefaults()
		return nil
	case err != nil:
		return usageError(err.Error())
	case cmd.operands == "" && len(operands) > 0:
		return usageError(fmt.Sprintf("unexpected argument %q", operands[0]))
	}
	return do(ctx, c, operands)
}

// parse also takes flags that follow an operand, where people often put them.
func parse(flags *flag.FlagSet, args []string, flagsFirst bool) (operands []string, err error) {
	for {
		if err := flags.Parse(args); err != nil {
			return nil, err
		}
		rest := flags.Args()
		if taken := len(args) - len(rest); flagsFirst || len(rest) == 0 || taken > 0 && args[taken-1] == "--" {
			return append(operands, rest...), nil
		}
		operands, args = append(operands, rest[0]), rest[1:]
	}
}

// listVar declares a flag that may be repeated.
func listVar(flags *flag.FlagSet, list *[]string, name, usage string) {
	flags.Func(name, usage+"; may be repeated", func(value string) error {
		*list = append(*list, value)
		return nil
	})
}

func scopeFlag(flags *flag.FlagSet, usage string) map[string]string {
	scope := map[string]string{}
	flags.Func("scope", "a `dimension=value` "+usage+"; may be repeated", func(pair string) error {
		dimension, value, ok := strings.Cut(pair, "=")
		if !ok {
			return errors.New("write it as dimension=value")
		}
		scope[dimension] = value
		return nil
	})
	return scope
}
