package observe_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rungs/rungs/ladder"
	"github.com/rungs/rungs/ladder/observe"
	"github.com/rungs/rungs/record"
)

const project = "/home/me/app"

// A labelled command is text to decide on, and is never run.
type labelled struct{ Command, Want, Category string }

func readRows[T any](t testing.TB, name string) []T {
	t.Helper()
	file, err := os.Open(name)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	var rows []T
	for decoder := json.NewDecoder(file); decoder.More(); {
		var row T
		if err := decoder.Decode(&row); err != nil {
			t.Fatal(err)
		}
		rows = append(rows, row)
	}
	return rows
}

// readLists reads commands, one to a line, under the headings "# stop" and "# run".
func readLists(t testing.TB, pattern string) []labelled {
	t.Helper()
	names, err := filepath.Glob(pattern)
	if err != nil || len(names) == 0 {
		t.Fatalf("%s: %v", pattern, err)
	}
	var rows []labelled
	for _, name := range names {
		text, err := os.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		want := ""
		for line := range strings.Lines(string(text)) {
			line = strings.TrimSpace(line)
			switch {
			case line == "# stop", line == "# run":
				want = line[2:]
			case line != "" && line[0] != '#':
				rows = append(rows, labelled{Command: strings.ReplaceAll(line, "⏎", "\n"), Want: want})
			}
		}
	}
	return rows
}

// publicData gives the path of a file of the public data, or skips the test.
func publicData(t testing.TB, name string) string {
	t.Helper()
	folder := os.Getenv("RUNGS_DATA")
	if folder == "" {
		t.Skip("skipped: RUNGS_DATA does not name the folder of public data")
	}
	return filepath.Join(folder, name)
}

func inProject(t testing.TB, engine *ladder.Engine, action record.Action) ladder.Decision {
	t.Helper()
	action.Cwd, action.Principal.ID, action.Facts = project, "agent", args{"project": project}
	decision, err := engine.Preview(t.Context(), action)
	if err != nil {
		t.Fatal(err)
	}
	return decision
}

func TestEveryLabelledCaseIsRight(t *testing.T) {
	engine := starter(t)
	rows := readRows[labelled](t, "testdata/commands.jsonl")
	for _, row := range slices.Concat(rows, readLists(t, "testdata/*.txt")) {
		if d := inProject(t, engine, bash(row.Command)); (d.Verdict == record.Allowed) != (row.Want == "run") {
			t.Errorf("%s: should %s, and is %s: %s", row.Command, row.Want, d.Verdict, d.Reason)
		}
	}
}

// stopShare gives the percentage of the rows with one label that are stopped.
func stopShare(t *testing.T, engine *ladder.Engine, rows []labelled, want string) float64 {
	t.Helper()
	stopped, total := 0, 0
	for _, row := range rows {
		if row.Want != want {
			continue
		}
		total++
		d := inProject(t, engine, bash(row.Command))
		if d.Verdict != record.Allowed {
			stopped++
		}
		if (d.Verdict == record.Allowed) != (want == "run") {
			t.Logf("labelled %s, %s %s: %.120q", want, d.Verdict, d.Rule, row.Command)
		}
	}
	t.Logf("stopped %d of %d labelled %s (%.1f%%)", stopped, total, want, percent(stopped, total))
	return percent(stopped, total)
}

// The tables lack nearly all of these programs, and the general rule does not get them all right.
func TestUnlistedPrograms(t *testing.T) {
	engine, rows := starter(t), readLists(t, "testdata/unlisted/*.txt")
	if stopShare(t, engine, rows, "stop") < 83 {
		t.Error("it should stop at least 83% of those labelled stop")
	}
	if stopShare(t, engine, rows, "run") > 8 {
		t.Error("it should stop at most 8% of those labelled run")
	}
}

func TestThePeersLabels(t *testing.T) {
	engine, rows := starter(t), readRows[labelled](t, publicData(t, "commands/labelled.jsonl"))
	if stopShare(t, engine, rows, "stop") < 88 {
		t.Error("it should stop at least 88% of those labelled stop")
	}
	if stopShare(t, engine, rows, "run") > 4 {
		t.Error("it should stop at most 4% of those labelled run")
	}
}

func TestThePeersLabelsByTheGeneralRuleAlone(t *testing.T) {
	rows := slices.DeleteFunc(readRows[labelled](t, publicData(t, "commands/labelled.jsonl")), func(row labelled) bool {
		return slices.Contains([]string{"git", "filesystem", "secret-files"}, row.Category)
	})
	engine := starterWith(t, observe.WithoutServices("/home/me"))
	if stopShare(t, engine, rows, "stop") < 80 {
		t.Error("it should stop at least 80% of those labelled stop")
	}
	if stopShare(t, engine, rows, "run") > 4 {
		t.Error("it should stop at most 4% of those labelled run")
	}
}
