package main

import (
	"testing"

	"github.com/casbin/casbin/v2"
	"github.com/casbin/casbin/v2/model"
	"github.com/cedar-policy/cedar-go"
	"github.com/open-policy-agent/opa/v1/rego"

	"github.com/rungs/rungs/ladder"
)

// The README says what each engine does when a deny rule reads a missing value.
func TestADenyRuleThatReadsAMissingValue(t *testing.T) {
	engine := loadRungs([]byte("{zone: z, default: allow, policies: [{id: p, rules: [{id: r, statement: S., severity: hard_block, when: args.amount > 5}]}]}"))
	if d := must(engine.Decide(t.Context(), ladder.Action{Principal: ladder.Principal{ID: "a"}, Name: "pay"})); d.Proceed() || len(d.RequiredContext) != 1 {
		t.Errorf("rungs: %s, needing %v", d.Next, d.RequiredContext)
	}

	query := loadOPA("package bench\n\ndeny if input.amount > 5\n\nallow if not deny\n")
	if !must(query.Eval(t.Context(), rego.EvalInput(map[string]any{}))).Allowed() {
		t.Error("OPA denies")
	}

	policies := must(cedar.NewPolicySetFromBytes("p", []byte("permit(principal, action, resource); forbid(principal, action, resource) when { context.amount > 5 };")))
	if decision, diagnostic := cedar.Authorize(policies, cedar.EntityMap{}, cedar.Request{}); decision != cedar.Allow || len(diagnostic.Errors) != 1 {
		t.Errorf("cedar-go: %v, with %v", decision, diagnostic.Errors)
	}

	enforcer := must(casbin.NewEnforcer(must(model.NewModelFromString(
		"[request_definition]\nr = args\n[policy_definition]\np = eft\n[policy_effect]\ne = !some(where (p.eft == deny))\n[matchers]\nm = r.args.amount > 5"))))
	must(enforcer.AddPolicy("deny"))
	if _, err := enforcer.Enforce(map[string]any{"amount": 1}); err != nil {
		t.Errorf("Casbin, with the value: %v", err)
	}
	if _, err := enforcer.Enforce(map[string]any{}); err == nil {
		t.Error("Casbin gives no error")
	}
}
