package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os/exec"
	"slices"
	"strings"

	"github.com/rungs/rungs/internal/agentconfig"
	"github.com/rungs/rungs/internal/disk"
	"github.com/rungs/rungs/pep/hook"
)

var doctorCommand = command{
	name: "doctor", summary: "say whether the hook is in force in this folder",
	help: `Doctor reads each coding agent's settings as the agent would if it were started
in this folder, with this environment. It says what keeps the hook from being in
force, and how to mend it. It runs no command from those settings.`,
	define: func(flags *flag.FlagSet) runFunc {
		name := flags.String("agent", "", "check only the agent with this `name` (default: each that has settings)")
		return func(ctx context.Context, c *console, _ []string) error { return doctor(ctx, c, *name) }
	},
}

func doctor(ctx context.Context, c *console, name string) error {
	if _, err := agentconfig.Named(name); name != "" && err != nil {
		return usageError(err.Error())
	}
	machine, err := agentconfig.Here()
	if err != nil {
		return err
	}
	checked := false
	for _, agent := range agentconfig.Agents() {
		if name != "" && name != agent.Name {
			continue
		}
		d := diagnosis{agent: agent, Report: machine.Inspect(agent)}
		if name == "" && len(d.Hooks) == 0 && !machine.InUse(agent) {
			continue
		}
		d.examine(ctx)
		d.show(c, machine.Folder)
		checked = true
		if len(d.Problems) > 0 {
			err = errFound
		}
	}
	if !checked {
		c.say("No agent has the hook, or any settings. Run: rungs init -agent claude-code|codex-cli|gemini-cli")
		return errFound
	}
	return err
}

// A diagnosis adds to what an agent's settings show what is found in the hook's own files.
type diagnosis struct {
	agentconfig.Report
	agent agentconfig.Agent
	notes []string
}

func (d *diagnosis) problem(remedy, format string, args ...any) {
	if p := (agentconfig.Problem{Cause: disk.Shorten(fmt.Sprintf(format, args...)), Remedy: remedy}); !slices.Contains(d.Problems, p) {
		d.Problems = append(d.Problems, p)
	}
}

func (d *diagnosis) note(format string, args ...any) {
	if text := fmt.Sprintf(format, args...); !slices.Contains(d.notes, text) {
		d.notes = append(d.notes, text)
	}
}

func (d *diagnosis) examine(ctx context.Context) {
	before := map[hook.Config]bool{}
	for _, h := range d.Hooks {
		config, sound := d.examineCommand(h)
		switch {
		case !sound:
		case h.Event != d.agent.Before:
			if len(before) > 0 && !before[config] {
				d.problem(d.renew(h), "The %s hook in %s has other flags than the %s hook, so its reports may be lost.", h.Event, h.File, d.agent.Before)
			}
		case !before[config]:
			before[config] = true
			d.note("The hook is in %s.", h.File)
			d.examinePolicy(ctx, config.Policy)
			d.examineState(ctx, h, config)
		}
	}
	if len(before) > 1 {
		d.note("Each call goes through %d hooks, and must pass them all.", len(before))
	}
}

// renew is the remedy for an entry that is not as init writes it.
func (d *diagnosis) renew(h agentconfig.Hook) string {
	if h.Own && !h.Wrapped {
		return "Run: rungs init -agent " + d.agent.Name
	}
	return "Replace it with what this prints: rungs hook settings -agent " + d.agent.Name
}

func (d *diagnosis) examineCommand(h agentconfig.Hook) (_ hook.Config, sound bool) {
	config, _, badFlags := hookFlags(h.Flags)
	_, gone := exec.LookPath(h.Program)
	switch remedy, first := d.renew(h), h.Event == d.agent.Before; {
	case h.Wrapped:
		d.problem(remedy, "%s starts the hook inside a longer command, which may hide its refusals.", h.File)
	case h.Old:
		d.problem(remedy, "%s starts %s, which is an earlier version of the hook.", h.File, h.Program)
	case gone != nil:
		d.problem(remedy, "%s starts a program that cannot be run: %v.", h.File, errors.Unwrap(gone))
	case badFlags != nil:
		d.problem("Mend that flag.", "The hook in %s has a wrong flag: %v.", h.File, badFlags)
	case config.Agent != d.agent.Name:
		d.problem(remedy, "The hook in %s is set up for the agent %q.", h.File, config.Agent)
	case first && !h.Guarded:
		d.problem(remedy, `The hook in %s lacks "|| exit 2", so a call would run if the program went missing.`, h.File)
	case first && h.Timeout > 0 && h.Timeout <= config.Timeout:
		d.problem(remedy, "%s gives the hook %v, but it may take %v to refuse, and a call runs if its hook is stopped.", h.File, h.Timeout, config.Timeout)
	default:
		return config, true
	}
	return config, false
}

func (d *diagnosis) examineState(ctx context.Context, h agentconfig.Hook, config hook.Config) {
	if person := config.Person(); person != "" {
		d.note("It acts for %s, so someone else must answer its reviews.", person)
	}
	// A repository's settings could name any folder or host, and a faulty policy has been reported.
	if h.InProject || len(d.Problems) > 0 {
		return
	}
	var warnings strings.Builder
	if err := hook.Check(ctx, config, &warnings); err != nil {
		d.problem("Mend that, or give rungs init another -policy, -state or -store.", "The hook would refuse every call: %v", err)
	}
	for line := range strings.Lines(warnings.String()) {
		d.note("%s", strings.TrimPrefix(strings.TrimSpace(line), "rungs: "))
	}
}

func (d *diagnosis) show(c *console, folder string) {
	if len(d.Problems) == 0 {
		c.line("%s: the hook is in force in %s.", d.agent.Name, folder)
	} else {
		c.line("%s: the hook is NOT in force in %s.", d.agent.Name, folder)
	}
	for _, p := range d.Problems {
		c.say("  - %s", strings.ReplaceAll(p.Cause, "\n", "\n      | "))
		c.line("    %s", p.Remedy)
	}
	for _, note := range d.notes {
		c.line("  %s", note)
	}
}
