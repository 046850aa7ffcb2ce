package policy_test

import (
	"errors"
	"io/fs"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"

	"github.com/rungs/rungs/ladder/policy"
)

func files(texts map[string]string) fstest.MapFS {
	fsys := fstest.MapFS{}
	for name, text := range texts {
		fsys[name] = &fstest.MapFile{Data: []byte(text)}
	}
	return fsys
}

func sameAs(t *testing.T, want string, texts map[string]string) {
	t.Helper()
	got, err := policy.Load(files(texts), "./shop/main.yaml")
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(parse(t, want).Text(), got.Text()); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestIncludedFilesKeepTheirSettings(t *testing.T) {
	sameAs(t, `
zone: shop
mode: monitor
ask: {behavior: pass_and_review, delivery: agent}
policies:
  - {id: own}
  - {id: company, mode: enforce, ask_behavior: pass_and_review, ask_delivery: platform}
  - {id: off, mode: disabled, ask_behavior: hold, ask_delivery: platform}
  - {id: trial, mode: monitor, ask_behavior: hold, ask_delivery: both}
actions:
  pay: {guards: [{check: f, mode: enforce}, {check: g, mode: monitor}]}
  tip: {guards: [{check: f}]}
playbooks: {b: {tasks: [{id: t, action: tip, guards: [{check: h, mode: enforce}]}]}}
`, map[string]string{
		"shop/main.yaml": `
zone: shop
mode: monitor
ask: {behavior: pass_and_review, delivery: agent}
include: [../company.yaml, parts/trial.json]
policies: [{id: own}]
actions: {tip: {guards: [{check: f}]}}
`,
		"company.yaml": `
zone: company
default: allow
policies: [{id: company}, {id: off, mode: disabled, ask_behavior: hold}]
actions: {pay: {guards: [{check: f}, {check: g, mode: monitor}]}}
playbooks: {b: {tasks: [{id: t, action: tip, guards: [{check: h}]}]}}
`,
		"shop/parts/trial.json": `{"mode": "monitor", "ask": {"behavior": "hold", "delivery": "both"}, "policies": [{"id": "trial"}]}`,
	})
}

func TestAnEntrySetsModeAndDelivery(t *testing.T) {
	const set = "{file: company.yaml, mode: monitor, delivery: agent}"
	for include, base := range map[string]string{
		set:                 "mode: monitor, ask_delivery: agent",
		set + ", base.yaml": "mode: enforce, ask_delivery: platform",
		"base.yaml, " + set: "mode: enforce, ask_delivery: platform",
	} {
		policies := []string{"{id: company, mode: monitor, ask_delivery: agent}, {id: firm, mode: enforce, ask_delivery: both}", "{id: base, " + base + "}"}
		if strings.HasPrefix(include, "base") {
			slices.Reverse(policies)
		}
		sameAs(t, "{zone: shop, actions: {pay: {guards: [{check: f, mode: monitor}]}}, policies: ["+strings.Join(policies, ", ")+"]}", map[string]string{
			"shop/main.yaml": "{zone: shop, include: [" + include + "]}",
			"shop/base.yaml": "policies: [{id: base}]",
			"shop/company.yaml": `
mode: enforce
include: [base.yaml]
policies: [{id: company}, {id: firm, mode: enforce, ask_delivery: both}]
actions: {pay: {guards: [{check: f}]}}
`,
		})
	}
}

func TestAnIncludedGuardKeepsTheModeOfItsReusablePolicy(t *testing.T) {
	const reusable = "reusable: {r: {require: args.ok, mode: monitor}}"
	sameAs(t, "{zone: shop, actions: {pay: {guards: [{policy: r, mode: monitor}]}}, "+reusable+"}", map[string]string{
		"shop/main.yaml":    "{zone: shop, include: [company.yaml]}",
		"shop/company.yaml": "{actions: {pay: {guards: [{policy: r}]}}, " + reusable + "}",
	})
}

func TestFaultyEntries(t *testing.T) {
	for entry, want := range map[string]string{
		"{mode: monitor}":              `the key "file" is missing`,
		"{file: a.yaml, mode: monitr}": `did you mean "monitor"`,
		"{file: a.yaml, default: ask}": `unknown key "default"`,
		"[a.yaml]":                     "must be text",
	} {
		p, err := policy.Load(files(map[string]string{"main.yaml": "{zone: z, include: [" + entry + "]}", "a.yaml": "{}"}), "main.yaml")
		if faults := faultsOf(t, p, err); len(faults) != 1 || !strings.Contains(faults[0].Message, want) {
			t.Errorf("%s: got %v", entry, faults)
		}
	}
}

func TestAStricterDefaultThatIsIgnoredIsAWarning(t *testing.T) {
	for zone, want := range map[string]int{"allow": 1, "ask": 0, "block": 0} {
		p, err := policy.Load(files(map[string]string{"main.yaml": "{zone: z, include: [a.yaml], default: " + zone + "}", "a.yaml": "default: ask"}), "main.yaml")
		if err != nil || len(p.Warnings()) != want {
			t.Errorf("default %s: got %v, %v", zone, p, err)
		}
	}
}

func TestAFileReachedTwiceIsAddedOnce(t *testing.T) {
	for _, order := range []string{"left.yaml, right.yaml", "right.yaml, left.yaml, left.yaml"} {
		sameAs(t, `
zone: shop
let: {large: args.n > 1}
policies: [{id: base, mode: enforce, ask_behavior: hold, ask_delivery: platform}]
`, map[string]string{
			"shop/main.yaml":  "{zone: shop, include: [" + order + "]}",
			"shop/left.yaml":  "{include: [base.yaml], ask: {behavior: pass_and_review}}",
			"shop/right.yaml": "{include: [../shop/./base.yaml], ask: {behavior: hold}}",
			"shop/base.yaml":  "{let: {large: args.n > 1}, policies: [{id: base}]}",
		})
	}
}

func TestAnIncludedQuestionNeedsABehaviour(t *testing.T) {
	p, err := policy.Load(files(map[string]string{
		"main.yaml":    "{zone: shop, mode: monitor, include: [company.yaml]}",
		"company.yaml": withRule("severity: hard_block, assess: Rude"),
	}), "main.yaml")
	if fault := faultsOf(t, p, err)[0]; fault.File != "company.yaml" || !strings.Contains(fault.Message, "pass_and_review") {
		t.Errorf("got %v", fault)
	}
}

func TestParseIn(t *testing.T) {
	fsys := files(map[string]string{"cases/company.yaml": "targets: {staff: {roles: [staff]}}"})
	text := strings.Replace(withRule("severity: allow, targets: [staff]"), "{", "{include: [company.yaml], ", 1)
	if _, err := policy.ParseIn(fsys, "cases/inline.yaml", []byte(text)); err != nil {
		t.Error(err)
	}
	if faults := faultsIn(t, text); len(faults) != 1 || !strings.Contains(faults[0].Message, "use Load") {
		t.Errorf("got %v", faults)
	}
}

func TestLoadWithoutTheFile(t *testing.T) {
	if _, err := policy.Load(files(nil), "shop.yaml"); !errors.Is(err, fs.ErrNotExist) || !strings.Contains(err.Error(), "shop.yaml") {
		t.Errorf("got %v", err)
	}
	if _, err := policy.Load(nil, "shop.yaml"); err == nil {
		t.Error("a nil file system gave no error")
	}
}
