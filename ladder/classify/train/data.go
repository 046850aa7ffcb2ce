package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/rungs/rungs/ladder/classify/internal/model"
	"github.com/rungs/rungs/record"
)

// An mcpTool carries its own authors' hints.
type mcpTool struct {
	Server      string   `json:"server"`
	Name        string   `json:"name"`
	Description string   `json:"description"`
	Args        []string `json:"args"`
	ReadOnly    bool     `json:"read_only"`
	Destructive *bool    `json:"destructive"`
}

func (t mcpTool) action() record.Action {
	args := make(map[string]any, len(t.Args))
	for _, name := range t.Args {
		args[name] = nil
	}
	return record.Action{Name: t.Name, Description: t.Description, Args: args}
}

func (t mcpTool) kind() string { return label(t.ReadOnly, t.Name, t.Description) }

// An iamAction carries the access level that AWS gave it.
type iamAction struct {
	Name        string `json:"name"`
	AccessLevel string `json:"access_level"`
}

func (a iamAction) kind() string {
	return label(a.AccessLevel == "Read" || a.AccessLevel == "List", a.Name, "")
}

// label takes read from the source. No source tells deleting from
// overwriting, so that split is model-labelled, by the verbs alone.
func label(readOnly bool, name, description string) string {
	switch {
	case readOnly:
		return record.Read
	case model.VerbKind(name, description) == record.Delete:
		return record.Delete
	}
	return record.Write
}

type dataset struct {
	tools []mcpTool
	iam   []iamAction
}

func load(folder fs.FS) (data dataset, err error) {
	data.tools, err = readLines[mcpTool](folder, "tools/mcp-tools.jsonl", "server", "name", "read_only")
	if err != nil {
		return data, err
	}
	data.iam, err = readLines[iamAction](folder, "tools/iam-actions.jsonl", "name", "access_level")
	return data, err
}

// readLines insists on the required keys: an absent label would read as a change.
func readLines[Row any](folder fs.FS, path string, required ...string) ([]Row, error) {
	text, err := fs.ReadFile(folder, path)
	if err != nil {
		return nil, err
	}
	var rows []Row
	for i, line := range strings.Split(strings.TrimPrefix(string(text), "\ufeff"), "\n") {
		if strings.TrimSpace(line) == "" {
			continue
		}
		var row Row
		var keys map[string]any
		if err := cmp.Or(json.Unmarshal([]byte(line), &row), json.Unmarshal([]byte(line), &keys)); err != nil {
			return nil, fmt.Errorf("%s:%d: %w", path, i+1, err)
		}
		for _, key := range required {
			if keys[key] == nil {
				return nil, fmt.Errorf("%s:%d: no %s", path, i+1, key)
			}
		}
		rows = append(rows, row)
	}
	if len(rows) == 0 {
		return nil, fmt.Errorf("%s has no rows", path)
	}
	return rows, nil
}

// sizes counts each server's tools.
func (d dataset) sizes() map[string]int {
	sizes := map[string]int{}
	for _, tool := range d.tools {
		sizes[tool.Server]++
	}
	return sizes
}

func (d dataset) without(server string) dataset {
	d.tools = slices.DeleteFunc(slices.Clone(d.tools), func(t mcpTool) bool { return t.Server == server })
	return d
}
