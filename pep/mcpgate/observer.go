package mcpgate

import (
	"context"
	"errors"
	"net/url"

	"github.com/rungs/rungs/ladder"
	"github.com/rungs/rungs/ladder/observe"
	"github.com/rungs/rungs/record"
)

// Observer returns the built-in Observer, fitted to MCP. It gives an effect for
// each path, address and command in a tool's arguments, and for a file: resource.
// Paths that start with ~ are under home.
//
// It gives a tool no kind for its name. Anyone may call a tool read or task, and
// the built-in Observer would take those for a coding agent's own.
func Observer(home string) ladder.Observer {
	builtin := observe.New(home)
	return ladder.ObserverFunc(func(ctx context.Context, action ladder.Action) (ladder.Observation, error) {
		if action.Name == GetPrompt {
			return ladder.Observation{}, nil
		}
		if action.Name == ReadResource {
			// The server decodes a URI, so a rule must see %2Eenv as .env.
			uri, err := url.Parse(action.Resource)
			switch {
			case err != nil:
				return ladder.Observation{}, errors.New("a resource's URI is not valid") // err quotes it
			case uri.Scheme == "file" && uri.Path == "":
				return ladder.Observation{Effects: []ladder.Effect{{Unreadable: record.FieldResource}}}, nil
			case uri.Scheme != "file":
				return ladder.Observation{}, nil
			}
			action.Resource, action.Args = "", map[string]any{"path": uri.Path}
		}
		action.Name = "mcp__server__" + action.Name
		return builtin.Observe(ctx, action)
	})
}
