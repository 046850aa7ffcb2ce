package hook

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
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

// Settings returns the JSON that makes an agent start this program with the word
// hook and c's flags, once it has seen that they would work. It writes to notes
// the file that the JSON belongs in, and any warnings.
func Settings(ctx context.Context, c Config, notes io.Writer) (string, error) {
	a, err := agentNamed(c.Agent)
	if err := cmp.Or(err, c.check()); err != nil {
		return "", err
	}
	if strings.Contains(executable(), "/go-build") {
		return "", errors.New(`"go run" keeps no program for the agent to call: install it first`)
	}
	h, err := open(ctx, c, a)
	if err != nil {
		return "", err
	}
	defer h.engine.Store.Close()
	fmt.Fprint(notes, h.warnings())
	if program := filepath.Base(executable()); program != "rungs" {
		fmt.Fprintf(notes, "rungs: warning: the starter policy keeps an agent from running rungs to answer a review, but not %q.\n", program)
	}
	fmt.Fprintf(notes, "Merge this into %s:\n", a.settingsFile)

	args := []string{"hook", "-agent", a.name, "-policy", c.Policy, "-state", c.State}
	if c.Timeout != defaultTimeout {
		args = append(args, "-timeout", c.Timeout.String())
	}
	if c.Classify {
		args = append(args, "-classify")
	}
	after := handler{Type: "command", Command: shellCommand(args...), Timeout: int64((c.Timeout + patience) / a.timeoutUnit)}
	before := after
	// A program that is gone exits with 127, which would let the call run.
	before.Command, before.OnFailure = after.Command+" || exit 2", a.onFailure
	events := map[string][]entry{a.before: {{[]handler{before}}}}
	for _, name := range a.after {
		events[name] = []entry{{[]handler{after}}}
	}
	text, err := json.MarshalIndent(map[string]map[string][]entry{"hooks": events}, "", "  ")
	return string(text), err
}
