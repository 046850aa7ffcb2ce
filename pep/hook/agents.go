package hook

import (
	"github.com/rungs/rungs/internal/agentconfig"
	"github.com/rungs/rungs/ladder"
)

// An agent is what differs between the programs that run the hook.
type agent struct {
	agentconfig.Agent
	// abilities never has Wait, since agents give up on a hook that takes long.
	abilities ladder.Abilities

	// shell is the tool that carries declarations, as events name it, and
	// modelShell is its name for the model.
	shell, modelShell string
	// commentary lists, by built-in tool, the arguments that agents reword
	// between tries and that do not change what the call does. Those under ""
	// are the agent's own addition to every tool.
	commentary map[string][]string
	// folder returns the folder that the session was started in.
	folder func(*event) (string, error)

	// silence is no objection. It is never "allow", which would skip the
	// agent's own permission prompt.
	silence string
	object  func(decision, reason string) any
	ending  func(*event) (ladder.Ending, any)

	// onFailure is the setting that refuses a call when the hook times out.
	onFailure string
}

func agentNamed(name string) (*agent, error) {
	known, err := agentconfig.Named(name)
	switch name {
	case "claude-code":
		return &agent{
			Agent: known, abilities: ladder.Abilities{Prompt: true, Retry: true},
			shell: "Bash", modelShell: "Bash",
			commentary: map[string][]string{
				"Bash": {"description", "timeout"}, "PowerShell": {"description", "timeout"},
				"Monitor": {"description", "timeout_ms"}, "Agent": {"description"}, "Task": {"description"},
				"Workflow": {"description", "title"},
			},
			folder: claudeFolder, object: permissionDecision, ending: claudeEnding,
			onFailure: "block",
		}, nil
	case "codex-cli":
		return &agent{
			Agent: known, abilities: ladder.Abilities{Retry: true},
			shell: "Bash", modelShell: "exec_command",
			commentary: map[string][]string{"Bash": {"description", "justification", "timeout", "timeout_ms"}},
			folder:     codexFolder, object: permissionDecision, ending: codexEnding,
		}, nil
	case "gemini-cli":
		return &agent{
			Agent: known, abilities: ladder.Abilities{Retry: true},
			shell: "run_shell_command", modelShell: "run_shell_command",
			commentary: map[string][]string{
				"run_shell_command": {"description", "delay_ms"}, "replace": {"instruction"}, "": {"wait_for_previous"},
			},
			silence: "{}\n", folder: geminiFolder, object: plainDecision, ending: geminiEnding,
		}, nil
	}
	return nil, err
}

func permissionDecision(decision, reason string) any {
	return map[string]map[string]string{"hookSpecificOutput": {
		"hookEventName": "PreToolUse", "permissionDecision": decision, "permissionDecisionReason": reason,
	}}
}

func plainDecision(decision, reason string) any {
	return map[string]string{"decision": decision, "reason": reason}
}
