package hook

import (
	"bytes"
	"cmp"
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
		return nil, errors.New("the event is larger than the limit of 32 MiB")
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

func (e *event) isMCP() bool { return e.MCPContext != nil || strings.HasPrefix(e.Tool, "mcp_") }

func (e *event) isShellOf(a *agent) bool { return e.Tool == a.shell && !e.isMCP() }

// action returns the call as the engine sees it. The principal is the agent
// and acts on nobody's behalf, since nobody may review their own action.
func (e *event) action(a *agent) (ladder.Action, error) {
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
		ID: e.CallID, Session: e.Session, Agent: a.name, Principal: ladder.Principal{ID: a.name},
		Name: e.Tool, Args: args, Cwd: filepath.Clean(e.Cwd),
	}
	return action.Normalized()
}

// firstFolder is the project of a session that begins with this event.
func (e *event) firstFolder(stated string) string {
	if !filepath.IsAbs(stated) {
		stated = ""
	}
	return filepath.Clean(cmp.Or(stated, e.Cwd))
}
