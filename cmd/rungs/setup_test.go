package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func TestInitWritesAPolicyThatDecidesAndOverwritesNothing(t *testing.T) {
	home := t.TempDir()
	t.Setenv("HOME", home)
	file := filepath.Join(home, ".rungs", "policy.yaml")
	rungs(t, "", "init").expect(exitOK, "Wrote "+file)
	const push = `{"name":"Bash","principal":{"id":"a"},"cwd":"/app","facts":{"project":"/app"},"args":{"command":"git push --force"}}`
	rungs(t, push, "decide", "-builtin", file).expect(exitOK, "coding-force-push").without("warning:")

	write(t, file, "mine")
	rungs(t, "", "init").expect(exitOK, "Kept "+file).without("Wrote")
	starter := write(t, starterFile, "mine")
	rungs(t, "", "init", "-policy", filepath.Join(filepath.Dir(starter), "p.yaml")).expect(exitOK, "Kept "+starter, "Wrote")
	for _, name := range []string{file, starter} {
		if text, err := os.ReadFile(name); string(text) != "mine" {
			t.Errorf("%s was overwritten: %v", name, err)
		}
	}
	rungs(t, "", "init", "p.yaml").expect(exitTrouble, "unexpected argument")
}

func TestVersion(t *testing.T) { rungs(t, "", "version").expect(exitOK, "built with go1.") }

func TestCompletion(t *testing.T) {
	for typed, want := range map[string]string{
		"re": "reviews\nreplay\nrekey\n", "hook ": "settings\n", "hook settings -a": "-agent\n", "lint a.yaml -": "-strict\n", "lint ": "\n", "frob -": "\n",
	} {
		if got := rungs(t, "", append([]string{"completion", "--", "next"}, strings.Split(typed, " ")...)...); got.stdout != want {
			t.Errorf("after %q: got %q, want %q", typed, got.stdout, want)
		}
	}
	rungs(t, "", "completion", "csh").expect(exitTrouble, "bash, zsh or fish")
}

func TestCompletionScriptsPassTheWords(t *testing.T) {
	for shell, try := range map[string][2]string{
		"bash": {`rungs() { printf '%s,' "$@"; }`, `COMP_WORDS=(rungs hook ""); COMP_CWORD=2; _rungs; echo "$COMPREPLY"`},
		"zsh":  {`rungs() { printf '%s,' "$@"; }; compdef() {}; compadd() { echo $2; }`, `words=(rungs hook ""); CURRENT=3; _rungs`},
		"fish": {`function rungs; printf '%s,' $argv; end`, `complete -C 'rungs hook '`},
	} {
		t.Run(shell, func(t *testing.T) {
			if _, err := exec.LookPath(shell); err != nil {
				t.Skip(err)
			}
			cmd := exec.Command(shell, "-c", try[0]+"\n"+rungs(t, "", "completion", shell).stdout+try[1])
			cmd.Env = []string{"HOME=" + t.TempDir()}
			if got, err := cmd.CombinedOutput(); err != nil || !strings.Contains(string(got), "completion,--,next,hook,,") {
				t.Errorf("%v: %s", err, got)
			}
		})
	}
}
