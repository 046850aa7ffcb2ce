package observe_test

import (
	"cmp"
	"slices"
	"strings"
	"testing"

	"github.com/rungs/rungs/ladder/observe"
	"github.com/rungs/rungs/record"
)

type args = map[string]any

func bash(command string) record.Action {
	return record.Action{Name: "Bash", Cwd: "/app", Args: args{"command": command}}
}

func effectsOf(t testing.TB, action record.Action) []record.Effect {
	t.Helper()
	observation, err := observe.New("/home/me").Observe(t.Context(), action)
	if err != nil {
		t.Fatal(err)
	}
	return observation.Effects
}

// describe writes an effect on one line. A ? is an unreadable field or the
// unknown members of a list, and ANYTHING a wholly unreadable effect.
func describe(e record.Effect) string {
	if e.Unreadable == record.AllFields {
		return "ANYTHING"
	}
	var parts []string
	add := func(when bool, texts ...string) {
		if when {
			parts = append(parts, texts...)
		}
	}
	unreadable := func(field record.Fields) bool { return e.Unreadable&field != 0 }
	if e.Kind != record.Execute {
		add(true, cmp.Or(e.Kind, "open"))
		add(e.Resource != "", e.Resource)
		add(unreadable(record.FieldResource), "?")
		add(e.Recursive, "(deep)")
		add(e.Wildcard, "(pattern)")
		return strings.Join(parts, " ")
	}
	add(true, cmp.Or(e.Program, "?"))
	add(true, e.Flags...)
	add(unreadable(record.FieldFlags), "-?")
	add(true, e.Operands...)
	add(unreadable(record.FieldOperands), "?")
	add(e.RunsCode, "(code)")
	add(len(e.PipedFrom) > 0 || unreadable(record.FieldPipedFrom), "<")
	add(true, e.PipedFrom...)
	add(unreadable(record.FieldPipedFrom), "?")
	return strings.Join(parts, " ")
}

// summary describes some of the effects, each once.
func summary(effects []record.Effect, keep func(record.Effect) bool) string {
	var lines []string
	for _, e := range effects {
		if line := describe(e); (keep(e) || line == "ANYTHING") && !slices.Contains(lines, line) {
			lines = append(lines, line)
		}
	}
	return strings.Join(lines, "; ")
}

func runs(e record.Effect) bool    { return e.Kind == record.Execute }
func touches(e record.Effect) bool { return e.Kind != record.Execute }

// checkCommands takes commands, each with the summary that it should have.
func checkCommands(t *testing.T, keep func(record.Effect) bool, cases [][2]string) {
	t.Helper()
	for _, c := range cases {
		if got := summary(effectsOf(t, bash(c[0])), keep); got != c[1] {
			t.Errorf("%s\n got: %s\nwant: %s", c[0], got, c[1])
		}
	}
}
