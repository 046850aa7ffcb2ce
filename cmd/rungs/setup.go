package main

import (
	"context"
	"errors"
	"flag"
	"io/fs"
	"os"
	"path/filepath"
	"runtime/debug"

	"github.com/rungs/rungs/examples/policies"
	"github.com/rungs/rungs/internal/disk"
	"github.com/rungs/rungs/internal/state"
)

var initCommand = command{
	name: "init", summary: "write a first policy for a coding agent",
	help: `Init writes a policy for your own rules, and beside it the starter policy,
coding-agent.yaml, which it includes. It overwrites nothing.`,
	define: func(flags *flag.FlagSet) runFunc {
		file := flags.String("policy", state.Home("policy.yaml"), "the `file` to write")
		return func(_ context.Context, c *console, _ []string) error { return writePolicy(c, *file) }
	},
}

const (
	starterFile = "coding-agent.yaml"
	firstPolicy = `# Your own rules go in this file. Check it with: rungs lint FILE
zone: coding-agent
default: allow
ask: {behavior: hold}
include: [` + starterFile + "]\n"
)

func writePolicy(c *console, file string) error {
	if file == "" || filepath.Base(file) == starterFile {
		return usageError("-policy needs the name of a file other than " + starterFile)
	}
	if _, err := os.Lstat(file); err == nil {
		c.say("Kept %s, which was already there.", file)
		return nil
	}
	// The starter comes first, so that a running hook never finds it missing.
	for _, f := range []struct{ path, text string }{{filepath.Join(filepath.Dir(file), starterFile), policies.CodingAgent}, {file, firstPolicy}} {
		switch err := disk.Create(f.path, []byte(f.text)); {
		case err == nil:
			c.say("Wrote %s.", f.path)
		case errors.Is(err, fs.ErrExist):
			c.say("Kept %s, which was already there.", f.path)
		default:
			return err
		}
	}
	c.say("To put an agent behind it, see: rungs hook settings -h")
	return nil
}

var versionCommand = command{
	name: "version", summary: "print the program's version",
	help: "Version prints the version of the module, and of Go, that the program was built from.",
	define: func(*flag.FlagSet) runFunc {
		return func(_ context.Context, c *console, _ []string) error {
			info, ok := debug.ReadBuildInfo()
			if !ok {
				return errors.New("the program was built without its version")
			}
			c.say("rungs %s, built with %s", info.Main.Version, info.GoVersion)
			return nil
		}
	},
}
