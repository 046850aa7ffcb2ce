package hook

import (
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode"
)

func TestThePrintedSettingsWork(t *testing.T) {
	forEachAgent(t, func(t *testing.T, agent string) {
		s := newSession(t, agent, "")
		s.write("it's $HOME/policy.yaml", "zone: z\ndefault: block\n")
		link := s.path("it's $HOME/rungs")
		check(t, os.Symlink(s.program, link))
		got := s.exec(nil, link, "hook", "settings", "-agent", agent, "-policy", "it's $HOME/policy.yaml")
		var printed map[string]map[string][]map[string][]object
		check(t, json.Unmarshal([]byte(got.stdout), &printed))

		want := map[string][]string{
			claude: {"PostToolUse", "PostToolUseFailure", "PreToolUse"}, codex: {"PostToolUse", "PreToolUse"}, gemini: {"AfterTool", "BeforeTool"},
		}[agent]
		if events := slices.Sorted(maps.Keys(printed["hooks"])); !slices.Equal(events, want) {
			t.Fatalf("the events are %v", events)
		}
		before := printed["hooks"][want[len(want)-1]][0]["hooks"][0]
		if before["timeout"] != map[string]float64{claude: 30, codex: 30, gemini: 30_000}[agent] || (before["onFailure"] == "block") != (agent == claude) {
			t.Errorf("the entry is %v", before)
		}
		if entries := must(os.ReadDir(s.home)); len(entries) != 2 {
			t.Errorf("the home folder now holds %v", entries)
		}

		// An agent gives the printed command to a shell.
		for _, cause := range []string{"No rule allows", "not found|No such file"} {
			decision, reason := s.obey(s.exec(encode(s.shell("ls")), "/bin/sh", "-c", before["command"].(string)))
			s.find(cause, reason)
			if decision != "deny" {
				t.Errorf("got %q", decision)
			}
			check(t, os.RemoveAll(link))
		}
	})
}

func TestRolesEachApprove(t *testing.T) {
	t.Parallel()
	s := newSession(t, claude, allowAll+"actions: {Bash: {guards: [{approval: {role: lead}}, {approval: {role: ops}, name: second}]}}")
	review := s.reviewIn(s.refused(s.shell("make")))
	contains(t, s.exec(nil, s.program, "answer", review, "approve").stderr, "lead, ops")
	contains(t, s.command("answer", "-role", "lead", "-by", "one", review, "approve"), "still open", "awaits the roles: ops")
	contains(t, s.command("reviews", "-role", "lead"), "No review")
	contains(t, s.command("reviews", "-role", "ops", "-json"), `"approved_by":["one"]`)
	s.command("answer", review, "approve", "-role", "ops")
	s.passes(s.shell("make"))

	lines := strings.Split(s.command("journal", "-n", "2"), "\n")
	if len(lines) != 4 {
		t.Fatalf("want an answer, a decision and its effects, got %q", lines)
	}
	contains(t, lines[0], "answer  approved  "+review+"  user:")
	contains(t, s.command("journal", s.find(`cns-\w+`, lines[1])), "claude-code", "attempted Bash", review)
	if held := s.command("journal", "-verdict", "approval_required"); strings.Count(held, "cns-") != 1 {
		t.Errorf("want one decision, got %q", held)
	}
}

func TestOutputIsSafeForATerminal(t *testing.T) {
	t.Parallel()
	const text = "a\x1b[2J\r\u009b\u202e\U000e0041\nforged"
	s := newSession(t, claude, "zone: z\ndefault: ask\n")
	s.cwd = "/" + text
	reason := s.refused(s.call(text, object{text: text, "path": text, "list": []string{text}}))
	s.write(".rungs/faulty.yaml", `"\e[2J": 1`)
	decisions, _ := s.history()
	if decisions[0].Action != text {
		t.Errorf("escaping changed the name to %q", decisions[0].Action)
	}
	for _, out := range []string{
		reason, s.command("reviews"), s.command("reviews", "-json"),
		s.command("journal"), s.command("journal", "-json"), s.command("journal", decisions[0].ID),
		s.exec(nil, s.program, "reviews", "-policy", ".rungs/faulty.yaml").stderr,
	} {
		if !strings.Contains(out, "[2J") || strings.Contains(out, "\nforged") ||
			strings.ContainsFunc(out, func(r rune) bool { return r != '\n' && !unicode.IsGraphic(r) }) {
			t.Errorf("%q", out)
		}
	}
}

func TestACommandNamesWhatIsWrong(t *testing.T) {
	t.Parallel()
	s := newSession(t, claude, "zone: z\ndefault: ask\n")
	review := s.reviewIn(s.refused(s.shell("ls")))
	for args, cause := range map[string]string{
		"hook settings": "-agent must be",
		"hook settings -agent codex-cli -policy x": "no such file",
		"reviews -state elsewhere":                 "holds no state",
		"answer rev-1":                             "approve or deny",
		"answer rev-1 yes":                         "approve or deny",
		"answer rev-1 approve":                     "rev-1: ",
		"answer " + review + " approve -reach all": "similar or zone",
		"journal cns-1":                            "no entry cns-1",
		"journal -verdict denied":                  "-verdict must be",
		"override":                                 "name the rules",
		"reviews -store sqlite:absent.db":          "holds no state",
		"journal -n 0":                             "at least 1",
	} {
		if got := s.exec(nil, s.program, strings.Fields(args)...); got.code != 2 || got.stdout != "" || !strings.Contains(got.stderr, cause) {
			t.Errorf("rungs %s: %+v", args, got)
		}
	}
	contains(t, s.command("answer", "-h"), "ID approve|deny", "-reach")
}

