package severity_test

import (
	"cmp"
	"context"
	"strings"
	"testing"

	"github.com/rungs/rungs/internal/compiled"
	"github.com/rungs/rungs/internal/rules"
	"github.com/rungs/rungs/record"
	"github.com/rungs/rungs/severity"
)

type object = map[string]any

// specOf has one rule, in a zone that allows what it does not stop.
func specOf(rule severity.Rule) severity.Spec {
	rule.ID, rule.Statement, rule.Severity = "r", "No.", cmp.Or(rule.Severity, severity.HardBlock)
	return severity.Spec{
		Default: severity.DefaultAllow, Scope: map[string][]string{"region": {"eu", "us"}},
		Targets:  map[string]severity.Target{"interns": {Roles: []string{"intern"}}},
		Let:      map[string]string{"large": "args.n > 5"},
		Policies: []severity.Policy{{ID: "p", Rules: []severity.Rule{rule}}},
	}
}

func TestNewRefusesWhatWouldTurnARuleOff(t *testing.T) {
	rule := func(change func(*severity.Spec)) severity.Spec {
		spec := specOf(severity.Rule{})
		change(&spec)
		return spec
	}
	for want, spec := range map[string]severity.Spec{
		`policies[0].rules[0].severity: unknown severity "hard-block"`: specOf(severity.Rule{Severity: "hard-block"}),
		`unknown fallback "deny"`:                                      specOf(severity.Rule{Fallback: "deny"}),
		`the target "intern" is not`:                                   specOf(severity.Rule{Targets: []string{"intern"}}),
		`"EU" is not a value`:                                          specOf(severity.Rule{Scope: map[string]severity.OneOf{"region": {"EU"}}}),
		`dimension "zone" is not`:                                      specOf(severity.Rule{Scope: map[string]severity.OneOf{"zone": {"eu"}}}),
		"but not both":                                                 specOf(severity.Rule{When: "large", Rows: []severity.Row{{When: "false"}}}),
		"actions is empty":                                             specOf(severity.Rule{Actions: []string{}}),
		"starts or ends with a space":                                  specOf(severity.Rule{Actions: []string{"pay "}}),
		"a kind of its own":                                            specOf(severity.Rule{Kinds: []string{"Delete"}}),
		"role says who must approve":                                   specOf(severity.Rule{Severity: severity.Allow, Role: "admin"}),
		"only an engine":                                               specOf(severity.Rule{When: `effect.program == "rm"`}),
		"rule r:":                                                      specOf(severity.Rule{When: "args.n >"}),
		`unknown default "deny"`:                                       rule(func(s *severity.Spec) { s.Default = "deny" }),
		`unknown mode "enforced"`:                                      rule(func(s *severity.Spec) { s.Policies[0].Mode = "enforced" }),
		`the id "r" is repeated`:                                       rule(func(s *severity.Spec) { s.Policies = append(s.Policies, s.Policies...) }),
		`the key "severity" is missing`:                                rule(func(s *severity.Spec) { s.Policies[0].Rules[0].Severity = "" }),
		"let.large:":                                                   rule(func(s *severity.Spec) { s.Let["large"] = "1 +" }),
	} {
		if set, err := severity.New(spec); set != nil || err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("New gives the error %v, want %q", err, want)
		}
	}
}

func TestDecide(t *testing.T) {
	twoRows := severity.Rule{Severity: severity.AbsoluteBan, Rows: []severity.Row{{When: "args.n < 0"}, {When: "large"}}}
	inEU := severity.Rule{Scope: map[string]severity.OneOf{"region": {"eu"}}}
	for name, c := range map[string]struct {
		rule   severity.Rule
		action record.Action
		want   record.Verdict
	}{
		"the second row of a ban": {twoRows, record.Action{Args: object{"n": uint8(9)}}, record.Blocked},
		"neither row":             {twoRows, record.Action{Args: object{"n": 1}}, record.Allowed},
		"a missing value":         {twoRows, record.Action{}, record.Blocked},
		"a wrong type":            {twoRows, record.Action{Args: object{"n": "9"}}, record.Blocked},
		"a look-alike argument":   {twoRows, record.Action{Args: object{"n": 1, "N": 9}}, record.Blocked},
		"another scope":           {inEU, record.Action{Scope: map[string]string{"region": "us"}}, record.Allowed},
		"an undeclared scope":     {inEU, record.Action{Scope: map[string]string{"region": "EU"}}, record.Blocked},
		"no scope":                {inEU, record.Action{}, record.Blocked},
		"no resource":             {severity.Rule{When: `resource == "db"`}, record.Action{}, record.Blocked},
		"another resource":        {severity.Rule{When: `resource == "db"`}, record.Action{Resource: "log"}, record.Allowed},
		"no kind":                 {severity.Rule{Kinds: []string{"delete"}}, record.Action{}, record.ApprovalRequired},
		"no kind, for a ban":      {severity.Rule{Severity: severity.AbsoluteBan, Kinds: []string{"delete"}}, record.Action{}, record.Blocked},
		"a question":              {severity.Rule{Assess: "Rude?"}, record.Action{}, record.ApprovalRequired},
		"a question that blocks":  {severity.Rule{Assess: "Rude?", Fallback: severity.FallbackBlock}, record.Action{}, record.Blocked},
		"a hold":                  {severity.Rule{Severity: severity.RequireApproval}, record.Action{}, record.ApprovalRequired},
	} {
		set, err := severity.New(specOf(c.rule))
		if err != nil {
			t.Fatal(name, err)
		}
		c.action.Name, c.action.Principal.ID = "act", "agent"
		got, err := set.Decide(t.Context(), c.action)
		if err != nil || got.Verdict != c.want || got.Proceed() != (c.want == record.Allowed) {
			t.Errorf("%s: %+v, %v; want %s", name, got, err, c.want)
		}
	}
}

func TestWhatCannotBeDecidedIsBlocked(t *testing.T) {
	action := record.Action{Name: "act", Principal: record.Principal{ID: "agent"}}
	open, _ := severity.New(severity.Spec{Default: severity.DefaultAllow})
	empty, _ := severity.New(severity.Spec{})
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	expect := func(name string, fails bool) func(record.Outcome, error) {
		return func(got record.Outcome, err error) {
			if got.Verdict != record.Blocked || (err != nil) != fails {
				t.Errorf("%s: %+v, %v", name, got, err)
			}
		}
	}
	expect("no rule", false)(empty.Decide(t.Context(), action))
	expect("a zero Set", true)(new(severity.Set).Decide(t.Context(), action))
	expect("no principal", true)(open.Decide(t.Context(), record.Action{Name: "act"}))
	expect("an ended context", true)(open.Decide(ended, action))
}

// The versions are keys of stored state.
func TestRewordingChangesTheVersionAndNotTheMeaning(t *testing.T) {
	entry := func(statement, when string) *rules.Entry {
		spec := specOf(severity.Rule{When: when})
		spec.Policies[0].Rules[0].Statement = statement
		build := compiled.BuildFor(&spec, spec.Let)
		compiled.Set(&spec, build)
		if _, err := severity.New(spec); err != nil {
			t.Fatal(err)
		}
		return build.Enforced.Entry("r")
	}
	first, reworded, changed := entry("No.", "large"), entry("Never.", "large"), entry("No.", "!large")
	if first.Version != "rv-da1e99c02e0736c8c0f4ae13f9901cca" || first.Version == reworded.Version || first.Meaning != reworded.Meaning || first.Meaning == changed.Meaning {
		t.Errorf("%+v\n%+v\n%+v", first, reworded, changed)
	}
}
