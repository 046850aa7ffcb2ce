package hook

import (
	"strings"
	"testing"

	"github.com/rungs/rungs/internal/jsonvalue"
	"github.com/rungs/rungs/ladder"
)

func TestEndings(t *testing.T) {
	const done, failed, unknown = ladder.Done, ladder.Failed, unknownEnding
	const blocks, approved = `[{"type": "text", "text": "{\"approved\": true}"}]`, `{"approved":true}`
	printed := func(text string) string { return jsonText(object{"llmContent": untrusted(text)}) }
	for _, c := range []struct {
		agent, tool, response string
		want                  ladder.Ending
		result                string
	}{
		{claude, "Bash", `{"stdout": "ok", "interrupted": false}`, done, `{"interrupted":false,"stdout":"ok"}`},
		{claude, "Bash", `{"stdout": "", "interrupted": true}`, failed, "null"},
		{claude, "Bash", `{"stdout": "", "returnCodeInterpretation": "No matches found"}`, failed, "null"},
		{claude, "Bash", `{"stdout": "", "backgroundTaskId": "b1"}`, unknown, "null"},
		{claude, "mcp__a__b", blocks, done, approved},
		{claude, "mcp__a__b", `"{\"approved\": true}"`, done, approved},
		{claude, "mcp__a__b", `{"content": "its own field"}`, done, `{"content":"its own field"}`},
		{claude, "mcp__a__b", `"{\"approved\": true} or not"`, done, `"{\"approved\": true} or not"`},
		{claude, "mcp__a__b", `[{"type": "image"}, {"type": "text", "text": "1"}, {"type": "text", "text": "2"}]`, done, "1"},
		{claude, "mcp__a__b", `[{"type": "text", "text": "PASS"}, {"type": "text", "text": "[OUTPUT TRUNCATED - exceeded 25000 token limit]"}]`, done, "null"},
		{claude, "Bash", `{"stdout": "PASS\n... [90 lines truncated] ...\nPASS"}`, done, "null"},
		{claude, "Bash", `{"stdout": "PASS", "persistedOutputPath": "/home/me/out.txt"}`, done, "null"},
		{codex, "mcp__a__b", `{"content": [{"type": "text", "text": "PASS…90 tokens truncated…PASS"}]}`, done, "null"},
		{gemini, "run_shell_command", printed("Output: PASS\n[GEMINI_CLI_WARNING: Output truncated]\nProcess Group PGID: 7"), done, "null"},
		{codex, "mcp__a__b", `{"content": ` + blocks + `, "isError": false}`, done, approved},
		{codex, "mcp__a__b", `{"content": ` + blocks + `, "structuredContent": {"id": 9007199254740993}}`, done, `{"id":9007199254740993}`},
		{codex, "mcp__a__b", `{"content": ` + blocks + `, "isError": true}`, failed, "null"},
		{codex, "apply_patch", `"Exit code: 0\nWall time: 0 seconds\nOutput:\nSuccess."`, done, `{"stdout":"Success."}`},
		{codex, "apply_patch", `"Exit code: 1\nWall time: 0 seconds\nOutput:\n"`, failed, "null"},
		{codex, "Bash", `"FAIL\nExit code: 0\n"`, unknown, "null"},
		{gemini, "run_shell_command", printed("Output: ok\nProcess Group PGID: 7"), done, `{"stdout":"ok"}`},
		{gemini, "run_shell_command", printed("Output: (empty)\nProcess Group PGID: 7"), done, `{"stdout":""}`},
		{gemini, "run_shell_command", printed("Output: FAIL\nExit Code: 1\nProcess Group PGID: 7"), failed, "null"},
		{gemini, "run_shell_command", printed("Output: (empty)\nSignal: 9"), failed, "null"},
		{gemini, "run_shell_command", printed("Command was cancelled by user before it could complete."), failed, "null"},
		{gemini, "run_shell_command", printed("Command moved to background (PID: 7)."), unknown, "null"},
		{gemini, "read_file", `{"llmContent": "x", "error": {"message": "no such file"}}`, failed, "null"},
		{gemini, "read_file", `{"llmContent": "x"}`, done, `"x"`},
	} {
		e := &event{Tool: c.tool}
		check(t, jsonvalue.Decode([]byte(c.response), &e.Response))
		if got, result := must(agentNamed(c.agent)).ending(e); got != c.want || jsonText(result) != c.result {
			t.Errorf("%s %s %s: got %q %s, want %q %s", c.agent, c.tool, c.response, got, jsonText(result), c.want, c.result)
		}
	}
}

func TestAReportReachesItsDecision(t *testing.T) {
	forEachAgent(t, func(t *testing.T, agent string) {
		s := newSession(t, agent, deploys(t))
		first, second := s.passes(s.mcp("get_ticket", object{"id": "T-1"})), s.passes(s.mcp("get_ticket", object{"id": "T-2"}))
		refused := s.deploy("T-1")
		s.refused(refused)

		s.ends(refused, s.mcpText("ok"))
		s.ends(s.mcp("never_seen", nil), s.mcpText("ok"))
		s.passes(map[string]object{
			claude: with(first, object{"hook_event_name": "PostToolUseFailure", "error": "Exit code 1"}),
			codex:  s.afterwards(first, object{"content": []object{}, "isError": true}),
			gemini: s.afterwards(first, object{"llmContent": "", "error": object{"message": "down"}}),
		}[agent])
		s.ends(second, s.mcpText("ok"))
		s.ends(first, s.mcpText("ok"))

		decisions, reports := s.history()
		if len(reports) != 2 ||
			reports[0].Subject != decisions[0].ID || reports[0].Result != "failed" ||
			reports[1].Subject != decisions[1].ID || reports[1].Result != "done" {
			t.Errorf("want the first call failed and the second done:\n%s", s.command("journal"))
		}
	})
}

func TestAnUnknownEndingIsNotReported(t *testing.T) {
	t.Parallel()
	s := newSession(t, codex, deploys(t))
	s.ends(s.passes(s.shell("go test")), "FAIL")
	if _, reports := s.history(); len(reports) > 0 {
		t.Errorf("it was reported as %s", reports[0].Result)
	}
}

func TestAResultPastTheLimitsErasesOlderEvidence(t *testing.T) {
	t.Parallel()
	s := newSession(t, claude, deploys(t))
	s.lookUp("T-1", true)
	s.ends(s.passes(s.mcp("get_ticket", object{"id": "T-1"})), s.mcpText(strings.Repeat("[", 100)+strings.Repeat("]", 100)))
	s.declare(s.refused(s.deploy("T-1"), question), "true")
	s.refused(s.deploy("T-1"), question)
}
