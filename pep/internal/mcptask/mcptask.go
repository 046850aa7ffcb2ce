// Package mcptask keeps MCP's tasks out of a session. A task answers a request
// before its work is done, so its answer says nothing of how the action ended.
//
// Protocol 2025-11-25 has tasks as a capability, and later ones as an extension.
package mcptask

import (
	"errors"
	"maps"
	"slices"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"
)

const extension = "io.modelcontextprotocol/tasks"

// ErrStarted is what a client is told in place of a task.
var ErrStarted = errors.New("the server answered with a task or another unfinished result, which was not offered; the request may have had an effect")

// Started reports whether a result is neither final nor a call for input, and
// returns its task's id if it has one.
func Started(result []byte) (id string, started bool) {
	fields := gjson.GetManyBytes(result, "task.taskId", "taskId", "resultType")
	if fields[0].Exists() {
		return fields[0].String(), true
	}
	return fields[1].String(), !slices.Contains([]string{"", "complete", "input_required"}, fields[2].String())
}

// Offers lists the paths at which the params or the result of a message can
// offer tasks or ask for one.
var Offers = [][]string{
	{"capabilities", "tasks"},
	{"capabilities", "experimental", "tasks"},
	{"capabilities", "extensions", extension},
	{"_meta", mcp.MetaKeyClientCapabilities, "tasks"},
	{"_meta", mcp.MetaKeyClientCapabilities, "experimental", "tasks"},
	{"_meta", mcp.MetaKeyClientCapabilities, "extensions", extension},
	{"_meta", "modelcontextprotocol.io/task"},
	{"notifications", "taskIds"},
}

// Without returns the object that is at a path in a message, less the Offers
// inside it. It does not change the object.
func Without(object map[string]any, at ...string) map[string]any {
	for _, path := range Offers {
		if len(path) > len(at) && slices.Equal(path[:len(at)], at) {
			object = without(object, path[len(at):])
		}
	}
	return object
}

func without(object map[string]any, path []string) map[string]any {
	object = maps.Clone(object)
	if len(path) == 1 {
		delete(object, path[0])
	} else if inner, ok := object[path[0]].(map[string]any); ok {
		object[path[0]] = without(inner, path[1:])
	}
	return object
}
