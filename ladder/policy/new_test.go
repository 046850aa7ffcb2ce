package policy_test

import (
	"math"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/rungs/rungs/declare"
	"github.com/rungs/rungs/guards"
	"github.com/rungs/rungs/internal/compiled"
	"github.com/rungs/rungs/ladder/policy"
	"github.com/rungs/rungs/severity"
)

func document() policy.Document {
	return policy.Document{
		Zone:  "shop",
		Scope: map[string][]string{"region": {"eu"}},
		Facts: map[string]declare.Fact{"tier": {Type: "int", Values: []any{uint8(1), 2.0}}},
		Policies: []severity.Policy{{ID: "p", Rules: []severity.Rule{{
			ID: "r", Statement: "S.", Severity: severity.HardBlock, Adopted: "2026/3/1", When: "facts.tier > 1",
		}}}},
		Actions: map[string]guards.Action{"pay": {
			Params: map[string]any{"banks": []string{"a", "b"}},
			Guards: []guards.Guard{{Approval: &guards.Approval{}}, {Update: guards.Updates{{Arg: "fee", Func: "quote"}}}},
		}},
		Playbooks: map[string]guards.Playbook{"b": {Tasks: []guards.Task{{ID: "t", Action: "pay", After: []string{}}}}},
	}
}

func TestNewEqualsParse(t *testing.T) {
	doc := document()
	got, err := policy.New(doc)
	if err != nil {
		t.Fatal(err)
	}
	want := parse(t, `
zone: shop
scope: {region: [eu]}
facts: {tier: {type: int, values: [1, 2]}}
policies: [{id: p, rules: [{id: r, statement: S., severity: hard_block, adopted: 2026-03-01, when: facts.tier > 1}]}]
actions: {pay: {params: {banks: [a, b]}, guards: [{approval: }, {update: {fee: quote}}]}}
playbooks: {b: {tasks: [{id: t, action: pay, after: []}]}}
`)
	if diff := cmp.Diff(want.Text(), got.Text()); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
	if diff := cmp.Diff(document(), doc); diff != "" {
		t.Errorf("New changed the document:\n%s", diff)
	}
	doc.Scope["region"][0] = "us"
	if compiled.Of(got).Scope["region"][0] != "eu" {
		t.Error("New kept the caller's slice")
	}
}

func TestNewFaults(t *testing.T) {
	loop := map[string]any{}
	loop["self"] = loop
	doc := document()
	doc.Zone, doc.Include = "", []policy.Include{{File: "company.yaml"}}
	doc.Policies[0].Rules[0].Actions = []string{}
	doc.Policies[0].Rules[0].Statement = "caf\xe9"
	doc.Policies[0].Rules[0].When = "facts.tier >"
	doc.Actions["mail.send"] = guards.Action{
		Params: map[string]any{"nan": math.NaN(), "func": func() {}, "loop": loop},
		Guards: []guards.Guard{{Update: guards.Updates{{Arg: "a", Func: "f"}, {Arg: "a", Func: "g"}, {Arg: "b"}}}},
	}
	doc.Reusable = map[string]guards.Reusable{"daily": {Budget: &guards.Budget{Limit: "ten", Window: guards.Day}}}
	p, err := policy.New(doc)
	golden(t, "testdata/new.golden", faultsOf(t, p, err).Error())
}
