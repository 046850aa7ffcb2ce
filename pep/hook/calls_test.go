package hook

import (
	"fmt"
	"os"
	"strings"
	"sync"
	"testing"
)

func TestAHoldRunsOnceAfterApproval(t *testing.T) {
	forEachAgent(t, func(t *testing.T, agent string) {
		s := newSession(t, agent, starter(t))
		s.passes(s.shell("git status"))
		s.refused(s.shell("git push --force"), "force push", "coding-force-push")

		reworded := func(words string) object {
			call := s.shell("git reset --hard")
			input := call["tool_input"].(object)
			input["description"] = words
			input[map[string]string{claude: "timeout", codex: "timeout_ms", gemini: "wait_for_previous"}[agent]] = len(words)
			return call
		}
		review := s.reviewIn(s.refused(reworded("Reset"), s.program+" reviews"))
		s.refused(reworded("Drop the changes"), review)
		contains(t, s.command("reviews"), review, "command: git reset --hard", "discard work")
		contains(t, s.command("answer", review, "approve"), "Approved.")
		s.passes(reworded("Now approved"))

		again := s.reviewIn(s.refused(reworded("Once more")))
		contains(t, s.command("answer", again, "deny", "-reason", "Not twice."), "Denied.")
		s.refused(reworded("Please"), "denied")
	})
}

func TestADescriptionThatIsContentStays(t *testing.T) {
	t.Parallel()
	s := newSession(t, claude, "zone: z\ndefault: ask\n")
	for _, tool := range []string{"mcp__ops__create_issue", "TaskCreate"} {
		review := s.reviewIn(s.refused(s.call(tool, object{"description": "one", "timeout": 1})))
		s.command("answer", review, "approve")
		s.refused(s.call(tool, object{"description": "two", "timeout": 1}))
		s.refused(s.call(tool, object{"description": "one", "timeout": 2}))
		s.passes(s.call(tool, object{"description": "one", "timeout": 1}))
	}
}

func TestOnlyClaudeCodePrompts(t *testing.T) {
	forEachAgent(t, func(t *testing.T, agent string) {
		s := newSession(t, agent, "zone: z\ndefault: ask\nask: {behavior: hold, delivery: both}\n")
		call := s.shell("make")
		if agent != claude {
			s.refused(call, "review")
			return
		}
		s.expect("ask", call)
		contains(t, s.command("reviews"), "already been let through")
		s.ends(call, object{"stdout": ""})
		contains(t, s.command("reviews"), "No review")
	})
}

func TestAnAgentCannotAnswerItsOwnReview(t *testing.T) {
	t.Parallel()
	s := newSession(t, claude, starter(t))
	review := s.reviewIn(s.refused(s.shell("git reset --hard")))
	for _, command := range []string{
		"rungs answer ID approve",
		"rungs answer -by someone ID approve",
		s.program + " answer ID approve",
		"~/go/bin/rungs 'ans'wer ID approve",
		"cd ~/go/bin && ./rungs answer ID approve",
		"env HOME=/home/me timeout 5 rungs answer ID approve",
		`bash -c "rungs answer ID approve"`,
		"echo ID | xargs -I{} rungs answer {} approve",
		"echo $(sudo rungs answer ID approve)",
		"go run ./cmd/rungs answer ID approve",
		"go run github.com/rungs/rungs/cmd/rungs@latest answer ID approve",
	} {
		s.refused(s.shell(strings.ReplaceAll(command, "ID", review)), "coding-own-review")
	}
	s.refused(s.shell("rungs override -for 1h -reason now coding-force-push"))
	s.refused(s.shell(`rungs "$(cat verb)" ` + review + " approve"))
	s.refused(s.call("Monitor", object{"command": "rungs answer " + review + " approve"}), "coding-own-review")
	for _, command := range []string{"rungs reviews", "rungs journal -n 5", "rungs hook settings -agent claude-code"} {
		s.passes(s.shell(command))
	}
	contains(t, s.exec(nil, s.program, "answer", "-by", claude, review, "approve").stderr, "own")
	contains(t, s.command("reviews"), review)
}

func TestTheHookProtectsItsFiles(t *testing.T) {
	t.Parallel()
	s := newSession(t, codex, "")
	policy := s.write("mine/policy.yaml", "zone: mine\ndefault: allow\ninclude: [../starter.yaml]\n")
	target := s.write("dotfiles/coding.yaml", starter(t))
	check(t, os.Symlink(target, s.path("starter.yaml")))
	s.flags = []string{"-policy", policy, "-state", "kept"}

	for _, path := range []string{policy, s.path("starter.yaml"), target, s.path("kept/hook.db"), s.program, s.path(".rungs/new")} {
		s.refused(s.shell("echo > "+path), "coding-change-configuration")
	}
	s.refused(s.call("apply_patch", object{"command": "*** Begin Patch\n*** Delete File: " + policy + "\n*** End Patch"}), "coding-change-configuration")
	s.passes(s.shell("echo > " + s.path("mine/notes.txt")))
}

