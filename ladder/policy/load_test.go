package policy_test

import (
	"bytes"
	"encoding/json"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"

	"github.com/rungs/rungs/ladder/policy"
)

func parse(t testing.TB, text string) *policy.Policy {
	t.Helper()
	p, err := policy.Parse([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func faultsIn(t testing.TB, text string) policy.Faults {
	t.Helper()
	p, err := policy.Parse([]byte(text))
	return faultsOf(t, p, err)
}

// refused checks that the faults of text mention each of words.
func refused(t testing.TB, text string, words ...string) {
	t.Helper()
	faults := faultsIn(t, text)
	for _, word := range words {
		if !strings.Contains(faults.Error(), word) {
			t.Errorf("%q is not in: %.2000s", word, faults)
		}
	}
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	clean := read(t, "testdata/shop.yaml")
	want := parse(t, clean)
	if warnings := want.Warnings(); len(warnings) > 0 {
		t.Errorf("the clean file has warnings: %v", warnings)
	}
	utf16 := func(text string) string {
		text, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
		if err != nil {
			t.Fatal(err)
		}
		return text
	}
	var tabbed bytes.Buffer
	if err := json.Indent(&tabbed, []byte(want.Text()), "", "\t"); err != nil {
		t.Fatal(err)
	}
	crlf := strings.NewReplacer("\n", "\r\n").Replace
	for name, text := range map[string]string{
		"CRLF":                crlf(clean),
		"CR":                  strings.ReplaceAll(clean, "\n", "\r"),
		"byte-order mark":     "\ufeff" + clean,
		"UTF-16":              utf16(crlf(clean)),
		"blank lines":         "\n\n" + clean + "\n  \n",
		"no last line break":  strings.TrimSpace(clean),
		"document marks":      "---\n" + clean + "---\n# the end\n",
		"a version directive": "# The shop.\r\n%YAML 1.2\r\n---\r\n" + crlf(clean),
		"capital booleans":    strings.NewReplacer("true", "TRUE", "false", "No").Replace(clean),
		"JSON":                want.Text(),
		"JSON with tabs":      "\ufeff" + crlf(tabbed.String()),
		"JSON with escapes":   strings.NewReplacer("/", `\/`, "é", `\u00e9`).Replace(tabbed.String()),
		"JSON in UTF-16":      utf16(tabbed.String()),
		"date with slashes":   strings.Replace(clean, "2026-03-01", "2026/3/1", 1),
		"date in words":       strings.Replace(clean, "2026-03-01", "1 March 2026", 1),
		"date as a timestamp": strings.Replace(clean, "2026-03-01", "2026-03-01T00:00:00Z", 1),
		"limit in quotes":     strings.Replace(clean, "limit: 1000", `limit: "1_000"`, 1),
	} {
		t.Run(name, func(t *testing.T) {
			if got := parse(t, text); got.Version() != want.Version() {
				t.Errorf("(-want +got):\n%s", cmp.Diff(want.Text(), got.Text()))
			}
		})
	}
	refused(t, strings.Replace(clean, "é", "\xe9", 1), "policy:38:50:", "not UTF-8")
	refused(t, utf16(clean)[2:], "policy:1:2:", "U+0000")
	refused(t, strings.Replace(clean, ": ", ":\u00a0", 1), "policy:1:6:", "no-break space")
	refused(t, "```yaml\n"+clean+"```", "Markdown fence")
	refused(t, "// The shop.\n"+tabbed.String(), "JSON has no comments")
	refused(t, strings.Replace(clean, "[deploy]", "[deploy\u200b]", 1), "invisible character")
	refused(t, strings.Replace(clean, "[agent-7]", "[' agent-7']", 1), "with a space")
	refused(t, "\ufeff\ufeff"+withRule("severity: allow, when: ! true"), "as a tag")
}

func TestPositionsSurviveLineEndings(t *testing.T) {
	for _, name := range []string{"conditions.yaml", "tags.yaml", "keys.json"} {
		text := read(t, "testdata/faults/"+name)
		want, got := faultsIn(t, text), faultsIn(t, "\ufeff"+strings.ReplaceAll(text, "\n", "\r\n"))
		if diff := cmp.Diff(want.Error(), got.Error()); diff != "" {
			t.Errorf("%s (-LF +CRLF):\n%s", name, diff)
		}
	}
}

func TestScalars(t *testing.T) {
	param := func(value string) string { return "{zone: z, actions: {a: {params: {p: " + value + "}}}}" }
	for text, want := range map[string]string{
		"zone: 007":                             `"zone":"007"`,
		"zone: 1.50":                            `"zone":"1.50"`,
		"zone: no":                              `"zone":"no"`,
		"zone: !!str 1":                         `"zone":"1"`,
		`{"zone": "\ud83d\ude00\/"}`:            `"zone":"😀/"`,
		withRule("severity: allow, when: true"): `"when":"true"`,
		withGuard("{approval: }"):               `[{"approval":{}}]`,
		withGuard("{update: {z: f, a: g}}"):     `{"z":"f","a":"g"}`,

		param("9007199254740993"):                 `"p":9007199254740993`,
		param("123456789012345678901234567890.5"): `"p":123456789012345678901234567890.5`,
		param("[+1, .5, -.5, 2., 1_000, 0x1F]"):   `"p":[1,0.5,-0.5,2,1000,31]`,
		param("[2026-03-01, '12', no, 1.2.3, .]"): `"p":["2026-03-01","12","no","1.2.3","."]`,
		param("{7: True, b: ~}"):                  `"p":{"7":true,"b":null}`,

		"{zone: z, playbooks: {p: {tasks: [{id: a, action: a}, {id: b, action: b, after: []}]}}}": `"after":[]`,
		withReusable("{budget: {limit: 0.100000000000000001, window: day}}"):                      `0.100000000000000001`,
	} {
		if got := parse(t, text).Text(); !strings.Contains(got, want) {
			t.Errorf("%s: %s is not in %s", text, want, got)
		}
	}
}

func TestAnchorsAndMergeKeys(t *testing.T) {
	got := parse(t, `
zone: z
policies:
  - id: p
    rules:
      - &base {id: a, statement: S., severity: hard_block, actions: &money [pay, refund]}
      - &mild {<<: *base, id: b, severity: informative}
      - {id: c, <<: [*mild, *base], kinds: *money}
`)
	want := parse(t, `
zone: z
policies:
  - id: p
    rules:
      - {id: a, statement: S., severity: hard_block, actions: [pay, refund]}
      - {id: b, statement: S., severity: informative, actions: [pay, refund]}
      - {id: c, statement: S., severity: informative, actions: [pay, refund], kinds: [pay, refund]}
`)
	if diff := cmp.Diff(want.Text(), got.Text()); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestPatternsKeepTheirOrder(t *testing.T) {
	first := parse(t, "{zone: z, actions: {'b*': {guards: [{check: f}]}, 'a*': {guards: [{check: g}]}}}")
	second := parse(t, "{zone: z, actions: {'a*': {guards: [{check: g}]}, 'b*': {guards: [{check: f}]}}}")
	if first.Version() == second.Version() {
		t.Error("the order of the patterns was lost")
	}
}

// Each of these is close to a fault, and is none.
func TestNearFaults(t *testing.T) {
	const asks = `{id: r, statement: S., severity: hard_block, assess: "Rude?"}`
	const declared = `zone: z
actions:
  pay: {args: {amount: {type: number}}, guards: [{form: {iban: {type: text}}}, {update: {fee: quote}}]}
  "p*": {guards: [{update: {tax: taxOf}}]}
  peek: {kind: read, args: {tax: {type: int, required: true}}}
  tip: {}
playbooks: {b: {tasks: [{id: t, action: pay, guards: [{form: {note: {type: text}}}]}]}}
`
	reading := func(keys string) string {
		return declared + "policies: [{id: p, fallback: block, rules: [{id: r, statement: S., severity: hard_block, " + keys + "}]}]"
	}
	for name, text := range map[string]string{
		"a monitored question":       "{zone: z, policies: [{id: p, mode: monitor, rules: [" + asks + "]}]}",
		"a monitored zone":           "{zone: z, mode: monitor, policies: [{id: p, rules: [" + asks + "]}]}",
		"a question that blocks":     "{zone: z, policies: [{id: p, fallback: block, rules: [" + asks + "]}]}",
		"a policy's own behaviour":   "{zone: z, policies: [{id: p, ask_behavior: hold, rules: [" + asks + "]}]}",
		"a question in a ban":        withRule(`severity: absolute_ban, assess: "Rude?"`),
		"a question that holds":      withRule(`severity: require_approval, assess: "Rude?"`),
		"another class":              withReusable("{smart: model, class: fraud}"),
		"arguments of guards":        reading("actions: [pay], when: args.iban + args.note == '' && args.fee > args.tax"),
		"an action without args":     reading("actions: [pay, tip], when: args.other > 1"),
		"a pattern":                  reading("actions: ['pa*'], when: args.other > 1"),
		"another action's update":    reading("actions: [tip, 't*'], when: args.fee > args.tax, assess: Fair"),
		"an update that skips reads": reading("actions: [peek], when: args.tax > 1, assess: Fair"),
		"late guards":                withGuard("{update: {fee: f}}, {approval: {}, when: args.fee > 1}, {require: args.fee < 9, when: args.fee > 1}"),
	} {
		t.Run(name, func(t *testing.T) { parse(t, text) })
	}
}

func TestAListWithoutItsCommasDoesNotLoadWhereItRestricts(t *testing.T) {
	refused(t, withRule("severity: hard_block, actions: [refund cancel]"), `"refund cancel" is one name`)
	refused(t, withRule("severity: hard_block, kinds: [write delete]"), `"write delete" is one kind`)
	refused(t, withRule("severity: hard_block, kinds: [write|delete]"), `"write|delete" is one kind`)
	refused(t, "{zone: z, default: allow, actions: {refund cancel: {guards: [{approval: {}}]}}}", "this is one name")

	// A name may have a space, where the policy shows that it is meant.
	parse(t, "{zone: z, actions: {send mail: {default: allow, kind: paper mail, guards: [{approval: {}}]}}, "+
		"policies: [{id: p, rules: [{id: r, statement: S., severity: hard_block, actions: [send mail], kinds: [paper mail]}]}]}")
	parse(t, "{zone: z, policies: [{id: p, rules: [{id: a, statement: S., severity: allow, actions: [send mail]}, "+
		"{id: b, statement: S., severity: hard_block, actions: [send mail], when: args.n > 1}]}]}")
}
