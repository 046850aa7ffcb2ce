package main

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/rungs/rungs/ladder"
)

const (
	shopPolicy = "../../examples/policies/shop.yaml"

	capPolicy = `
zone: till
default: allow
policies:
  - id: p
    rules:
      - {id: cap, statement: Too much., severity: hard_block, when: args.amount > 100}
`
)

// A result is what one run of the tool gave.
type result struct {
	t              *testing.T
	code           int
	stdout, stderr string
}

func rungs(t *testing.T, stdin string, args ...string) result {
	t.Helper()
	var stdout, stderr strings.Builder
	code := run(t.Context(), args, strings.NewReader(stdin), &stdout, &stderr)
	return result{t, code, stdout.String(), stderr.String()}
}

// expect checks the exit code, and that each text was printed on either stream.
func (r result) expect(code int, texts ...string) result {
	r.t.Helper()
	output := r.stdout + r.stderr
	if r.code != code {
		r.t.Errorf("exit code %d, want %d, with:\n%.3000s", r.code, code, output)
	}
	for _, text := range texts {
		if !strings.Contains(output, text) {
			r.t.Errorf("%q is not in:\n%.3000s", text, output)
		}
	}
	return r
}

func (r result) without(texts ...string) {
	r.t.Helper()
	for _, text := range texts {
		if strings.Contains(r.stdout+r.stderr, text) {
			r.t.Errorf("%q is in:\n%.3000s", text, r.stdout+r.stderr)
		}
	}
}

func (r result) decisions() (list []ladder.Decision) {
	r.t.Helper()
	for line := range strings.Lines(r.stdout) {
		var d ladder.Decision
		if err := json.Unmarshal([]byte(line), &d); err != nil {
			r.t.Fatalf("%v in %s", err, line)
		}
		list = append(list, d)
	}
	return list
}

// write makes a file, and returns its name.
func write(t *testing.T, name, text string) string {
	t.Helper()
	if !filepath.IsAbs(name) {
		name = filepath.Join(t.TempDir(), name)
	}
	if err := os.MkdirAll(filepath.Dir(name), 0o700); err != nil {
		t.Fatal(err)
	}
	// A file that is new would be waited for.
	if err := errors.Join(os.WriteFile(name, []byte(text), 0o600), os.Chtimes(name, time.Time{}, time.Now().Add(-time.Hour))); err != nil {
		t.Fatal(err)
	}
	return name
}

func pay(amounts ...string) (lines string) {
	for _, amount := range amounts {
		lines += `{"name":"pay","principal":{"id":"me"},"args":{"amount":` + amount + "}}\n"
	}
	return lines
}

func TestHelp(t *testing.T) {
	t.Setenv("HOME", t.TempDir())
	rungs(t, "").expect(exitTrouble, "Usage: rungs COMMAND")
	rungs(t, "", "frob").expect(exitTrouble, `no command "frob"`)
	for _, cmd := range commands() {
		rungs(t, "", "-h").expect(exitOK, cmd.summary)
		name := strings.Fields(cmd.name)
		rungs(t, "", append(name, "-h")...).expect(exitOK, cmd.help)
		rungs(t, "", append([]string{"help"}, name...)...).expect(exitOK, cmd.help)
		rungs(t, "", append(name, "-frob")...).expect(exitTrouble, "-frob")
		if cmd.name != "init" && cmd.name != "doctor" && cmd.name != "version" {
			rungs(t, "", name...).expect(exitTrouble, "rungs: ")
		}
	}
}

func TestLint(t *testing.T) {
	rungs(t, "", "lint", shopPolicy).expect(exitOK, "zone shop, 1 rule, 7 guards",
		"WithCheck, for the functions: eligible", "quoteFee", "daily-refunds", "sensitive arguments: iban", "playbooks: returns")
	rungs(t, "", "lint", "../../examples/policies/coding-agent.yaml").expect(exitOK, "WithObserver", "project")
	rungs(t, "", "lint", "absent.yaml").expect(exitTrouble, "absent.yaml")

	faulty := write(t, "faulty.yaml", "zone: z\ndflt: allow\nmode: loud\n")
	rungs(t, "", "lint", faulty, shopPolicy).expect(exitFound, "faulty.yaml:2:1", "faulty.yaml:3:", "2 faults", "zone shop").without("@disk")

	unused := write(t, "unused.yaml", "zone: z\nlet: {idle: args.n > 1}\n")
	rungs(t, "", "lint", unused).expect(exitOK, "warning: ", "idle")
	rungs(t, "", "lint", unused, "-strict").expect(exitFound)
	for _, command := range []string{"decide", "replay"} {
		if got := rungs(t, "", command, unused); !strings.Contains(got.stderr, "unused.yaml:2: ") {
			t.Errorf("%s gave no warning: %s", command, got.stderr)
		}
	}
}

func TestFilesAreFoundAboveTheirFolder(t *testing.T) {
	root := t.TempDir()
	write(t, root+"/company.yaml", capPolicy)
	write(t, root+"/team/team.yaml", "zone: team\ninclude: [../company.yaml]\n")
	write(t, root+"/team/tests/a.yaml", `
policy: ../team.yaml
cases:
  - {name: capped, steps: [{decide: {name: pay, principal: {id: me}, args: {amount: 101}}, want: {rule: cap}}]}
  - {name: wrong, steps: [{decide: {name: pay, principal: {id: me}, args: {amount: 101}}, want: {verdict: allowed}}]}
`)
	t.Chdir(root + "/team")
	rungs(t, "", "lint", "team.yaml").expect(exitOK, "1 rule")
	rungs(t, "", "test", "-v", "tests/a.yaml").expect(exitFound,
		"ok   capped\nFAIL wrong\n  tests/a.yaml:5: verdict: want \"allowed\", got \"blocked\"", "\n1 passed, 1 failed\n")
	rungs(t, "", "test", "absent.yaml").expect(exitFound, "absent.yaml", "0 passed, 1 failed")
}

func TestOutputCannotDriveATerminal(t *testing.T) {
	const hostile = `\u001b[2J\u009b\u202e\r\udb40\udc01`
	raw := []string{"\x1b", "\u009b", "\u202e", "\r", "\U000e0001"}
	action := `{"name":"` + hostile + `","principal":{"id":"me"},"args":{"amount":1,"note":"` + hostile + `"}}`
	decided := rungs(t, action, "decide", "-whole", write(t, "p.yaml", capPolicy))
	decided.expect(exitOK).without(raw...)
	if note := decided.decisions()[0].Args["note"]; note != "\x1b[2J\u009b\u202e\r\U000e0001" {
		t.Errorf("escaping changed the argument to %q", note)
	}
	rungs(t, decided.stdout, "explain").expect(exitOK).without(raw...)
	rungs(t, decided.stdout, "replay", write(t, "p.yaml", "zone: z")).expect(exitFound).without(raw...)

	cases := write(t, "c.yaml", `cases: [{name: "\e[2J\n9 passed", policy: {zone: z}, load_error: ["\e"]}]`)
	rungs(t, "", "test", cases).expect(exitFound).without("\x1b", "\n9 passed")
}
