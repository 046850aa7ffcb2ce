// Package agentconfig reads and changes the settings of coding agents: where
// they are, how the hook gets into them, and what would keep it from running.
package agentconfig

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"time"
)

// An Agent is a program that can run the hook.
type Agent struct {
	Name string
	// Before and After name the events around a tool call.
	Before string
	After  []string
	// TimeoutUnit is what a hook's timeout counts in its settings.
	TimeoutUnit time.Duration

	// folder is where its settings are, in a home folder and in a project.
	folder, file string
	// comments and mark say whether it reads JSON with comments, and with a byte-order mark.
	comments, mark bool
	inspect        func(*inspection)
}

// Agents returns the agents that are known.
func Agents() []Agent {
	return []Agent{
		{
			Name: "claude-code", Before: "PreToolUse", After: []string{"PostToolUse", "PostToolUseFailure"}, TimeoutUnit: time.Second,
			folder: ".claude", file: "settings.json", mark: true, inspect: inspectClaude,
		},
		{
			Name: "codex-cli", Before: "PreToolUse", After: []string{"PostToolUse"}, TimeoutUnit: time.Second,
			folder: ".codex", file: "hooks.json", inspect: inspectCodex,
		},
		{
			Name: "gemini-cli", Before: "BeforeTool", After: []string{"AfterTool"}, TimeoutUnit: time.Millisecond,
			folder: ".gemini", file: "settings.json", comments: true, inspect: inspectGemini,
		},
	}
}

// Named returns the agent that an -agent flag names.
func Named(name string) (Agent, error) {
	for _, a := range Agents() {
		if a.Name == name {
			return a, nil
		}
	}
	return Agent{}, fmt.Errorf("-agent must be claude-code, codex-cli or gemini-cli, not %q", name)
}

func (a Agent) events() []string { return append([]string{a.Before}, a.After...) }

// A Machine is where an agent would be started.
type Machine struct {
	// Root is the folder that holds etc, and Folder the one that the agent starts in.
	Root, Folder string
	Getenv       func(string) string
}

// Here returns this machine, for an agent that starts in the current folder.
func Here() (Machine, error) {
	folder, err := os.Getwd()
	if err == nil {
		_, err = os.UserHomeDir()
	}
	return Machine{Root: "/", Folder: resolved(folder), Getenv: os.Getenv}, err
}

// UserFile returns the file that holds a person's own hooks for an agent.
func (m Machine) UserFile(a Agent) string {
	home, moved := m.Getenv("HOME"), ""
	switch a.Name {
	case "claude-code":
		moved = m.Getenv("CLAUDE_CONFIG_DIR")
	case "codex-cli":
		moved = m.Getenv("CODEX_HOME")
		moved = resolved(moved) // as Codex does, whose trust is by path
	case "gemini-cli":
		home = cmp.Or(m.Getenv("GEMINI_CLI_HOME"), home)
	}
	return filepath.Join(cmp.Or(moved, filepath.Join(home, a.folder)), a.file)
}

// managed returns the folder of an administrator's settings, given its name on Linux and on macOS.
func (m Machine) managed(linux, macOS string) string {
	if runtime.GOOS == "darwin" {
		return filepath.Join(m.Root, "Library/Application Support", macOS)
	}
	return filepath.Join(m.Root, "etc", linux)
}

// repository returns the folders from the top of the work tree down to m.Folder,
// or only m.Folder if it is in none.
func (m Machine) repository() (folders []string) {
	for folder := m.Folder; ; folder = filepath.Dir(folder) {
		folders = append([]string{folder}, folders...)
		if exists(filepath.Join(folder, ".git")) {
			return folders
		}
		if folder == filepath.Dir(folder) {
			return []string{m.Folder}
		}
	}
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// resolved follows the links in a path, if it exists.
func resolved(path string) string {
	if target, err := filepath.EvalSymlinks(path); err == nil && path != "" {
		return target
	}
	return path
}
