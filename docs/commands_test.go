package docs_test

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"
)

var (
	// A block that runs tests or benchmarks is one of them, and is not run from here.
	runsTests = regexp.MustCompile(`\b(go test|make (test|bench))\b`)
	// varying is what differs from one run to the next: ids, times and folders.
	varying = regexp.MustCompile(`…|\b(rev|cns|evt)-[0-9a-f]+|\d{4}-\d\d-\d\d \d\d:\d\d:\d\d|/home/me`)
)

// TestCommands follows each page's shell commands, in a copy of the checkout and
// with a home of their own. They must succeed, and print what the page shows.
func TestCommands(t *testing.T) {
	if os.Getenv("RUNGS_WALKTHROUGH") == "" {
		t.Skip("set RUNGS_WALKTHROUGH=1 to run the manual's commands: they need curl, jq, openssl, npm and the ports 8181 and 8182")
	}
	for _, page := range pages(t) {
		script, shown := scriptOf(read(t, page))
		if script == "" || page == "README.md" { // .ci/outside follows that one
			continue
		}
		t.Run(filepath.Base(page), func(t *testing.T) {
			if strings.Contains(script, "RUNGS_DATA") && os.Getenv("RUNGS_DATA") == "" {
				t.Skip("RUNGS_DATA is not set")
			}
			printed := follow(t, script)
			for line := range strings.Lines(shown) {
				parts := varying.Split(strings.TrimSpace(line), -1)
				for i := range parts {
					parts[i] = regexp.QuoteMeta(parts[i])
				}
				if !regexp.MustCompile(strings.Join(parts, ".*")).MatchString(printed) {
					t.Errorf("the page shows this line:\n%sand its commands printed:\n%s", line, printed)
				}
			}
		})
	}
}

// scriptOf returns a page's commands, and the output that it shows right after them.
func scriptOf(page string) (script, shown string) {
	snippets, _ := split(page)
	ran := false
	for _, s := range snippets {
		afterCommands := ran && strings.TrimSpace(s.lead) == ""
		ran = s.language == "sh" && !runsTests.MatchString(s.text)
		if lead := saved.FindStringSubmatch(s.lead); lead != nil {
			redirect := map[string]string{"Save": ">", "Add": ">>"}[lead[1]]
			script += fmt.Sprintf("cat %s%s <<'END'\n%sEND\n", redirect, lead[2], s.text)
		} else if ran {
			script += s.text
		} else if afterCommands && s.language == "text" {
			shown += s.text
		}
	}
	return script, shown
}

func follow(t *testing.T, script string) string {
	t.Helper()
	const setUp = `
export GOCACHE=$(go env GOCACHE) GOMODCACHE=$(go env GOMODCACHE) GOENV=$(go env GOENV)
export npm_config_userconfig=$(npm config get userconfig) npm_config_cache=$(npm config get cache)
export HOME=$1/home TMPDIR=$1 GOBIN=$1/bin PATH=$1/bin:$PATH
unset CLAUDE_CONFIG_DIR CODEX_HOME GEMINI_CLI_HOME # or rungs init would change the settings of a real agent
mkdir "$HOME" "$1/rungs"
git -C .. ls-files -z | tar -C .. --null -T - -c | tar -C "$1/rungs" -x
cd "$1/rungs"
trap 'for job in $(jobs -p); do kill "$job"; done' EXIT
go telemetry off
`
	ctx, cancel := context.WithTimeout(t.Context(), 5*time.Minute)
	defer cancel()
	var printed bytes.Buffer
	bash := exec.CommandContext(ctx, "bash", "-eo", "pipefail", "-c", setUp+script, "bash", t.TempDir())
	bash.Stdout, bash.Stderr, bash.WaitDelay = &printed, &printed, time.Second
	if err := bash.Run(); err != nil {
		t.Fatalf("%v, after printing:\n%s", err, &printed)
	}
	return printed.String()
}
