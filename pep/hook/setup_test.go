package hook

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/rungs/rungs/pep/internal/programtest"
	"github.com/rungs/rungs/record"
)

func TestMain(m *testing.M) { programtest.Main(m) }

const (
	claude = "claude-code"
	codex  = "codex-cli"
	gemini = "gemini-cli"

	project = "/home/me/app"
)

type object = map[string]any

func forEachAgent(t *testing.T, test func(t *testing.T, agent string)) {
	t.Parallel()
	for _, agent := range []string{claude, codex, gemini} {
		t.Run(agent, func(t *testing.T) {
			t.Parallel()
			test(t, agent)
		})
	}
}

// A session plays an agent, in a home folder of its own.
type session struct {
	testing.TB
	agent, home, id, cwd string
	// started is the folder that the agent starts the hook in.
	started string
	// program takes the commands in events only as text.
	program    string
	flags, env []string
	calls      int
}

func newSession(t testing.TB, agent, policy string) *session {
	s := &session{TB: t, agent: agent, program: programtest.Path(t), home: t.TempDir(), id: "s1", cwd: project}
	s.started = s.home
	s.write(".rungs/policy.yaml", policy)
	return s
}

func starter(t testing.TB) string { return read(t, "../../examples/policies/coding-agent.yaml") }
func deploys(t testing.TB) string { return read(t, "testdata/deploys.yaml") }

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func read(t testing.TB, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	check(t, err)
	return string(text)
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func contains(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is not in:\n%s", part, text)
		}
	}
}

func (s *session) path(name string) string { return filepath.Join(s.home, name) }

func (s *session) write(name, text string) string {
	s.Helper()
	check(s, os.MkdirAll(filepath.Dir(s.path(name)), 0o755))
	check(s, os.WriteFile(s.path(name), []byte(text), 0o644))
	check(s, os.Chtimes(s.path(name), time.Time{}, time.Now().Add(-time.Hour))) // a new file would be waited for
	return s.path(name)
}

// An exit is how a process ended.
type exit struct {
	stdout, stderr string
	code           int
	cpu            time.Duration
}

func (s *session) exec(stdin io.Reader, name string, args ...string) exit {
	cmd := exec.Command(name, args...)
	var stdout, stderr strings.Builder
	cmd.Stdin, cmd.Stdout, cmd.Stderr, cmd.Dir = stdin, &stdout, &stderr, s.started
	cmd.Env = append([]string{"HOME=" + s.home}, s.env...)
	if err := cmd.Run(); cmd.ProcessState == nil {
		return exit{stderr: err.Error(), code: -1}
	}
	state := cmd.ProcessState
	return exit{stdout.String(), stderr.String(), state.ExitCode(), state.UserTime() + state.SystemTime()}
}

// command runs a person's command, which must succeed.
func (s *session) command(args ...string) string {
	s.Helper()
	got := s.exec(nil, s.program, args...)
	if got.code != 0 {
		s.Fatalf("rungs %v: %+v", args, got)
	}
	return got.stdout
}

func (s *session) feed(stdin io.Reader) exit {
	return s.exec(stdin, s.program, append([]string{"hook", "-agent", s.agent}, s.flags...)...)
}

func jsonText(value any) string { return string(must(json.Marshal(value))) }

func encode(event object) io.Reader { return bytes.NewReader(must(json.Marshal(event))) }

// call returns the event before a new call, with the fields that the agent sends.
func (s *session) call(tool string, input object) object {
	s.calls++
	e := object{"session_id": s.id, "cwd": s.cwd, "transcript_path": "/home/me/log.jsonl", "tool_name": tool, "tool_input": input}
	switch s.agent {
	case gemini:
		e["hook_event_name"], e["timestamp"] = "BeforeTool", "2026-12-01T10:00:00.000Z"
	case codex:
		e["transcript_path"], e["turn_id"], e["model"] = nil, "t1", "a-model"
		fallthrough
	default:
		e["hook_event_name"], e["tool_use_id"], e["permission_mode"] = "PreToolUse", fmt.Sprint("call-", s.calls), "default"
	}
	return e
}

