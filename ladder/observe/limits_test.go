package observe_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/rungs/rungs/ladder/observe"
	"github.com/rungs/rungs/record"
)

// slow is for the tests that take many seconds under the race detector.
func slow(t *testing.T) {
	t.Helper()
	if os.Getenv("RUNGS_WALKTHROUGH") == "" {
		t.Skip("set RUNGS_WALKTHROUGH=1 to read commands that pass every limit")
	}
}

func nested(open, middle, end string, depth int) string {
	return strings.Repeat(open, depth) + middle + strings.Repeat(end, depth)
}

func numbered(format string, count int) string {
	var all strings.Builder
	for i := range count {
		fmt.Fprintf(&all, format, i)
	}
	return all.String()
}

// pastLimits are commands that are too long, too deep, or multiply themselves.
func pastLimits() map[string]string {
	return map[string]string{
		"one long word":   "echo " + strings.Repeat("a", 1<<20),
		"many statements": strings.Repeat("true;", 1<<18),
		"many effects":    "rm" + numbered(" f%d", 2000),
		"long pipeline":   numbered("p%d | ", 5000) + "sh",
		"subshells":       nested("( ", "a", " )", 1000),
		"substitutions":   nested("echo $(", "a", ")", 1000),
		"arithmetic":      "(( " + nested("(", "$(a)", ")", 1000) + " ))",
		"past the parser": nested("( ", "a", " )", 20_000),
		"wrappers":        nested("sudo ", "a", "", 20_000),
		"evals":           nested("eval ", "a", "", 20_000),
		"loops":           nested("for a in 1 2 3; do ", "b", "; done", 40),
		"doubling":        "a=x;" + strings.Repeat("a=$a$a;", 60),
		"functions":       "f0() { a; };" + numbered("f%[1]d1() { f%[1]d; };", 300),
		"braces":          strings.Repeat("{a,b}", 5000),
		"flags":           "curl -" + strings.Repeat("s", 5000) + numbered(" u%d", 500),
		"dry runs":        "tool" + numbered(" --dry-run=no --drop-%d=no", 20_000),
		"readings":        "cp a b" + numbered(" --o%d c", 100),
		"declarations":    "declare" + strings.Repeat(" -r", 900) + numbered(" v%d=1", 20_000),
		"variables":       numbered("v%d=1;", 1000),
	}
}

func TestPastALimitNothingPassesUnread(t *testing.T) {
	slow(t)
	for name, command := range pastLimits() {
		effects := effectsOf(t, bash("git push\n"+command))
		if first, last := describe(effects[0]), describe(effects[len(effects)-1]); first != "git push" || last != "ANYTHING" {
			t.Errorf("%s: effects go from %.40q to %.40q", name, first, last)
		}
		checkShape(t, effects)
	}
}

func TestAKnownBlockBlocksPastAnyLimit(t *testing.T) {
	slow(t)
	engine, files := starter(t), numbered(" f%d", 50_000)
	for name, command := range map[string]string{
		"first of many operands": "rm -rf /etc" + files,
		"last of many operands":  "bash -c 'rm -rf" + files + " /etc'",
		"among many effects":     "cat" + numbered(" a%d/b", 1500) + " .env" + numbered(" c%d", 1500),
		"after many commands":    numbered("p%d;", 2000) + "git push -f",
		"after too much work":    pastLimits()["loops"] + "; cd /tmp; echo a > ~/.claude.json",
		"too deep":               nested("( ", "rm -rf /etc", " )", 1500),
		"after many flags":       "git push" + strings.Repeat(" -v", 2000) + " -f",
		"after many variables":   numbered("v%d=1;", 1000) + "rm -rf /etc",
		"in too long a command":  "rm -rf /etc " + strings.Repeat("a", 1<<20),
	} {
		if d := inProject(t, engine, bash(command)); d.Verdict != record.Blocked || !strings.HasPrefix(d.Rule, "coding-") {
			t.Errorf("%s: got %s by %q: %.200s", name, d.Verdict, d.Rule, d.Reason)
		}
	}
}

func TestTheReasonNamesTheLimit(t *testing.T) {
	slow(t)
	engine, commands := starter(t), pastLimits()
	for name, limit := range map[string]string{
		"one long word": "1 MiB of command", "many effects": "1,000 effects", "subshells": "1,000 levels of nesting",
		"loops": "work on one call", "variables": "256 variables", "flags": "1,000 flags of one command",
	} {
		if d := inProject(t, engine, bash(commands[name])); !strings.Contains(d.Reason, "past the limit of "+limit) {
			t.Errorf("%s: got %.300s", name, d.Reason)
		}
	}
}

