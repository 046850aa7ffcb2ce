package declare_test

import (
	"strings"
	"testing"

	"github.com/rungs/rungs/declare"
	"github.com/rungs/rungs/record"
	"github.com/rungs/rungs/severity"
)

// specOf declares the fact tested, without which nothing may run.
func specOf(fact declare.Fact) declare.Spec {
	return declare.Spec{
		Facts: map[string]declare.Fact{"tested": fact},
		Rules: severity.Spec{Default: severity.DefaultAllow, Policies: []severity.Policy{{ID: "p", DeclarationsDecide: true, Rules: []severity.Rule{
			{ID: "r", Statement: "Test first.", Severity: severity.HardBlock, When: "!facts.tested"},
		}}}},
	}
}

func asked(evidence ...declare.Evidence) declare.Spec {
	return specOf(declare.Fact{Type: record.TypeBool, Ask: "Did the tests pass?", Evidence: evidence})
}

func TestNewRefusesAFaultySpec(t *testing.T) {
	for want, spec := range map[string]declare.Spec{
		`facts.tested.type: unknown type "boolean"`: specOf(declare.Fact{Type: "boolean"}),
		"the allowed value":                         specOf(declare.Fact{Type: record.TypeBool, Values: []any{"yes"}}),
		`the key "value" is missing`:                asked(declare.Evidence{From: "test"}),
		"max_age must be a positive":                asked(declare.Evidence{From: "test", Value: "true", MaxAge: "-1h"}),
		"only an engine":                            asked(declare.Evidence{Value: "effects.size() == 1"}),
		"fact tested:":                              asked(declare.Evidence{Value: "args."}),
		`the fact "tested" is not declared`:         {Rules: asked().Rules},
		"unknown default":                           {Rules: severity.Spec{Default: "deny"}},
	} {
		if set, err := declare.New(spec); set != nil || err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("New gives the error %v, want %q", err, want)
		}
	}
}

func TestDecide(t *testing.T) {
	yes, no := object{"tested": true}, object{"tested": false}
	seen := asked(declare.Evidence{Value: "args.tested"})
	for name, c := range map[string]struct {
		spec   declare.Spec
		action record.Action
		want   record.Verdict
		asks   bool
	}{
		"no answer":              {seen, record.Action{Args: yes}, record.Blocked, true},
		"a verified answer":      {seen, record.Action{Args: yes, Declaration: yes}, record.Allowed, false},
		"a verified breach":      {seen, record.Action{Args: no, Declaration: no}, record.Blocked, false},
		"a contradicted answer":  {seen, record.Action{Args: no, Declaration: yes}, record.Blocked, false},
		"no answer to a breach":  {seen, record.Action{Args: no, Declaration: object{"other": 1}}, record.Blocked, false},
		"a look-alike argument":  {seen, record.Action{Args: object{"tested": true, "Tested": false}, Declaration: yes}, record.Blocked, false},
		"the agent's word alone": {asked(), record.Action{Declaration: yes}, record.ApprovalRequired, false},
		"an admission":           {asked(), record.Action{Declaration: no}, record.Blocked, false},
		"evidence of a result":   {asked(declare.Evidence{From: "test", Value: "true"}), record.Action{Resource: "app", Declaration: yes}, record.ApprovalRequired, false},
		"the host's word":        {asked(), record.Action{Facts: yes}, record.Allowed, false},
		"a fact of a wrong type": {asked(), record.Action{Facts: object{"tested": "true"}}, record.Blocked, false},
		"a missing fact":         {specOf(declare.Fact{Type: record.TypeBool}), record.Action{Declaration: yes}, record.Blocked, false},
	} {
		set, err := declare.New(c.spec)
		if err != nil {
			t.Fatal(name, err)
		}
		c.action.Name, c.action.Principal.ID = "push", "agent"
		got, err := set.Decide(t.Context(), c.action)
		if err != nil || got.Verdict != c.want || got.Proceed() != (c.want == record.Allowed) || (got.Questions != nil) != c.asks {
			t.Errorf("%s: %+v, %v; want %s", name, got, err, c.want)
		}
	}
}