func TestAReviewShowsAllThatItBinds(t *testing.T) {
	t.Parallel()
	s := newSession(t, claude, allowAll+`
facts:
  project: {type: string}
  total: {type: number, about: args.order, evidence: [{from: "*get_order", about: args.order, value: result.total}]}
actions: {mcp__ops__pay: {resource: args.order, args: {order: {type: string}, pin: {type: string, sensitive: true}}}}
policies: [{id: p, rules: [{id: r, statement: Large., severity: require_approval, actions: [mcp__ops__pay], when: facts.total > 100}]}]
`)
	s.ends(s.passes(s.mcp("get_order", object{"order": "A-1"})), s.mcpText(`{"total": 250}`))
	s.refused(s.mcp("pay", object{"order": "A-1", "pin": "otter-1234"}))
	shown := s.command("reviews")
	contains(t, shown, "Session: s1", "Resource: A-1", "Fact project: "+project, "Evidence total: 250", "Effect: {", "sensitive: args.pin")
	if strings.Contains(shown, "otter") {
		t.Errorf("the secret is shown:\n%s", shown)
	}
}

func TestASharedStoreNamesThePerson(t *testing.T) {
	t.Parallel()
	s := newSession(t, claude, "zone: z\ndefault: ask\n")
	store := "sqlite:" + s.path("team.db")
	s.flags = []string{"-store", store, "-for", "user:dana"}
	review := s.reviewIn(s.refused(s.shell("make"), "reviews -store "+store))
	contains(t, s.command("journal", "-store", store), "claude-code for user:dana")
	if got := s.exec(nil, s.program, "answer", "-store", store, "-by", "user:dana", review, "approve"); got.code == 0 {
		t.Errorf("she approved what was done for her: %+v", got)
	}
	s.command("answer", "-store", store, "-by", "user:lee", review, "approve")
	s.passes(s.shell("make"))

	s.flags = []string{"-store", "postgres://me:hunter2@db.invalid/rungs"}
	if reason := s.refused(s.shell("make"), "no password"); strings.Contains(reason, "hunter2") {
		t.Errorf("the password is in: %s", reason)
	}
}

func TestTheJournalShowsWhatMonitorWouldHaveDone(t *testing.T) {
	t.Parallel()
	s := newSession(t, claude, allowAll+"include: [{file: coding-agent.yaml, mode: monitor}]\n")
	s.write(".rungs/coding-agent.yaml", starter(t))
	s.passes(s.shell("terraform destroy -var key=first"))
	s.flags = []string{"-whole"}
	s.passes(s.shell("rm ~/second"))
	journal := s.command("journal")
	contains(t, journal, "coding-destroy would have held it", "execute terraform [destroy cloud]", "command: rm ~/second", "delete "+s.path("second"))
	if strings.Contains(journal, "first") {
		t.Errorf("a command was kept without -whole:\n%s", journal)
	}
}

func TestInitAndDoctor(t *testing.T) {
	t.Parallel()
	s := newSession(t, claude, "")
	check(t, os.Remove(s.path(".rungs/policy.yaml")))
	s.started = filepath.Dir(s.write("app/a.txt", ""))
	doctor := func(code int, parts ...string) {
		t.Helper()
		got := s.exec(nil, s.program, "doctor")
		contains(t, got.stdout, parts...)
		if got.code != code {
			t.Errorf("want the exit code %d: %+v", code, got)
		}
	}
	doctor(1, "No agent has the hook")

	const earlier = `{"model": "m", "hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "/bin/hook -agent claude-code -timeout 3s || exit 2"}]}]}}`
	settings := s.write(".claude/settings.json", earlier)
	doctor(1, "NOT in force", "an earlier version", "rungs init -agent claude-code")
	contains(t, s.command("init", "-agent", claude, "-whole"), "Its backup is "+settings+".before-rungs.")
	contains(t, read(t, settings), `"model": "m"`, "-timeout 3s -whole || exit 2")
	contains(t, s.command("init", "-agent", claude), "already has the hook")
	doctor(0, "is in force", "0 monitored")

	off := s.write("app/.claude/settings.json", `{"disableAllHooks": true}`)
	doctor(1, "NOT in force", off, "disableAllHooks")
	check(t, os.Remove(off))
	for policy, want := range map[string]string{"zone: [": "does not load", allowAll: "stops nothing"} {
		s.write(".rungs/policy.yaml", policy)
		doctor(1, want)
	}
	s.write(".rungs/policy.yaml", allowAll+"actions: {Write: {guards: [{approval: {}}]}}")
	doctor(0, "lets an agent approve its own calls")
	s.write(".claude/settings.json", strings.ReplaceAll(read(t, settings), " || exit 2", ""))
	doctor(1, `lacks "|| exit 2"`)
}
