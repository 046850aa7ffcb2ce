package severity

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/rungs/rungs/internal/expr"
	"github.com/rungs/rungs/internal/jsonvalue"
	"github.com/rungs/rungs/internal/load"
	"github.com/rungs/rungs/internal/rules"
)

func compile(spec Spec, shared *load.Context) (rules.Sets, error) {
	byMode := map[Mode][]*rules.Entry{}
	for _, policy := range spec.Policies {
		mode := cmp.Or(policy.Mode, spec.Mode, Enforce)
		if mode == Disabled {
			continue
		}
		for _, rule := range policy.Rules {
			entry, err := compileRule(rule, policy, spec.Ask, shared.Env)
			if err != nil {
				return rules.Sets{}, fmt.Errorf("rule %s: %w", rule.ID, err)
			}
			// The shape check is enforced where the zone is, and a monitored rule must refuse nothing.
			if mode == Enforce || spec.Mode == Monitor {
				for when := range entry.Conditions {
					shared.Spellings.Read(rule.Actions, when)
				}
			}
			byMode[mode] = append(byMode[mode], entry)
		}
	}
	targets := map[string]rules.Target{}
	for id, target := range spec.Targets {
		targets[id] = rules.Target(target)
	}
	return rules.Sets{Enforced: rules.NewSet(byMode[Enforce], targets), Monitored: rules.NewSet(byMode[Monitor], targets)}, nil
}

func compileRule(rule Rule, policy Policy, zone Ask, env *expr.Env) (*rules.Entry, error) {
	e := &rules.Entry{
		ID: rule.ID, Policy: policy.ID, Statement: rule.Statement, Rationale: rule.Rationale, Adopted: rule.Adopted,
		Level: rules.Level(rule.Severity), Role: rule.Role, Assess: rule.Assess,
		Actions: rule.Actions, Targets: rule.Targets, Kinds: slices.Clone(rule.Kinds),
		Fallback: string(cmp.Or(rule.Fallback, policy.Fallback, FallbackAsk)),
		Ask: rules.Ask{
			Behavior: string(cmp.Or(policy.AskBehavior, zone.Behavior, Hold)),
			Delivery: string(cmp.Or(policy.AskDelivery, zone.Delivery, ToPlatform)),
		},
		Derogable:          rule.DerogationAllowed && rule.Severity.Restricts(),
		DeclarationsDecide: policy.DeclarationsDecide,
	}
	if rule.Severity == AbsoluteBan {
		e.Fallback, e.Derogable, e.DeclarationsDecide = rules.FallbackBlock, false, false
	}

	rows := rule.Rows
	if len(rows) == 0 {
		rows = []Row{{rule.Scope, rule.When}}
	}
	inherited := []string{e.Fallback}
	for _, row := range rows {
		if row.When == "" {
			rules.AddRow(e, row.Scope, nil)
			continue
		}
		when, err := env.Condition(row.When, expr.InRule)
		if err != nil {
			return nil, err
		}
		rules.AddRow(e, row.Scope, when)
		inherited = append(inherited, when.Text())
	}
	e.Version = "rv-" + hash(rule, inherited)
	rule.Statement, rule.Rationale, rule.Adopted = "", "", ""
	e.Meaning = "rm-" + hash(rule, inherited)
	return e, nil
}

// hash keys stored state, so it must not change for a rule that has not.
func hash(rule Rule, inherited []string) string {
	text, _ := json.Marshal(rule) // a Rule holds only strings and booleans
	return jsonvalue.Sum(nil, append([]string{string(text)}, inherited...))
}
