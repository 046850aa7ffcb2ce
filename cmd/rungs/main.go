// Rungs is the policy author's tool. It lints and tests a policy, decides
// actions with it, and explains, verifies and replays the records.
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
	_ "time/tzdata" // a policy may name a time zone that this machine lacks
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
	name, operands, summary, help string
	// define declares the flags, and returns what runs once they are parsed.
	define func(*flag.FlagSet) runFunc
}

type runFunc func(ctx context.Context, c *console, operands []string) error

var commands = []command{lintCommand, testCommand, decideCommand, explainCommand, verifyCommand, replayCommand, jwksCommand}

func main() {
	os.Exit(run(context.Background(), os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}

func run(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	c := &console{stdin: stdin, stdout: stdout, stderr: stderr}
	switch {
	case len(args) == 0:
		fmt.Fprint(stderr, overview())
		return exitTrouble
	case slices.Contains([]string{"-h", "-help", "--help", "help"}, args[0]):
		if len(args) == 1 {
			fmt.Fprint(stdout, overview())
			return exitOK
		}
		args = []string{args[1], "-h"}
	}
	i := slices.IndexFunc(commands, func(cmd command) bool { return cmd.name == args[0] })
	if i < 0 {
		c.note("there is no command %q; see rungs -h", args[0])
		return exitTrouble
	}
	err := commands[i].run(ctx, c, args[1:])
	_, misused := errors.AsType[usageError](err)
	switch {
	case c.writeErr != nil:
		c.note("%v", c.writeErr)
	case err == nil:
		return exitOK
	case errors.Is(err, errFound):
		return exitFound
	case misused:
		c.note("%v; see rungs %s -h", err, args[0])
	default:
		c.note("%s", shorten(err.Error()))
	}
	return exitTrouble
}

func overview() string {
	var text strings.Builder
	text.WriteString("Rungs is the policy author's tool.\n\nUsage: rungs COMMAND [flags] [files]\n\n")
	for _, cmd := range commands {
		fmt.Fprintf(&text, "  %-8s %s\n", cmd.name, cmd.summary)
	}
	text.WriteString(`
The exit code is 0 if all is well, 1 if the command found something wrong, and 2
if it could not do its job. For one command's flags, run: rungs COMMAND -h
`)
	return text.String()
}

func (cmd command) run(ctx context.Context, c *console, args []string) error {
	flags := flag.NewFlagSet(cmd.name, flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	do := cmd.define(flags)
	operands, err := parse(flags, args)
	switch {
	case errors.Is(err, flag.ErrHelp):
		fmt.Fprintf(c.stdout, "Usage: rungs %s %s\n\n%s\n\n", cmd.name, cmd.operands, cmd.help)
		flags.SetOutput(c.stdout)
		flags.PrintDefaults()
		return nil
	case err != nil:
		return usageError(err.Error())
	}
	return do(ctx, c, operands)
}

// parse also takes flags that follow an operand, where people often put them.
func parse(flags *flag.FlagSet, args []string) (operands []string, err error) {
	for {
		if err := flags.Parse(args); err != nil {
			return nil, err
		}
		rest := flags.Args()
		if taken := len(args) - len(rest); len(rest) == 0 || taken > 0 && args[taken-1] == "--" {
			return append(operands, rest...), nil
		}
		operands, args = append(operands, rest[0]), rest[1:]
	}
}
