package hook

import (
	"fmt"
	"time"

	"github.com/rungs/rungs/ladder"
)

// An agent is what differs between the programs that run the hook.
type agent struct {
	name string
	// abilities never has Wait, since agents give up on a hook that takes long.
	abilities ladder.Abilities

	// before and after name the events around a tool call.
	before string
	after  []string
	// shell is the tool that carries declarations.
	shell string
	// commentary lists, by built-in tool, the arguments that agents reword
	// between tries and that do not change what the call does. Those under ""
	// are the agent's own addition to every tool.
	commentary map[string][]string
	// projectVariable names the variable that holds the session's first folder.
	projectVariable string

	// silence is no objection. It is never "allow", which would skip the
	// agent's own permission prompt.
	silence string
	object  func(decision, reason string) any
	ending  func(*event) (ladder.Ending, any)

	settingsFile string
	timeoutUnit  time.Duration
	// onFailure is the setting that refuses a call when the hook times out.
	onFailure string
}

func agentNamed(name string) (*agent, error) {
	switch name {
	case "claude-code":
		return &agent{
			name: name, abilities: ladder.Abilities{Prompt: true, Retry: true},
			before: "PreToolUse", after: []string{"PostToolUse", "PostToolUseFailure"}, shell: "Bash",
			commentary: map[string][]string{
				"Bash": {"description", "timeout"}, "PowerShell": {"description", "timeout"},
				"Monitor": {"description", "timeout_ms"}, "Agent": {"description"}, "Task": {"description"},
			},
			projectVariable: "CLAUDE_PROJECT_DIR",
			object:          permissionDecision, ending: claudeEnding,
			settingsFile: "~/.claude/settings.json", timeoutUnit: time.Second, onFailure: "block",
		}, nil
	case "codex-cli":
		return &agent{
			name: name, abilities: ladder.Abilities{Retry: true},
			before: "PreToolUse", after: []string{"PostToolUse"}, shell: "Bash",
			commentary: map[string][]string{"Bash": {"description", "justification", "timeout", "timeout_ms"}},
			object:     permissionDecision, ending: codexEnding,
			settingsFile: "~/.codex/hooks.json, and trust it with /hooks in Codex", timeoutUnit: time.Second,
		}, nil
	case "gemini-cli":
		return &agent{
			name: name, abilities: ladder.Abilities{Retry: true},
			before: "BeforeTool", after: []string{"AfterTool"}, shell: "run_shell_command",
			commentary: map[string][]string{"run_shell_command": {"description", "delay_ms"}, "": {"wait_for_previous"}},
			silence:    "{}\n", object: plainDecision, ending: geminiEnding,
			settingsFile: "~/.gemini/settings.json", timeoutUnit: time.Millisecond,
		}, nil
	}
	return nil, fmt.Errorf("-agent must be claude-code, codex-cli or gemini-cli, not %q", name)
}

func permissionDecision(decision, reason string) any {
	return map[string]map[string]string{"hookSpecificOutput": {
		"hookEventName": "PreToolUse", "permissionDecision": decision, "permissionDecisionReason": reason,
	}}
}

func plainDecision(decision, reason string) any {
	return map[string]string{"decision": decision, "reason": reason}
}
