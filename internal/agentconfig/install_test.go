package agentconfig

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// A fixture is a machine in a temporary folder, with a repository to start in.
type fixture struct {
	*testing.T
	Machine
	agent Agent
	env   map[string]string
}

func newFixture(t *testing.T, name string) *fixture {
	root := resolved(t.TempDir())
	f := &fixture{T: t, env: map[string]string{"HOME": filepath.Join(root, "home")}}
	f.Machine = Machine{Root: root, Folder: filepath.Join(root, "app"), Getenv: func(name string) string { return f.env[name] }}
	var err error
	f.agent, err = Named(name)
	f.check(err)
	f.write("app/.git/HEAD", "")
	return f
}

func (f *fixture) check(err error) {
	f.Helper()
	if err != nil {
		f.Fatal(err)
	}
}

// write takes a path from the root. In the text, ROOT stands for the root.
func (f *fixture) write(path, text string) {
	path = filepath.Join(f.Root, strings.TrimPrefix(path, f.Root))
	f.check(os.MkdirAll(filepath.Dir(path), 0o755))
	f.check(os.WriteFile(path, []byte(strings.ReplaceAll(text, "ROOT", f.Root)), 0o644))
}

func (f *fixture) read(path string) string {
	text, err := os.ReadFile(path)
	f.check(err)
	return string(text)
}

func (f *fixture) file() string { return f.UserFile(f.agent) }

func (f *fixture) install() (Change, error) {
	handlers := map[string]Handler{}
	for _, event := range f.agent.events() {
		handlers[event] = Handler{Type: "command", Command: "/bin/rungs hook -agent " + f.agent.Name + " || exit 2", Timeout: int64(30 * time.Second / f.agent.TimeoutUnit)}
	}
	return f.Install(f.agent, handlers)
}

func TestInstallKeepsAllElse(t *testing.T) {
	const other = `{"matcher": "Bash", "hooks": [{"type": "command", "command": "lint"}]}`
	for _, c := range []struct{ name, agent, text, kept string }{
		{"empty", "claude-code", "\n", ""},
		{"null", "claude-code", `{"hooks": null}`, ""},
		{"numbers", "claude-code", `{"n": 9007199254740993, "s": "\u00e9<"}`, `{"n": 9007199254740993, "s": "\u00e9<"`},
		{"another hook", "claude-code", `{"hooks": {"PreToolUse": [` + other + `]}}`, `"PreToolUse": [` + other + ","},
		{"Windows", "claude-code", "\ufeff{\r\n\t\"a\": 1\r\n}\r\n", "\ufeff{\r\n\t\"a\": 1,\r\n\t\"hooks\": {\r\n"},
		{"a mark that the agent cannot read", "gemini-cli", "\ufeff{}", ""},
		{"comments", "gemini-cli", "{\n  \"a\": 1 // mine\n}", "// mine\n"},
	} {
		t.Run(c.name, func(t *testing.T) {
			f := newFixture(t, c.agent)
			f.env["GEMINI_CLI_TRUST_WORKSPACE"] = "true"
			f.write(f.file(), c.text)
			change, err := f.install()
			f.check(err)
			if got := f.read(f.file()); !strings.Contains(got, c.kept) || f.read(change.Backup) != c.text {
				t.Errorf("%q or the backup is lost:\n%s", c.kept, got)
			}
			if report := f.Inspect(f.agent); len(report.Problems) > 0 || len(report.Hooks) != len(f.agent.events()) {
				t.Errorf("%+v", report)
			}
			if again, err := f.install(); again.Written || again.Backup != "" || err != nil {
				t.Errorf("a second time: %+v, %v", again, err)
			}
		})
	}
}

func TestInstallLeavesAFileThatItCannotMerge(t *testing.T) {
	for text, cause := range map[string]string{
		`{"a": `:                        "not JSON",
		`[]`:                            "JSON object",
		`{"a": 1,}`:                     "ends a list with a comma",
		`{} // mine`:                    "comments",
		"\xff\xfe{\x00}\x00":            "UTF-8",
		`{"hooks": []}`:                 "not an object",
		`{"hooks": {"PreToolUse": {}}}`: "not a list",
		`{"hooks": {}, "hooks": {}}`:    "twice",
		strings.Repeat("[", 200_000):    "limit",
		`{"hooks": {"PreToolUse": [{"hooks": [{"command": "tee log | rungs hook -agent claude-code"}]}]}}`: "longer command",
	} {
		f := newFixture(t, "claude-code")
		f.write(f.file(), text)
		if _, err := f.install(); err == nil || !strings.Contains(err.Error(), cause) || f.read(f.file()) != text {
			t.Errorf("%.40s: got %v, want %q and no change", text, err, cause)
		}
	}
}

func TestInstallKeepsALinkAndEveryBackup(t *testing.T) {
	f := newFixture(t, "claude-code")
	target := filepath.Join(f.Root, "dotfiles/claude.json")
	f.check(os.MkdirAll(filepath.Dir(f.file()), 0o755))
	f.check(os.Symlink(target, f.file()))
	backups := map[string]string{}
	for _, text := range []string{`{"a": 1}`, `{"a": 2}`} {
		f.write(target, text)
		change, err := f.install()
		f.check(err)
		backups[text] = change.Backup
	}
	for text, backup := range backups {
		if f.read(backup) != text {
			t.Errorf("%s no longer holds %s", backup, text)
		}
	}
	if !strings.Contains(f.read(target), "rungs hook") {
		t.Error("the link was replaced")
	}
}
