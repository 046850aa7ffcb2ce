package severity

import (
	"cmp"
	"encoding/json"
	"slices"

	"github.com/rungs/rungs/internal/compiled"
	"github.com/rungs/rungs/internal/expr"
	"github.com/rungs/rungs/internal/jsonvalue"
	"github.com/rungs/rungs/internal/rules"
	"github.com/rungs/rungs/internal/standalone"
)

func (s *Spec) compile(b *compiled.Build) {
	b.Mode, b.Default, b.Scope = string(cmp.Or(s.Mode, Enforce)), string(cmp.Or(s.Default, DefaultBlock)), s.Scope
	b.Ask = rules.Ask{Behavior: string(s.Ask.Behavior), Delivery: string(cmp.Or(s.Ask.Delivery, ToPlatform))}
	byMode := map[Mode][]*rules.Entry{}
	for _, policy := range s.Policies {
		mode := cmp.Or(policy.Mode, s.Mode, Enforce)
		if mode == Disabled {
			continue
		}
		for _, rule := range policy.Rules {
			entry := compileRule(b, rule, policy)
			if b.Standalone && mode == Enforce && (entry.Reads("effect", "") || entry.Reads("effects", "")) {
				b.Fail("rule "+rule.ID, standalone.ErrEffects)
			}
			// The shape check is enforced where the zone is, and a monitored rule must refuse nothing.
			if mode == Enforce || s.Mode == Monitor {
				for when := range entry.Conditions {
					b.Spellings.Read(rule.Actions, when)
				}
			}
			byMode[mode] = append(byMode[mode], entry)
		}
	}
	targets := map[string]rules.Target{}
	for id, target := range s.Targets {
		targets[id] = rules.Target(target)
	}
	b.Enforced, b.Monitored = rules.NewSet(byMode[Enforce], targets), rules.NewSet(byMode[Monitor], targets)
}

func compileRule(b *compiled.Build, rule Rule, policy Policy) *rules.Entry {
	e := &rules.Entry{
		ID: rule.ID, Policy: policy.ID, Statement: rule.Statement, Rationale: rule.Rationale, Adopted: rule.Adopted,
		Level: rules.Level(rule.Severity), Role: rule.Role, Assess: rule.Assess,
		Actions: rule.Actions, Targets: rule.Targets, Kinds: slices.Clone(rule.Kinds),
		Fallback: string(cmp.Or(rule.Fallback, policy.Fallback, FallbackAsk)),
		Ask: rules.Ask{
			Behavior: cmp.Or(string(policy.AskBehavior), b.Ask.Behavior, rules.Hold),
			Delivery: cmp.Or(string(policy.AskDelivery), b.Ask.Delivery),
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
		when := b.Compile(b.Env.Condition, row.When, expr.InRule, "rule "+rule.ID)
		rules.AddRow(e, row.Scope, when)
		if when != nil {
			inherited = append(inherited, when.Text())
		}
	}
	e.Version = "rv-" + hash(rule, inherited)
	rule.Statement, rule.Rationale, rule.Adopted = "", "", ""
	e.Meaning = "rm-" + hash(rule, inherited)
	return e
}

// hash keys stored state, so it must not change for a rule that has not.
func hash(rule Rule, inherited []string) string {
	text, _ := json.Marshal(rule) // a Rule holds only strings and booleans
	return jsonvalue.Sum(nil, append([]string{string(text)}, inherited...))
}
