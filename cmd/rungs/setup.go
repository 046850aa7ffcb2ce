package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime/debug"
	"strings"

	"github.com/rungs/rungs/examples/policies"
	"github.com/rungs/rungs/internal/agentconfig"
	"github.com/rungs/rungs/internal/disk"
	"github.com/rungs/rungs/pep/hook"
)

var initCommand = command{
	name: "init", summary: "write a first policy, and put a coding agent behind it",
	help: `Init writes a policy for your own rules, and beside it the starter policy,
coding-agent.yaml, which it includes. It overwrites neither.

With -agent it also merges the hook into that agent's settings, after making a
backup. The other flags are the hook's. If the hook is already there, it keeps
those that you do not give again.`,
	define: func(flags *flag.FlagSet) runFunc {
		var config hook.Config
		config.Define(flags)
		return func(ctx context.Context, c *console, _ []string) error {
			if config.Agent != "" {
				return install(ctx, c, flags, &config)
			}
			for name := range given(flags) {
				if name != "policy" {
					return usageError("-" + name + " needs the name of an agent in -agent")
				}
			}
			if err := writePolicy(c, config.Policy); err != nil {
				return err
			}
			c.say("To put an agent behind it, run: rungs init -agent claude-code|codex-cli|gemini-cli")
			return nil
		}
	},
}

func install(ctx context.Context, c *console, flags *flag.FlagSet, config *hook.Config) error {
	agent, err := agentconfig.Named(config.Agent)
	if err != nil {
		return usageError(err.Error())
	}
	machine, err := agentconfig.Here()
	if err != nil {
		return err
	}
	earlier, err := machine.Installed(agent)
	if err != nil {
		return err
	}
	if err := inherit(flags, earlier.Flags); err != nil {
		return fmt.Errorf("the hook in %s has flags that cannot be kept: %w; mend or remove it", machine.UserFile(agent), err)
	}
	if err := writePolicy(c, config.Policy); err != nil {
		return err
	}
	var notes strings.Builder
	if err := hook.Install(ctx, *config, &notes); err != nil {
		return err
	}
	c.say("%s", strings.TrimSpace(notes.String()))
	if agent.Name == "codex-cli" {
		c.say("Codex skips a new or changed hook until you trust it: start Codex and enter /hooks.")
	}
	c.say("Restart the agent. Then, in your project's folder, run: rungs doctor -agent %s", agent.Name)
	return nil
}

// inherit sets the flags that an installed hook has and the command line lacks,
// so that running init again never swaps in another policy or store.
func inherit(flags *flag.FlagSet, installed []string) error {
	_, earlier, err := hookFlags(installed)
	if err != nil {
		return err
	}
	now := given(flags)
	if now["state"] || now["store"] {
		now["state"], now["store"], now["digest-key"] = true, true, true
	}
	earlier.Visit(func(f *flag.Flag) {
		if !now[f.Name] {
			err = errors.Join(err, flags.Set(f.Name, f.Value.String()))
		}
	})
	return err
}

func given(flags *flag.FlagSet) map[string]bool {
	names := map[string]bool{}
	flags.Visit(func(f *flag.Flag) { names[f.Name] = true })
	return names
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
	// The starter comes first, so that a running hook never finds it missing.
	files := []struct{ path, text string }{{filepath.Join(filepath.Dir(file), starterFile), policies.CodingAgent}, {file, firstPolicy}}
	if text, err := os.ReadFile(file); !errors.Is(err, fs.ErrNotExist) && !strings.Contains(string(text), starterFile) {
		files = files[1:]
	}
	for _, f := range files {
		if _, err := os.Lstat(f.path); err == nil {
			c.say("Kept %s, which was already there.", f.path)
			continue
		}
		if err := disk.Create(f.path, []byte(f.text)); err != nil {
			return err
		}
		c.say("Wrote %s.", f.path)
	}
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