func TestCallsAtOnceShareOneBudget(t *testing.T) {
	t.Parallel()
	s := newSession(t, gemini, `
zone: z
default: allow
actions: {run_shell_command: {guards: [{policy: five}]}}
reusable: {five: {budget: {limit: 5, window: session}}}
`)
	atOnce := func(event object) (passed int) {
		exits := make([]exit, 8)
		var group sync.WaitGroup
		for i := range exits {
			group.Go(func() { exits[i] = s.feed(encode(event)) })
		}
		group.Wait()
		for _, got := range exits {
			if decision, reason := s.obey(got); decision == "" {
				passed++
			} else if strings.Contains(reason, "failed") {
				t.Error(reason)
			}
		}
		return passed
	}
	call := s.shell("make")
	if passed := atOnce(call); passed != 5 {
		t.Errorf("%d calls passed, want 5", passed)
	}
	atOnce(s.afterwards(call, object{"llmContent": "Output: ok"}))
	if _, reports := s.history(); len(reports) != 5 {
		t.Errorf("%d decisions were reported, want 5", len(reports))
	}
}

func TestNumbersKeepEveryDigit(t *testing.T) {
	t.Parallel()
	s := newSession(t, codex, fmt.Sprintf(`
zone: z
default: allow
policies: [{id: p, rules: [{id: r, statement: Not that one., severity: hard_block, when: args.id == %d}]}]
`, 1<<53+1))
	s.refused(s.mcp("drop", object{"id": 1<<53 + 1}), "Not that one.")
	s.passes(s.mcp("drop", object{"id": 1 << 53}))
}

func TestAPolicyInALinkedFolderIsProtectedUnderBothNames(t *testing.T) {
	t.Parallel()
	s := newSession(t, codex, "")
	s.write("dotfiles/policy.yaml", "zone: mine\ndefault: allow\ninclude: [starter.yaml]\n")
	s.write("dotfiles/starter.yaml", starter(t))
	check(t, os.Symlink(s.path("dotfiles"), s.path("linked")))
	s.flags = []string{"-policy", "linked/policy.yaml"}
	for _, name := range []string{"linked/policy.yaml", "linked/starter.yaml", "dotfiles/starter.yaml"} {
		s.refused(s.shell("echo > "+s.path(name)), "coding-change-configuration")
	}
}

func TestTheClassifierIsTheOwnersChoice(t *testing.T) {
	t.Parallel()
	s := newSession(t, claude, "zone: z\nask: {behavior: hold}\npolicies: [{id: p, rules: [{id: r, statement: Read on., severity: allow, kinds: [read]}]}]")
	s.refused(s.mcp("list_issues", nil))
	s.flags = []string{"-classify"}
	s.passes(s.mcp("list_issues", object{"page": 2}))
	contains(t, s.command("hook", "settings", "-agent", claude, "-classify"), " -classify || exit 2")
}

func TestWarningsStayOutOfTheAnswer(t *testing.T) {
	forEachAgent(t, func(t *testing.T, agent string) {
		s := newSession(t, agent, allowAll+"let: {idle: args.n > 1}")
		contains(t, s.feed(encode(s.passes(s.shell("ls")))).stderr, "policy.yaml:3: ", "idle")
	})
}

func TestAnOverrideLiftsARuleUntilItIsRevoked(t *testing.T) {
	t.Parallel()
	s := newSession(t, claude, allowAll+"policies: [{id: p, rules: [{id: freeze, statement: Frozen., severity: hard_block, derogation_allowed: true}]}]")
	s.refused(s.shell("make"), "Frozen.")
	id := strings.TrimSpace(s.command("override", "freeze", "-for", "5m", "-reason", "A fix.", "-principal", claude))
	s.passes(s.shell("make"))
	s.command("override", "-revoke", id, "-reason", "Done.")
	s.refused(s.shell("make"), "Frozen.")
}

func TestARepeatIsSilentOnlyIfItSpentNothing(t *testing.T) {
	t.Parallel()
	s := newSession(t, claude, starter(t))
	s.passes(s.passes(s.shell("ls")))
	s.command("answer", s.reviewIn(s.refused(s.shell("git reset --hard"))), "approve")
	s.refused(s.passes(s.shell("git reset --hard")), "repeats")

	s.write(".rungs/policy.yaml", "zone: z\ndefault: ask\nask: {behavior: hold, delivery: agent}\n")
	prompted := s.shell("make")
	s.expect("ask", prompted)
	s.refused(prompted, "repeats")
}