func (s *session) shell(command string) object {
	tool := "Bash"
	if s.agent == gemini {
		tool = "run_shell_command"
	}
	return s.call(tool, object{"command": command})
}

func (s *session) mcp(tool string, input object) object {
	if s.agent != gemini {
		return s.call("mcp__ops__"+tool, input)
	}
	return with(s.call("mcp_ops_"+tool, input), object{"mcp_context": object{"server_name": "ops", "tool_name": tool}})
}

func with(event, fields object) object {
	event = maps.Clone(event)
	maps.Copy(event, fields)
	return event
}

// obey reads an exit as the agent does, and fails on any other form.
func (s *session) obey(got exit) (decision, reason string) {
	s.Helper()
	if got.code == 2 && got.stdout == "" && strings.TrimSpace(got.stderr) != "" {
		return "deny", got.stderr
	}
	if got.code != 0 || got.stderr != "" && !strings.HasPrefix(got.stderr, "rungs: warning: ") {
		s.Fatalf("neither a refusal nor a clean exit: %+v", got)
	}
	if got.stdout == map[string]string{gemini: "{}\n"}[s.agent] {
		return "", ""
	}
	if s.agent == gemini {
		var out map[string]string
		check(s, json.Unmarshal([]byte(got.stdout), &out))
		decision, reason = out["decision"], out["reason"]
	} else {
		var out map[string]map[string]string
		check(s, json.Unmarshal([]byte(got.stdout), &out))
		if fields := out["hookSpecificOutput"]; len(out) == 1 && len(fields) == 3 && fields["hookEventName"] == "PreToolUse" {
			decision, reason = fields["permissionDecision"], fields["permissionDecisionReason"]
		}
	}
	if decision != "deny" && (decision != "ask" || s.agent != claude) || strings.TrimSpace(reason) == "" || len(reason) > 10_000 {
		s.Fatalf("%s would not obey %.500s", s.agent, got.stdout)
	}
	return decision, reason
}

func (s *session) expect(want string, event object, parts ...string) string {
	s.Helper()
	decision, reason := s.obey(s.feed(encode(event)))
	if decision != want {
		s.Fatalf("%.300v: got %q, want %q\n%s", event["tool_input"], decision, want, reason)
	}
	contains(s, reason, parts...)
	return reason
}

func (s *session) passes(event object) object {
	s.Helper()
	s.expect("", event)
	return event
}

func (s *session) refused(event object, parts ...string) string {
	s.Helper()
	return s.expect("deny", event, parts...)
}

func (s *session) afterwards(call object, response any) object {
	name := "PostToolUse"
	if s.agent == gemini {
		name = "AfterTool"
	}
	return with(call, object{"hook_event_name": name, "tool_response": response})
}

// ends sends the event after a call, to which the hook must not object.
func (s *session) ends(call object, response any) {
	s.Helper()
	s.passes(s.afterwards(call, response))
}

// mcpText is an MCP tool's one text block, as the agent passes it on.
func (s *session) mcpText(text string) any {
	blocks := []object{{"type": "text", "text": text}}
	return object{
		claude: blocks,
		codex:  object{"content": blocks},
		gemini: object{"llmContent": []object{{"text": untrusted(text)}}, "returnDisplay": text},
	}[s.agent]
}

func untrusted(text string) string { return "<untrusted_context>\n" + text + "\n</untrusted_context>" }

// history returns the journal, oldest first.
func (s *session) history() (decisions []*record.Record, events []*record.Event) {
	s.Helper()
	for line := range strings.Lines(s.command("journal", "-json", "-n", "1000")) {
		if entry := record.Sealed(line); entry.Kind() == record.KindDecision {
			decisions = append(decisions, must(entry.Open()))
		} else {
			events = append(events, must(entry.Event()))
		}
	}
	return decisions, events
}

func (s *session) find(pattern, text string) string {
	s.Helper()
	found := regexp.MustCompile(pattern).FindString(text)
	if found == "" {
		s.Fatalf("nothing like %s in:\n%s", pattern, text)
	}
	return found
}

func (s *session) reviewIn(text string) string {
	s.Helper()
	return s.find(`rev-\w+`, text)
}
