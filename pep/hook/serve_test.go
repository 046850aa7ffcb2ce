package hook

import (
	"database/sql"
	"errors"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"
	"testing"
	"time"
)

const allowAll = "zone: z\ndefault: allow\n"

func TestItsOwnFailuresRefuse(t *testing.T) {
	flags := func(flags ...string) func(*session) { return func(s *session) { s.flags = flags } }
	file := func(name, text string) func(*session) { return func(s *session) { s.write(name, text) } }
	state := func(name, text string) func(*session) { return file(".rungs/state/"+name, text) }
	forEachAgent(t, func(t *testing.T, agent string) {
		for cause, breakIt := range map[string]func(*session){
			"not defined: -polcy":     flags("-polcy", "x"),
			"unexpected argument":     flags("anser"),
			"help requested":          flags("-h"),
			"-timeout must be":        flags("-timeout", "0"),
			`not "cursor"`:            flags("-agent", "cursor"),
			"each need a path":        func(s *session) { s.env = []string{"HOME="} },
			"gone.yaml: no such file": flags("-policy", "gone.yaml"),
			"not a directory":         flags("-state", ".rungs/policy.yaml"),
			".rungs/policy.yaml:2:":   file(".rungs/policy.yaml", "zone: z\ndefault: alow\n"),
			"eligible":                file(".rungs/policy.yaml", allowAll+"actions: {a: {guards: [{check: eligible}]}}"),
			"not a database":          state("hook.db", strings.Repeat("damaged ", 1000)),
			"digest.key is shorter":   state("digest.key", ""),
			"a folder of its own":     state("diary.txt", ""),
		} {
			s := newSession(t, agent, allowAll)
			breakIt(s)
			s.refused(s.shell("ls"), "The rungs hook failed", cause)
		}
	})
}

func TestABadEventRefuses(t *testing.T) {
	t.Parallel()
	s := newSession(t, gemini, allowAll)
	good := s.shell("ls")
	text := string(must(io.ReadAll(encode(good))))
	var deep any
	for range 100 {
		deep = []any{deep}
	}
	for cause, stdin := range map[string]io.Reader{
		"no event on stdin":     nil,
		"is a directory":        must(os.Open(s.home)),
		"one JSON object":       strings.NewReader(""),
		"unexpected EOF":        strings.NewReader(text[:40]),
		"more text follows":     strings.NewReader(text + text),
		"no hook_event_name":    strings.NewReader("null"),
		"limit of 32 MiB":       strings.NewReader(text + strings.Repeat(" ", maxEvent)),
		"session_id":            encode(with(good, object{"session_id": nil})),
		"tool_name":             encode(with(good, object{"tool_name": 7})),
		"cwd":                   encode(with(good, object{"cwd": "app"})),
		"tool_input":            encode(with(good, object{"tool_input": "ls"})),
		"64":                    encode(with(good, object{"tool_input": object{"a": deep}})),
		`no "PreToolUse" event`: encode(with(good, object{"hook_event_name": "PreToolUse"})),
	} {
		decision, reason := s.obey(s.feed(stdin))
		if decision != "deny" || !strings.Contains(reason, cause) {
			t.Errorf("%s: got %q: %s", cause, decision, reason)
		}
	}
	if decision, reason := s.obey(s.feed(strings.NewReader("\ufeff" + text + "\r\n"))); decision != "" {
		t.Errorf("a byte-order mark and CRLF are refused: %s", reason)
	}
}

func TestTheDeadlineRefuses(t *testing.T) {
	t.Parallel()
	s := newSession(t, codex, allowAll)
	s.passes(s.shell("ls"))
	s.flags = []string{"-timeout", "700ms"}

	unfinished, writer, err := os.Pipe()
	check(t, err)
	defer unfinished.Close()
	defer writer.Close()
	_, reason := s.obey(s.feed(unfinished))
	contains(t, reason, "not done within 700ms")

	db := must(sql.Open("sqlite", s.path(".rungs/state/hook.db")))
	defer db.Close()
	tx := must(db.Begin())
	must(tx.Exec("CREATE TABLE lock (held)"))
	s.refused(s.shell("ls"), "not done within 700ms", "locked")
	check(t, tx.Rollback())
	s.flags = nil
	s.passes(s.shell("ls"))
}

type broken struct{}

func (broken) Read([]byte) (int, error)  { panic("out of order") }
func (broken) Write([]byte) (int, error) { return 0, errors.New("out of order") }

func TestAPanicOrALostAnswerRefuses(t *testing.T) {
	for _, r := range []response{
		serve(t.Context(), []string{"-agent", codex, "-policy", "p", "-state", t.TempDir()}, broken{}),
		must(agentNamed(codex)).objection("deny", "No."),
	} {
		var stderr strings.Builder
		if code := r.send(broken{}, &stderr); code != 2 {
			t.Errorf("the exit code is %d", code)
		}
		contains(t, stderr.String(), "out of order")
	}
}

func TestAFailureWithNoCallToRefuseOnlyWarns(t *testing.T) {
	forEachAgent(t, func(t *testing.T, agent string) {
		s := newSession(t, agent, "faulty")
		for _, event := range []object{s.afterwards(s.shell("ls"), ""), {"hook_event_name": "Stop", "session_id": "s1"}} {
			if got := s.feed(encode(event)); got.code != 1 || got.stdout != "" || !strings.Contains(got.stderr, "failed") {
				t.Errorf("%s: %+v", event["hook_event_name"], got)
			}
		}
	})
}

func TestOnlyTheUserCanReadTheState(t *testing.T) {
	t.Parallel()
	s := newSession(t, claude, allowAll)
	check(t, os.Mkdir(s.path("made by hand"), 0o755))
	for _, folder := range []string{"new/state?#", "made by hand"} {
		s.flags = []string{"-state", folder}
		s.passes(s.shell("ls"))
		check(t, fs.WalkDir(os.DirFS(s.path(folder)), ".", func(name string, entry fs.DirEntry, err error) error {
			if mode := must(entry.Info()).Mode(); mode != 0o600 && mode != fs.ModeDir|0o700 {
				t.Errorf("%s/%s is %v", folder, name, mode)
			}
			return err
		}))
	}
	contains(t, s.command("journal", "-json", "-state", "made by hand"), `"action_digest":"hmac-sha256:`)
}

// BenchmarkProcess times the whole process, with the starter policy and SQLite.
func BenchmarkProcess(b *testing.B) {
	for _, c := range []struct {
		name, agent string
		after       bool
	}{{"before", claude, false}, {"before-gemini", gemini, false}, {"after", claude, true}} {
		b.Run(c.name, func(b *testing.B) {
			s := newSession(b, c.agent, starter(b))
			s.passes(s.shell("ls"))
			var wall, cpu []time.Duration
			for b.Loop() {
				event := s.shell("go test ./... 2>&1 | tail -20 && git add -A && rm -rf build")
				if c.after {
					event = s.afterwards(s.passes(event), object{"stdout": "ok"})
				}
				began := time.Now()
				got := s.feed(encode(event))
				wall, cpu = append(wall, time.Since(began)), append(cpu, got.cpu)
				if decision, reason := s.obey(got); decision != "" {
					b.Fatal(reason)
				}
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(median(wall), "median-ms")
			b.ReportMetric(median(cpu), "cpu-ms")
		})
	}
}

func median(times []time.Duration) float64 {
	slices.Sort(times)
	return times[len(times)/2].Seconds() * 1000
}
