package hook

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/rungs/rungs/internal/jsonvalue"
	"github.com/rungs/rungs/ladder"
)

// maxEvent has room for the engine's largest action, and a result as large.
const maxEvent = 32 << 20

// An event is what an agent sends before or after a tool call.
type event struct {
	Name    string `json:"hook_event_name"`
	Session string `json:"session_id"`
	Cwd     string `json:"cwd"`
	Tool    string `json:"tool_name"`
	// CallID is empty for Gemini CLI, which alone sets MCPContext.
	CallID     string `json:"tool_use_id"`
	MCPContext any    `json:"mcp_context"`
	Input      any    `json:"tool_input"`
	Response   any    `json:"tool_response"`
}

func readEvent(stdin io.Reader) (*event, error) {
	text, err := io.ReadAll(io.LimitReader(stdin, maxEvent+1))
	if len(text) > maxEvent {
		// An agent that cannot finish writing may ignore the refusal.
		_, _ = io.Copy(io.Discard, stdin)
		return startOf(text), errors.New("the event is larger than the limit of 32 MiB")
	}
	if err != nil {
		return nil, fmt.Errorf("cannot read the event: %w", err)
	}
	var e event
	// Not strictly, since agents cut long output short in the middle of a character.
	if err := jsonvalue.Decode(bytes.TrimPrefix(text, []byte("\ufeff")), &e); err != nil {
		return nil, fmt.Errorf("stdin does not hold an event as one JSON object: %w", err)
	}
	if e.Name == "" {
		return nil, errors.New("the event has no hook_event_name")
	}
	return &e, nil
}

// startOf finds the name of an event that is too long to read, so that a call
// that has already run is not said to be refused. It returns nil if it cannot.
func startOf(text []byte) *event {
	decoder := json.NewDecoder(bytes.NewReader(text))
	for _, err := decoder.Token(); err == nil; {
		var value json.RawMessage
		name, _ := decoder.Token()
		err = decoder.Decode(&value)
		e := event{Tool: "unknown"}
		if name == "hook_event_name" && json.Unmarshal(value, &e.Name) == nil {
			return &e
		}
	}
	return nil
}

func (e *event) isMCP() bool { return e.MCPContext != nil || strings.HasPrefix(e.Tool, "mcp_") }

func (e *event) isShellOf(a *agent) bool { return e.Tool == a.shell && !e.isMCP() }

// action returns the call as the engine sees it. The person may be empty.
func (e *event) action(a *agent, person string) (ladder.Action, error) {
	args, isObject := e.Input.(map[string]any)
	switch {
	case e.Session == "" || e.Tool == "":
		return ladder.Action{}, errors.New("the event needs a session_id and a tool_name")
	case !filepath.IsAbs(e.Cwd):
		return ladder.Action{}, errors.New("the event's cwd is not an absolute path")
	case !isObject && e.Input != nil:
		return ladder.Action{}, errors.New("the event's tool_input is not an object")
	}
	for tool, names := range a.commentary {
		if tool == "" || tool == e.Tool && !e.isMCP() {
			for _, name := range names {
				delete(args, name)
			}
		}
	}
	action := ladder.Action{
		ID: e.CallID, Session: e.Session, Agent: a.Name, Principal: ladder.Principal{ID: a.Name},
		Name: e.Tool, Args: args, Cwd: filepath.Clean(e.Cwd),
	}
	if person != "" {
		action.Principal.OnBehalfOf = &ladder.Principal{ID: person}
	}
	return action.Normalized()
}
