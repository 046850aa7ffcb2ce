package mcpproxy

import (
	"bytes"
	"encoding/json"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"

	"github.com/rungs/rungs/internal/jsonvalue"
	"github.com/rungs/rungs/pep/internal/mcptask"
)

// The proxy edits the text of a message, since the SDK's types round numbers
// and drop or refuse what they do not know.

func path(keys ...string) string {
	escaped := make([]string, len(keys))
	for i, key := range keys {
		escaped[i] = gjson.Escape(key)
	}
	return strings.Join(escaped, ".")
}

// with sets a member to a JSON value. A text with no place for it stays as it is.
func with(text json.RawMessage, value string, keys ...string) json.RawMessage {
	edited, err := sjson.SetRawBytes(text, path(keys...), []byte(value))
	if err != nil {
		return text
	}
	return edited
}

func without(text json.RawMessage, keys ...string) json.RawMessage {
	edited, err := sjson.DeleteBytes(text, path(keys...))
	if err != nil {
		return text
	}
	return edited
}

func withoutTasks(text json.RawMessage) json.RawMessage {
	for _, keys := range mcptask.Offers {
		if gjson.GetBytes(text, path(keys...)).Exists() {
			text = without(text, keys...)
		}
	}
	return text
}

// withoutTaskTools takes out of a list the tools that run only as tasks, and
// the others' offers to run as one.
func withoutTaskTools(list json.RawMessage) json.RawMessage {
	var kept [][]byte
	for _, tool := range gjson.GetBytes(list, "tools").Array() {
		if tool.Get("execution.taskSupport").String() != "required" {
			kept = append(kept, without([]byte(tool.Raw), "execution", "taskSupport"))
		}
	}
	return with(list, "["+string(bytes.Join(kept, []byte(",")))+"]", "tools")
}

// withChanges makes in a result's text the changes from before to after.
func withChanges(text json.RawMessage, before, after mcp.Result) (json.RawMessage, error) {
	old, err := members(before)
	if err != nil {
		return nil, err
	}
	changed, err := members(after)
	if err != nil {
		return nil, err
	}
	for key, value := range changed {
		if value.Raw != old[key].Raw {
			text = with(text, value.Raw, key)
		}
	}
	for key := range old {
		if !changed[key].Exists() {
			text = without(text, key)
		}
	}
	return text, nil
}

func members(result mcp.Result) (map[string]gjson.Result, error) {
	text, err := json.Marshal(result)
	return gjson.ParseBytes(text).Map(), err
}

// decode keeps the digits of numbers, such as those in a tool's schema.
func decode(text json.RawMessage, into any) error {
	if len(text) == 0 {
		return nil
	}
	return jsonvalue.Decode(text, &into)
}
