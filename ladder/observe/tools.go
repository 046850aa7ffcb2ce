package observe

import (
	"cmp"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/rungs/rungs/internal/lazyregexp"
	"github.com/rungs/rungs/record"
)

// The names that agents give to their tools' arguments.
const (
	pathKeys    = "file_path filePath path notebook_path absolute_path target_file paths file_paths files"
	commandKeys = "command cmd commands"
	folderKeys  = "dir_path directory workdir working_directory cwd"
)

var addressInProse = lazyregexp.New(`(?i)\b(https?|file)://[^\s<>"'` + "`" + `]+`)

// tool reads a call to one of the built-in tools of Claude Code, Codex CLI,
// Gemini CLI, Cursor, Cline or OpenCode, or else to an unknown one.
func (r *reader) tool(action record.Action) {
	args, dirs := action.Args, []string{folder(action.Cwd)}
	switch action.Name {
	case "Bash", "Monitor", "Shell", "bash", "shell", "shell_command", "exec_command", "local_shell",
		"run_shell_command", "run_terminal_cmd", "run_commands", "execute_command":
		r.commands(args, dirs)
	case "PowerShell":
		r.incomplete = true
	case "Read", "NotebookRead", "LSP", "read", "read_file", "read_files", "view_image", "lsp":
		r.files(record.Read, args, dirs)
	case "Write", "Edit", "MultiEdit", "NotebookEdit", "StrReplace", "write", "edit", "multiedit", "editor",
		"write_file", "replace", "write_to_file", "replace_in_file":
		r.files(record.Write, args, dirs)
	case "Delete", "delete_file":
		r.files(record.Delete, args, dirs)
	case "LS", "list", "list_directory", "list_files", "list_dir":
		r.search(args, "", record.Effect{Recursive: args["recursive"] == true, NamesOnly: true}, dirs)
	case "Glob", "glob":
		r.search(args, "pattern glob_pattern", record.Effect{Recursive: true, NamesOnly: true}, dirs)
	case "Grep", "grep", "grep_search", "search_file_content", "search_files", "search_codebase":
		r.search(args, "glob include include_pattern file_pattern", record.Effect{Recursive: true}, dirs)
	case "read_many_files":
		for _, text := range required(args, "include paths") {
			r.matching(caller{}, record.Effect{Kind: record.Read, Recursive: true}, text, dirs)
		}
	case "apply_patch":
		for _, text := range required(args, "command patchText patch input") {
			r.patch(caller{}, text, r.workFolder(args, dirs))
		}
	case "WebFetch", "webfetch", "web_fetch", "fetch_web_content":
		r.fetch(args)
	case "WebSearch", "websearch", "web_search", "google_web_search":
		// The agent's vendor answers, so there is no address to give.
		r.add(caller{}, record.Effect{Kind: record.Network})
	case "ExitWorktree":
		// Without discard_changes, it refuses to remove a work tree that holds any.
		if discards := args["discard_changes"]; args["action"] != "keep" && discards != nil && discards != false {
			r.add(caller{}, record.Effect{Kind: record.Execute, Harm: record.HarmDiscard, System: checkout})
		}
	case "EnterWorktree", "Agent", "Task", "AskUserQuestion", "EnterPlanMode", "ExitPlanMode", "Skill", "ToolSearch",
		"TodoWrite", "TodoRead", "TaskCreate", "TaskGet", "TaskList", "TaskUpdate", "TaskOutput", "TaskStop",
		"BashOutput", "KillShell", "CronCreate", "CronDelete", "CronList", "SendMessage", "ListMcpResourcesTool", "WaitForMcpServers",
		"update_plan", "request_user_input", "spawn_agent", "wait_agent", "close_agent",
		"write_todos", "ask_user", "enter_plan_mode", "exit_plan_mode", "activate_skill", "get_internal_docs",
		"ask_question", "ask_followup_question", "attempt_completion", "plan_mode_respond", "skills",
		"task", "todowrite", "todoread", "question", "skill":
		// These touch nothing. A sub-agent's own calls are observed one by one.
	default:
		r.unknownTool(action, dirs)
	}
}

