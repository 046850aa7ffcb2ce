package agentconfig

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"
)

// codexTrust is what Codex CLI 0.177.4 itself gives as the digests of the fixture's hooks.
const codexTrust = `
[hooks.state."ROOT/home/.codex/hooks.json:pre_tool_use:0:0"]
trusted_hash = "sha256:6d172c72ef2a759cd9d4a8c72384081bee7bdc0fadff0c250b8c32f0f4d15830"
[hooks.state."ROOT/home/.codex/hooks.json:post_tool_use:0:0"]
trusted_hash = "sha256:179c9e48cb109afcfee1111810fdaa6182526468828481a27d13742b2afb37ef"
`

// inForce gives a machine on which the hook is installed and trusted.
func inForce(t *testing.T, agent string) *fixture {
	f := newFixture(t, agent)
	_, err := f.install()
	f.check(err)
	f.write("home/.codex/config.toml", codexTrust)
	f.write("home/.gemini/trustedFolders.json", `{"ROOT/app": "TRUST_FOLDER"}`)
	f.expect("")
	return f
}

// expect wants a problem whose cause has this text, or with no text, no problem.
func (f *fixture) expect(cause string) {
	f.Helper()
	problems := f.Inspect(f.agent).Problems
	if (cause == "") != (len(problems) == 0) || !strings.Contains(strings.ReplaceAll(fmt.Sprint(problems), f.Root, ""), cause) {
		f.Errorf("got %v, want %q", problems, cause)
	}
}

func TestWhatTurnsTheHookOff(t *testing.T) {
	const claude, codex, gemini = "claude-code", "codex-cli", "gemini-cli"
	for _, c := range []struct{ agent, file, text, cause string }{
		{claude, "app/.claude/settings.json", `{"disableAllHooks": true}`, "disableAllHooks"},
		{claude, "app/.claude/settings.local.json", "\ufeff{\r\n\"disableAllHooks\": true}\r\n", "disableAllHooks"},
		{claude, "app/.claude/settings.json", `{"disableAllHooks": false}`, ""},
		{claude, "app/.claude/settings.json", `{"env": {"CLAUDE_CODE_SIMPLE": "1"}}`, "CLAUDE_CODE_SIMPLE"},
		{claude, "app/.claude/settings.json", `{"allowManagedHooksOnly": true}`, ""},
		{claude, "app/.claude/settings.json", `{`, "cannot be read"},
		{claude, "home/.claude/settings.json", `{}`, "The hook is not in"},

		{codex, "home/.codex/config.toml", "", "does not yet trust"},
		{codex, "home/.codex/config.toml", codexTrust + "enabled = false", "told to skip"},
		{codex, "home/.codex/config.toml", "\ufeff" + strings.ReplaceAll(codexTrust, "\n", "\r\n"), ""},
		{codex, "app/.codex/config.toml", "[features]\nhooks = false", "turns hooks off"},
		{codex, "etc/codex/requirements.toml", "allow_managed_hooks_only = true", "allow_managed_hooks_only"},

		{gemini, "app/.gemini/settings.json", "{\"hooksConfig\": {\"enabled\": false}} // ours", "hooksConfig.enabled"},
		{gemini, "app/.gemini/settings.json", `{"hooksConfig": {"disabled": ["/bin/rungs hook -agent gemini-cli || exit 2"]}}`, "hooksConfig.disabled"},
		{gemini, "app/.gemini/settings.json", `{"hooks": null}`, "null"},
		{gemini, "home/.gemini/trustedFolders.json", `{"ROOT/apple": "TRUST_FOLDER"}`, "does not trust"},
		{gemini, "home/.gemini/trustedFolders.json", `{"ROOT": "TRUST_FOLDER", "ROOT/app": "DO_NOT_TRUST"}`, "does not trust"},
		{gemini, "home/.gemini/trustedFolders.json", `{"ROOT/apple": "TRUST_PARENT"}`, ""},
	} {
		t.Run(c.agent+" "+c.cause, func(t *testing.T) {
			f := inForce(t, c.agent)
			f.write(c.file, c.text)
			f.expect(c.cause)
		})
	}
}

func TestAnEntryThatWasEdited(t *testing.T) {
	for _, c := range []struct{ agent, old, new, cause string }{
		{"codex-cli", `"timeout": 30`, `"timeout": 31`, "has changed"},
		{"codex-cli", `"hooks": {`, `"$schema": "", "hooks": {`, "Codex skips"},
		{"claude-code", `"hooks": [`, `"matcher": "Bash", "hooks": [`, "only the tools that match"},
		{"claude-code", `"timeout"`, `"async": true, "timeout"`, "in the background"},
		{"claude-code", "PostToolUseFailure", "Stop", "No settings start the hook on PostToolUseFailure"},
	} {
		f := inForce(t, c.agent)
		f.write(f.file(), strings.Replace(f.read(f.file()), c.old, c.new, 1))
		f.expect(c.cause)
	}
}

func TestAManagedHookOutlastsARepositorysSettings(t *testing.T) {
	f := inForce(t, "claude-code")
	f.write("app/.claude/settings.json", `{"disableAllHooks": true}`)
	f.write(filepath.Join(f.managed("claude-code", "ClaudeCode"), "managed-settings.d/rungs.json"), f.read(f.file()))
	f.expect("")

	f = inForce(t, "codex-cli")
	f.write("etc/codex/hooks.json", f.read(f.file()))
	f.write("home/.codex/config.toml", "")
	f.write("app/.codex/config.toml", "[features]\nhooks = false")
	f.write("etc/codex/requirements.toml", "[features]\nhooks = true")
	f.expect("")
}
