package laddertest_test

import (
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/rungs/rungs/ladder/laddertest"
)

func TestFaultyFilesRunNoCase(t *testing.T) {
	bomb := "a0: &a0 [x, x, x, x]\n"
	for i := range 40 {
		bomb += fmt.Sprintf("a%d: &a%[1]d [*a%d, *a%[2]d, *a%[2]d]\n", i+1, i)
	}
	for _, c := range []struct{ text, want string }{
		{"# nothing\n", "the file is empty"},
		{caseHead, "has no cases"},
		{"cases: [", "not valid YAML"},
		{"cases:\n\t- name: c", "spaces, not tabs"},
		{"cases: []\n---\ncases: []", ":2: a second document"},
		{"cases: []\ncases: []", `:2: the key "cases" is repeated`},
		{"cases: &a [*a]", "inside its own anchor"},
		{bomb, "aliases add more than the limit"},
		{"cases: " + strings.Repeat("[", 200) + strings.Repeat("]", 200), "nested deeper"},
		{"polcy: x\n" + caseHead, `:1: unknown key "polcy"`},
		{caseHead + "  - name: c\n    with: {let: {a: ! args.b}}", ":6: YAML reads the !"},
		{caseHead + "  - name: c\n    with: {let: {a: !args.b }}", ":6: YAML reads the !"},
		{"host: {observer: {x: {effects: [{knid: read}]}}}", `"knid"`},
	} {
		results, err := laddertest.Run(t.Context(), caseFiles(c.text), "shop/c.yaml")
		if err == nil || results != nil || !strings.Contains(err.Error(), c.want) || !strings.HasPrefix(err.Error(), "shop/c.yaml:") {
			t.Errorf("got %v, want %q, for\n%.400s", err, c.want, c.text)
		}
	}
}

func TestAFaultyCaseFailsAlone(t *testing.T) {
	const sound = "\n  - {policy: {zone: z}, steps: [{advance: 1s, want: {open_reviews: 0}}]}"
	step := func(text string) string { return withSteps("{decide: {}, want: {phase: 8}}, " + text) }
	for _, c := range []struct{ text, want string }{
		{caseHead + "  - {name: c, step: []}", `:5: unknown key "step"`},
		{"cases:\n  - {name: c, load_error: [x]}", "has a policy"},
		{caseHead + "  - {name: c, load_error: [x], steps: [{advance: 1s}]}", "would never run"},
		{withSteps("{decide: {}}"), "expects nothing"},
		{step("{want: {phase: 8}}"), "does nothing"},
		{step("{decide: {}, check: {}}"), "does one thing"},
		{step("{decied: {}}"), `unknown key "decied"`},
		{step("{decide: {arg: {}}, want: {error: true}}"), `unknown key "arg"`},
		{step("{decide: {principal: {role: x}}}"), `unknown key "role"`},
		{step("{decide: {args: {zip: 0123}}}"), "not a plain number"},
		{step("{decide: {}, want: {verdit: blocked}}"), `unknown key "verdit"`},
		{step("{decide: {}, want: {verdict: denied}}"), "expected one of allowed"},
		{step("{decide: {}, want: {rule: }}"), "is empty"},
		{step("{decide: {}, want: {not_flags: [warnign]}}"), `"warnign"`},
		{step("{decide: {}, want: {would: {next: run}}}"), `unknown key "next"`},
		{step("{advance: 1s, want: {verdict: allowed}}"), `unknown key "verdict"`},
		{step("{advance: 1.5d}"), "expected a duration"},
		{step("{report: {faild: true}}"), `unknown key "faild"`},
		{step("{report: {failed: true, cancelled: true}}"), "either failed or"},
		{step("{answer: {by: {id: x}}}"), "needs approve"},
		{step("{answer: {by: {id: x, role: y}, approve: true}}"), `"role"`},
		{step("{override: {rule: x}}"), `unknown key "rule"`},
		{step("{host: {check: {ok: refuse}}}"), "expected pass, fail"},
		{step("{advance: 106752d}"), "expected a duration"},
		{step("{revoke: {by: {name: o}}}"), `"name"`},
		{step("{decide: {args: {n: 1, n: 2}}}"), `:5: the key "n" is repeated`},
		{step("{decide: {<<: {name: a, name: b}}}"), `the key "name" is repeated`},
		{withSteps("{decide: {}, want: {}}"), "expects nothing"},
		{withSteps(`{decide: {}, want: {flags: [], reason: "", not_in_record: []}}`), "expects nothing"},
	} {
		results, err := laddertest.Run(t.Context(), caseFiles(c.text+sound), "shop/c.yaml")
		if err != nil || len(results) != 2 || !strings.Contains(fmt.Sprint(results[0].Failures), c.want) || len(results[1].Failures) > 0 {
			t.Errorf("got %v, %v, want %q, for\n%s", results, err, c.want, c.text)
		}
	}
}

func TestJSONThatYAMLRefuses(t *testing.T) {
	const rules = `[{"id": "p", "rules": [{"id": "r", "statement": "No \ud83d\ude00 \/ \"x\": \\", "severity": "hard_block", "when": "true"}]}]`
	files := caseFiles(strings.ReplaceAll(`{
	"policy"
	:"p.json",
	"action": {"name": "pay", "principal": {"id": "me"}, "args": {"LONG":1e2}},
	"cases": [{"name": "\ud83d\ude00", "with": {"default": "ask"}, "steps": [
		{"swap": {"default": "allow"}},
		{"decide": {}, "want": {"reason": "😀 / \"x\": \\"}},
		{"decide": {}, "want": {"rule": "wrong"}}]}]}`, "LONG", strings.Repeat("k", 1100)))
	files["shop/p.json"] = &fstest.MapFile{Data: []byte(`{"zone": "z", "policies": ` + rules + "}")}
	results, err := laddertest.Run(t.Context(), files, "shop/c.yaml")
	if err != nil || results[0].Name != "😀" || len(results[0].Failures) != 1 || results[0].Failures[0].Line != 8 {
		t.Errorf("want one failure, on line 8; got %v, %v", results, err)
	}
}

func FuzzCaseFile(f *testing.F) {
	f.Add(withSteps("&s {decide: {args: {<<: {n: 1}}}, want: {verdict: allowed, would: {}}}, *s, {swap: {default: ask}}"))
	f.Add(caseHead + "  - {name: c, host: {observer: {pay: {effects: [{kind: read}]}}}, with: {mode: x}, load_error: [mode]}")
	f.Fuzz(func(t *testing.T, text string) {
		if results, err := laddertest.Run(t.Context(), caseFiles(text), "shop/c.yaml"); (err == nil) == (len(results) == 0) {
			t.Errorf("%d results, and the error %v", len(results), err)
		}
	})
}

func TestAnAnchorsFaultIsReportedOnce(t *testing.T) {
	got := failuresOf(t, withSteps("&s {decide: {arg: 1}, want: {verdit: x}}, *s, *s"))
	if strings.Count(got, "shop/c.yaml:5:") != 2 {
		t.Errorf("want two faults, got:\n%s", got)
	}
}