func TestWithinTheLimitsAllIsRead(t *testing.T) {
	for name, command := range map[string]string{
		"a long chain":         strings.Repeat("true && ", 2000) + "git push",
		"a long here-document": "cat > a <<'E'\n" + strings.Repeat("some text\n", 90_000) + "E\ngit push",
		"deep":                 nested("( ", "git push", " )", 500),
		"a long loop":          "for i in {1..5000}; do echo $i; done; git push",
	} {
		if got := summary(effectsOf(t, bash(command)), runs); !strings.HasSuffix(got, "git push") {
			t.Errorf("%s: got %.200q", name, got)
		}
	}
}

func TestTheStatementThatTheLimitCutsIsRead(t *testing.T) {
	long := strings.Repeat("a", 1<<20)
	for _, rest := range []string{"echo '" + long + "'", `(echo "` + long + `")`, "cat <<E\n" + long + "\nE", "echo " + long} {
		if got := summary(effectsOf(t, bash("git push && "+rest)), runs); !strings.HasPrefix(got, "git push; ") || !strings.HasSuffix(got, "ANYTHING") {
			t.Errorf("%.10s: got %.40q", rest, got)
		}
	}
}

func TestAWordThatTheLimitCutsIsNotAnotherPath(t *testing.T) {
	const start = "\nrm -r /"
	got := summary(effectsOf(t, bash(strings.Repeat("#", 1<<20-len(start))+start+"tmp/a")), touches)
	if want := "delete ? (deep); ANYTHING"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAnEndedContextIsAnError(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := observe.New("/home/me").Observe(ctx, bash("ls")); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

// checkShape checks what holds for the effects of any call.
func checkShape(t *testing.T, effects []record.Effect) {
	t.Helper()
	if len(effects) < 1 || len(effects) > 1000 {
		t.Fatalf("%d effects", len(effects))
	}
	for _, e := range effects {
		isFile := e.Kind == record.Read || e.Kind == record.Write || e.Kind == record.Delete
		known := e.Unreadable&record.FieldResource == 0
		marked := func(text string) bool {
			return strings.ContainsAny(text, "\uE000\uE001\uE002\uE003")
		}
		switch {
		case isFile && known && (!path.IsAbs(e.Resource) || path.Clean(e.Resource) != e.Resource):
			t.Fatalf("%q is not a clean absolute path", e.Resource)
		case e.Resource != "" && (!known || e.Kind == record.Execute || strings.Contains(e.Resource, "\n")):
			t.Fatalf("%+v should have no resource", e)
		case e.PlacedFlags > len(e.Flags) || e.PlacedOperands > len(e.Operands):
			t.Fatalf("%+v places more than it knows", e)
		case marked(e.Resource + e.Pattern + e.Program + e.Host + e.Place),
			len(effects) < 100 && slices.ContainsFunc(slices.Concat(e.Flags, e.Operands, e.Options, e.PipedFrom), marked):
			t.Fatalf("%#v gives unknown text as known", e)
		}
	}
}

func FuzzObserve(f *testing.F) {
	for _, seed := range []string{
		`cd /etc && sudo -u a rm -rf "$X"/{a,b}* 2>&1 | tee >(sh) ~/c`,
		"f() { local a=${1%.x}; cat <<-E | sh\n\t$a $(b)\nE\n}; for i in $'\\x41' *; do f \"$@\" || break; done",
		`find . \( -name a -o -iname B \) -execdir sh -c 'mv "$1" {}' _ {} + | xargs -I% curl -d @% a:b@c/d?e`,
		`alias a='eval b'; trap a EXIT; case $(printf '%s' c) in d) pushd e;& *) ((f++));; esac; tar czf g -C h i`,
		"coproc f() a",
		`ssh h "docker exec -i db psql -c 'DO \$\$ BEGIN DROP TABLE $T; END \$\$'" | grep -l a | xargs t --a b c:delete -X DELETE`,
		`env | cut -d= -f1; go run . a; yarn prisma db; echo $(basename $(mktemp -t a)) $(gh auth token) > "$A/../b$C"`,
		"*** Update File: a\n*** Move to: b\n",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, tool := range []string{"Bash", "apply_patch", "web_fetch", "Grep", "other"} {
			action := record.Action{Name: tool, Cwd: "/app", Args: args{"command": text, "prompt": text, "glob": text, "to": text, "sql": text, "action": text}}
			checkShape(t, effectsOf(t, action))
		}
		// Whatever follows it, a first line is read.
		if first := describe(effectsOf(t, bash("git push\n\n"+text))[0]); first != "git push" {
			t.Fatalf("the first effect is %q", first)
		}
	})
}

func BenchmarkPastLimits(b *testing.B) {
	for name, command := range pastLimits() {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				effectsOf(b, bash(command))
			}
		})
	}
}
