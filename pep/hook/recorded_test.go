package hook

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// The files in testdata/recorded are what Claude Code 2.1.358, Codex CLI 0.177.4
// and Gemini CLI 0.72.0 sent under a scripted model. Only their paths were changed.

func (s *session) recorded(name string) string {
	return read(s, "testdata/recorded/"+s.agent+"."+name+".jsonl")
}

// replay feeds events to the hook, and says how each call was answered. It
// leaves out the declarations, which must be acknowledged.
func (s *session) replay(events string, onHold func(event object, reason string)) (answers []string) {
	s.Helper()
	token, latest := regexp.MustCompile(declareWord+` \w+`), ""
	for line := range strings.Lines(events) {
		var event object
		check(s, json.Unmarshal([]byte(token.ReplaceAllString(line, latest)), &event)) // a token depends on the digest key
		decision, reason := s.obey(s.feed(encode(event)))
		switch {
		case event["hook_event_name"] != must(agentNamed(s.agent)).Before:
		case token.MatchString(line):
			contains(s, reason, "acknowledged")
		case decision == "":
			answers = append(answers, "run")
		case token.MatchString(reason):
			contains(s, reason, map[string]string{claude: "one Bash call", codex: "one exec_command call", gemini: "one run_shell_command call"}[s.agent])
			answers, latest = append(answers, "ask"), token.FindString(reason)
		case strings.Contains(reason, "is waiting"):
			answers = append(answers, "hold")
			onHold(event, reason)
		default:
			answers = append(answers, "block")
		}
	}
	return answers
}

func sameAnswers(t *testing.T, got []string, want ...string) {
	t.Helper()
	if !slices.Equal(got, strings.Fields(strings.Join(want, " "))) {
		t.Errorf("got %v\nwant %q", got, want)
	}
}

func TestRecordedResultsAreEvidence(t *testing.T) {
	forEachAgent(t, func(t *testing.T, agent string) {
		s := newSession(t, agent, read(t, "testdata/recorded/policy.yaml"))
		sameAnswers(t, s.replay(s.recorded("evidence"), nil),
			"ask run run",     // structured content beside text
			"ask run run",     // two blocks of text
			"ask run block",   // not approved
			"ask run ask",     // an error whose text says approved
			"ask run run ask", // a look-up that fails after one that did not
			"run run ask ask", // a red run of the tests after a green one
		)
	})
}

func TestRecordedToolsUnderTheStarter(t *testing.T) {
	forEachAgent(t, func(t *testing.T, agent string) {
		s := newSession(t, agent, starter(t))
		got := s.replay(s.recorded("tools"), func(event object, reason string) {
			s.command("answer", s.reviewIn(reason), map[bool]string{true: "approve", false: "deny"}[event["tool_name"] == "replace"])
		})
		sameAnswers(t, got, "hold block", map[string]string{
			claude: "run block run run run hold", // a sub-agent reads a secret, and a work tree is discarded
			codex:  "hold",                       // a shell is opened
			gemini: "hold run",                   // an approved edit comes again with another instruction
		}[agent])
	})
}

func TestARecordedFirstCallInAnotherFolder(t *testing.T) {
	t.Parallel()
	s := newSession(t, codex, showFacts+`policies: [{id: p, rules: [
  {id: any, statement: Fine., severity: allow, actions: [Bash]},
  {id: outside, statement: Not there., severity: hard_block, kinds: [delete], when: '!resource.startsWith(facts.project + "/")'}]}]`)
	s.write("app/a.txt", "")
	s.started = s.path("app")
	sameAnswers(t, s.replay(strings.ReplaceAll(s.recorded("project"), "/home/me", s.home), nil), "run block")
}
