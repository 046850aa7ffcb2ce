package main

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// patience is how much longer than the hook's own deadline the agent waits.
const patience = 20 * time.Second

// An entry has no matcher, so it is for every tool.
type entry struct {
	Hooks []handler `json:"hooks"`
}

type handler struct {
	Type      string `json:"type"`
	Command   string `json:"command"`
	Timeout   int64  `json:"timeout"`
	OnFailure string `json:"onFailure,omitempty"`
}

// settings prints an agent's settings, once it has seen that they would work.
func settings(ctx context.Context, line *commandLine, out io.Writer) error {
	name := line.String("agent", "", "claude-code, codex-cli or gemini-cli")
	timeout := line.Duration("timeout", defaultTimeout, "how long the hook may take before it refuses")
	if _, err := line.parse(0); err != nil {
		return err
	}
	if *timeout <= 0 {
		return errTimeoutFlag
	}
	a, err := agentNamed(*name)
	if err != nil {
		return err
	}
	if strings.Contains(executable(), "/go-build") {
		return errors.New(`"go run" keeps no program for the agent to call: build it first`)
	}
	h, err := open(ctx, line, a)
	if err != nil {
		return err
	}
	defer h.store.Close()
	for _, warning := range h.engine.Policy().Warnings() {
		warning.File = "/" + warning.File
		say(os.Stderr, "Warning: %s", strings.SplitN(warning.String(), "\n", 2)[0])
	}
	if program := filepath.Base(executable()); program != "hook" && program != "rungs-hook" {
		say(os.Stderr, "Warning: the starter policy keeps an agent from running hook or rungs-hook to answer a review, but not %s.", program)
	}

	args := []string{"-agent", a.name, "-policy", line.policy, "-state", line.state}
	if *timeout != defaultTimeout {
		args = append(args, "-timeout", timeout.String())
	}
	after := handler{Type: "command", Command: shellCommand(args...), Timeout: int64((*timeout + patience) / a.timeoutUnit)}
	before := after
	// A program that is gone exits with 127, which would let the call run.
	before.Command, before.OnFailure = after.Command+" || exit 2", a.onFailure
	events := map[string][]entry{a.before: {{[]handler{before}}}}
	for _, name := range a.after {
		events[name] = []entry{{[]handler{after}}}
	}
	text, err := json.MarshalIndent(map[string]map[string][]entry{"hooks": events}, "", "  ")
	if err != nil {
		return err
	}
	say(os.Stderr, "Merge this into %s:", a.settingsFile)
	_, err = io.WriteString(out, printableLines(string(text))+"\n")
	return err
}
