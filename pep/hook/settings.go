package hook

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/rungs/rungs/internal/agentconfig"
	"github.com/rungs/rungs/record"
)

// patience is how much longer than the hook's own deadline the agent waits.
const patience = 20 * time.Second

// Settings returns the JSON that makes an agent start this program with the word
// hook and c's flags, once it has seen that they would work. It writes to notes
// the file that the JSON belongs in, and any warnings.
func Settings(ctx context.Context, c Config, notes io.Writer) (string, error) {
	a, handlers, err := handlersFor(ctx, c, notes)
	if err != nil {
		return "", err
	}
	if machine, err := agentconfig.Here(); err == nil {
		fmt.Fprintf(notes, "Merge this into %s:\n", machine.UserFile(a))
	}
	events := map[string][]agentconfig.Group{}
	for event, handler := range handlers {
		events[event] = []agentconfig.Group{{Hooks: []agentconfig.Handler{handler}}}
	}
	text, err := json.MarshalIndent(map[string]map[string][]agentconfig.Group{"hooks": events}, "", "  ")
	return string(text), err
}

// Install merges what [Settings] returns into the user's own settings for the
// agent, in place of any earlier entries for the hook. It first makes a backup,
// and writes to notes what it did.
func Install(ctx context.Context, c Config, notes io.Writer) error {
	machine, err := agentconfig.Here()
	if err != nil {
		return err
	}
	a, handlers, err := handlersFor(ctx, c, notes)
	if err != nil {
		return err
	}
	change, err := machine.Install(a, handlers)
	switch {
	case err != nil:
		return err
	case !change.Written:
		_, err = fmt.Fprintf(notes, "Kept %s, which already has the hook.\n", change.File)
	case change.Backup == "":
		_, err = fmt.Fprintf(notes, "Wrote %s.\n", change.File)
	default:
		_, err = fmt.Fprintf(notes, "Merged the hook into %s. Its backup is %s.\n", change.File, change.Backup)
	}
	return err
}

// Check returns the error with which the hook would refuse every call under c,
// if there is one, and writes any warnings to notes. Like the hook, it creates
// the state if there is none.
func Check(ctx context.Context, c Config, notes io.Writer) error {
	_, warnings, err := try(ctx, &c)
	fmt.Fprint(notes, warnings)
	return err
}

func try(ctx context.Context, c *Config) (a *agent, warnings string, err error) {
	a, err = agentNamed(c.Agent)
	if err := cmp.Or(err, c.check()); err != nil {
		return nil, "", err
	}
	ctx, cancel := context.WithTimeout(ctx, max(c.Timeout, defaultTimeout))
	defer cancel()
	h, err := open(ctx, *c, a)
	if err != nil {
		return nil, "", err
	}
	defer h.engine.Store.Close()
	warnings = h.warnings()
	if h.allowsOwnAnswer(ctx) {
		warnings += "rungs: warning: the policy lets an agent approve its own calls with: " + shellCommand("answer") + "\n" +
			"  This version's starter policy stops that, where it is enforced and the program is named rungs.\n"
	}
	return a, warnings, h.engine.CheckDigestKey(ctx)
}

// allowsOwnAnswer previews the command by which a person approves a held call.
func (h *host) allowsOwnAnswer(ctx context.Context) bool {
	const project = "/project"
	e := event{Session: "preview", Cwd: project, Tool: h.agent.shell, Input: map[string]any{"command": shellCommand("answer", "rev-0", "approve")}}
	action, err := e.action(h.agent, h.config.Person())
	if err != nil {
		return false
	}
	action.Facts = h.factsOf(project)
	decision, err := h.engine.Preview(ctx, action)
	return err == nil && decision.Verdict == record.Allowed
}

func handlersFor(ctx context.Context, c Config, notes io.Writer) (agentconfig.Agent, map[string]agentconfig.Handler, error) {
	if strings.Contains(executable(), "/go-build") {
		return agentconfig.Agent{}, nil, errors.New(`"go run" keeps no program for the agent to call: install it first`)
	}
	a, warnings, err := try(ctx, &c)
	if err != nil {
		return agentconfig.Agent{}, nil, err
	}
	fmt.Fprint(notes, warnings)
	after := agentconfig.Handler{Type: "command", Command: shellCommand(c.args()...), Timeout: int64((c.Timeout + patience) / a.TimeoutUnit)}
	before := after
	// A program that is gone exits with 127, which would let the call run.
	before.Command, before.OnFailure = after.Command+" || exit 2", a.onFailure
	handlers := map[string]agentconfig.Handler{a.Before: before}
	for _, event := range a.After {
		handlers[event] = after
	}
	return a.Agent, handlers, nil
}
