package observe_test

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/rungs/rungs/ladder/observe"
	"github.com/rungs/rungs/record"
)

func TestTools(t *testing.T) {
	const patch = "*** Begin Patch\r\n*** Add File: a\r\n+*** Delete File: text\r\n *** Delete File: /b\r\n" +
		"*** Update File: c\r\n*** Move to: ../d\r\n@@\r\n *** Delete File: text\r\n*** End Patch\r\n"
	for _, c := range []struct {
		tool string
		args args
		want string
	}{
		{"Read", args{"file_path": "~/a/../b"}, "read /home/me/b"},
		{"Read", args{"file_path": "app/[id]/*"}, "read /app/app/[id]/*"},
		{"Read", nil, "read ?"},
		{"Read", args{"file_path": `C:\a`}, "read ?"},
		{"Write", args{"file_path": 7}, "write ?"},
		{"Write", args{"file_path": ""}, "write ?"},
		{"Write", args{"file_path": "two\nlines"}, "write ?"},
		{"edit", args{"filePath": "a"}, "write /app/a"},
		{"NotebookEdit", args{"notebook_path": "/a"}, "write /a"},
		{"Delete", args{"path": "a"}, "delete /app/a (deep)"},
		{"read_files", args{"files": []any{args{"path": "a"}, "b", 7}}, "read /app/a; read /app/b; read ?"},
		{"read_many_files", args{"include": []string{"**/*.go", "a"}}, "read /app/**/*.go (deep) (pattern); read /app/a (deep)"},
		{"list_directory", args{"dir_path": "a"}, "read /app/a"},
		{"Grep", args{"pattern": "/etc"}, "read /app (deep)"},
		{"Grep", args{"path": "a", "glob": ".env*"}, "read /app/a (deep); read /app/a/**/.env* (pattern)"},
		{"Grep", args{"glob": "{a/b,c}/*.go"}, "read /app (deep); read /app/a/b/*.go (pattern); read /app/c/*.go (pattern)"},
		{"Glob", args{"pattern": "/etc/*"}, "read /app (deep); read /etc/* (pattern)"},
		{"apply_patch", args{"command": patch}, "write /app/a; delete /b; write /app/c; read /app/c; delete /app/c; write /d"},
		{"apply_patch", args{"patchText": "no headers"}, "write ?; delete ?"},
		{"WebFetch", args{"url": "https://example.com/a?b", "prompt": "see https://example.org"}, "network https://example.com/a"},
		{"WebFetch", nil, "network ?"},
		{"web_fetch", args{"prompt": "Compare https://example.com/a, (http://example.org)."}, "network https://example.com/a; network http://example.org"},
		{"WebSearch", args{"query": "otters"}, "network"},
		{"TodoWrite", args{"todos": []any{"/etc"}}, "none"},

		{"Bash", nil, "?; ANYTHING"},
		{"Bash", args{"command": 7}, "?; ANYTHING"},
		{"Bash", args{"command": ""}, "none"},
		{"Bash", args{"command": "\uFEFFa"}, "a"},
		{"PowerShell", args{"command": "ls"}, "ANYTHING"},
		{"run_shell_command", args{"command": "rm a", "dir_path": "b"}, "rm a; delete /app/b/a"},
		{"run_shell_command", args{"command": "rm a", "dir_path": 7}, "rm a; delete ?"},
		{"run_commands", args{"commands": []any{"cd /etc", "rm a"}}, "cd /etc; rm a; delete /app/a"},
		{"shell", args{"command": []any{"bash", "-lc", "rm a"}, "workdir": "/b"}, "rm a; delete /b/a"},
		{"shell", args{"command": []any{}}, "?; ANYTHING"},

		{"mcp__jira__close", args{"key": "A-1", "comment": "/close", "body": "https://example.com"}, "open"},
		{"mcp__fs__move", args{"source": ".env", "destination": "~/b", "target": "main"}, "open /home/me/b; open /app/.env; read /app/.env (deep); delete /app/.env (deep)"},
		{"mcp__fs__copy", args{"source": "/a", "destination": "notes"}, "open /a; open /app/notes"},
		{"mcp__fs__move_file", args{"source": "a", "destination": "b"}, "open /app/a; open /app/b; read /app/a (deep); delete /app/a (deep)"},
		{"mcp__fs__remove", args{"path": "/a"}, "open /a"},
		{"mcp__board__move", args{"from": "todo"}, "open"},
		{"mcp__fs__edit", args{"edits": []any{args{"filePath": "my notes"}}, "xpath": "a"}, "open /app/my notes"},
		{"mcp__web__get", args{"link": "https://me:otter@example.com/a?otter"}, "open https://example.com/a"},
		{"mcp__web__get", args{"link": "FILE://localhost/app/%2Eenv"}, "open /app/.env"},
		{"mcp__pc__start_process", args{"command": "deploy"}, "open; deploy"},
		{"mcp__pc__do", args{"cmd": "rm /a"}, "open; rm /a; delete /a"},
		{"str_replace_editor", args{"command": "view", "path": "/a"}, "open /a"},
	} {
		effects := effectsOf(t, record.Action{Name: c.tool, Args: c.args, Cwd: "/app"})
		if got := summary(effects, func(record.Effect) bool { return true }); got != c.want {
			t.Errorf("%s %v\n got: %s\nwant: %s", c.tool, c.args, got, c.want)
		}
	}
}

func TestOnlyWhatIsUnknownIsUnreadable(t *testing.T) {
	const lists = record.FieldFlags | record.FieldOperands
	for name, c := range map[string]struct {
		home   string
		action record.Action
		want   record.Effect // the last effect
	}{
		"a variable": {"/home/me", bash(`rm -r a "$X" -f b`), record.Effect{
			Kind: record.Delete, Resource: "/app/b", Program: "rm", Recursive: true, Unreadable: lists,
			Flags: []string{"-r", "-f"}, PlacedFlags: 1, Operands: []string{"a", "b"}, PlacedOperands: 1,
		}},
		"a word that may split": {"/home/me", bash(`rm $X`), record.Effect{
			Kind: record.Delete, Program: "rm",
			Unreadable: lists | record.FieldResource | record.FieldRecursive | record.FieldWildcard,
		}},
		"a known host": {"/home/me", bash(`curl "https://example.com/$X"`), record.Effect{
			Kind: record.Network, Program: "curl", Host: "example.com", Unreadable: record.FieldOperands | record.FieldResource,
		}},
		"no home": {"", bash(`> ~/a`), record.Effect{Kind: record.Write, Pattern: "/**/a", Unreadable: record.FieldResource}},
		"no home, in a tool": {"", record.Action{Name: "Read", Cwd: "/app", Args: args{"file_path": "~/a"}}, record.Effect{
			Kind: record.Read, Pattern: "/**/a", Unreadable: record.FieldResource,
		}},
		"no cwd": {"/home/me", record.Action{Name: "Bash", Args: args{"command": "> a"}}, record.Effect{
			Kind: record.Write, Pattern: "/**/a", Unreadable: record.FieldResource,
		}},
		"the host's resource": {"/home/me", record.Action{Name: "refund", Resource: "order-42"}, record.Effect{Resource: "order-42"}},
	} {
		got, err := observe.New(c.home).Observe(t.Context(), c.action)
		if err != nil {
			t.Fatal(err)
		}
		if diff := cmp.Diff(c.want, got.Effects[len(got.Effects)-1]); diff != "" {
			t.Errorf("%s (-want +got):\n%s", name, diff)
		}
	}
}