// given gives the texts under some keys, with a hole for a value of another
// type. A list gives its members, and an object in a list its path or address.
func given(args map[string]any, keys string) []string {
	var texts []string
	for key := range strings.FieldsSeq(keys) {
		switch value := args[key].(type) {
		case nil:
		case string:
			texts = append(texts, value)
		case []string:
			texts = append(texts, value...)
		case []any:
			for _, member := range value {
				texts = append(texts, memberText(member))
			}
		default:
			texts = append(texts, hole)
		}
	}
	return texts
}

func memberText(member any) string {
	if object, ok := member.(map[string]any); ok {
		if member = object["path"]; member == nil {
			member = object["url"]
		}
	}
	if text, ok := member.(string); ok {
		return text
	}
	return hole
}

// required is given, with a hole in place of nothing.
func required(args map[string]any, keys string) []string {
	if texts := given(args, keys); len(texts) > 0 {
		return texts
	}
	return []string{hole}
}

// toolPath reads a path that no shell has expanded.
func (r *reader) toolPath(text string) word {
	if text == "~" || strings.HasPrefix(text, "~/") {
		text = r.home + text[1:]
	}
	return word{text: cmp.Or(text, hole)}
}

// matching adds the effect e on the files that match a tool's own pattern.
func (r *reader) matching(by caller, e record.Effect, pattern string, dirs []string) {
	for _, variant := range r.braces(&syntax.Word{Parts: []syntax.WordPart{&syntax.Lit{Value: pattern}}}) {
		name := r.toolPath(variant.Lit())
		name.wildcard = strings.ContainsAny(variant.Lit(), "*?[")
		r.file(by, e, name, dirs)
	}
}

// workFolder gives the folder that a tool's own argument moves it to.
func (r *reader) workFolder(args map[string]any, dirs []string) []string {
	for _, text := range given(args, folderKeys) {
		if text != "" {
			return within(dirs, r.toolPath(text))
		}
	}
	return dirs
}

func (r *reader) files(kind string, args map[string]any, dirs []string) {
	for _, text := range required(args, pathKeys) {
		r.file(caller{}, record.Effect{Kind: kind, Recursive: kind == record.Delete}, r.toolPath(text), dirs)
	}
}

// search reads a tool that looks through a folder, by default the current
// one, at the files that match a pattern under one of patternKeys.
func (r *reader) search(args map[string]any, patternKeys string, read record.Effect, dirs []string) {
	read.Kind = record.Read
	roots := given(args, "path file_path dir_path target_directory")
	if len(roots) == 0 {
		roots = []string{"."}
	}
	for _, text := range roots {
		if !r.spend(stepCost) {
			return
		}
		root := r.toolPath(cmp.Or(text, "."))
		r.file(caller{}, read, root, dirs)
		for _, pattern := range given(args, patternKeys) {
			if pattern == "" || pattern[0] == '!' {
				continue
			}
			if !strings.Contains(pattern, "/") {
				pattern = "**/" + pattern
			}
			r.matching(caller{}, record.Effect{Kind: record.Read, NamesOnly: read.NamesOnly}, pattern, within(dirs, root))
		}
	}
}

func (r *reader) fetch(args map[string]any) {
	addresses := given(args, "url requests")
	if prompt, ok := args["prompt"].(string); ok && len(addresses) == 0 {
		for _, found := range addressInProse().FindAllString(prompt, maxEffects) {
			addresses = append(addresses, strings.TrimRight(found, ".,;:!)]"))
		}
		if len(addresses) == maxEffects {
			r.exceed("1,000 effects")
		}
	}
	if len(addresses) == 0 {
		addresses = []string{hole}
	}
	for _, address := range addresses {
		r.url(caller{}, record.Effect{}, address)
	}
}
