package severity

import "github.com/rungs/rungs/internal/check"

// A checker finds the faults of a Spec that its tags cannot state.
type checker struct {
	*Spec
	ruleIDs check.IDs
	// restricted holds the targets that a restricting rule names.
	restricted map[string]bool
	// inScope holds each dimension with each of its values.
	inScope map[[2]string]bool
}

func (s *Spec) check(top *check.Place) {
	c := checker{Spec: s, ruleIDs: check.IDs{}, restricted: map[string]bool{}, inScope: map[[2]string]bool{}}
	for dimension, values := range s.Scope {
		for _, value := range values {
			c.inScope[[2]string{dimension, value}] = true
		}
	}
	policyIDs := check.IDs{}
	for i := range s.Policies {
		policy, at := &s.Policies[i], top.Key("policies").Item(i)
		policyIDs.Add(policy.ID, at)
		if len(policy.Rules) == 0 {
			at.Warn("it has no rules")
		}
		for j := range policy.Rules {
			c.rule(&policy.Rules[j], at.Key("rules").Item(j))
		}
	}
	for at, target := range check.Named(s.Targets, top.Key("targets")) {
		restricts := c.restricted[at.Field]
		if len(target.Members)+len(target.Roles) == 0 && !at.Key("members").Excused() && !at.Key("roles").Excused() {
			at.Slip(restricts, "it has no members and no roles, so nobody is in it")
		}
		check.Literal(target.Members, restricts, at.Key("members"))
		check.Literal(target.Roles, restricts, at.Key("roles"))
	}
}

func (c checker) rule(rule *Rule, at *check.Place) {
	restricts := rule.Severity.Restricts()
	c.ruleIDs.Add(rule.ID, at)
	for i, target := range rule.Targets {
		check.LookUp("targets", c.Targets, target, at.Key("targets").Item(i))
		c.restricted[target] = c.restricted[target] || restricts
	}
	for i, action := range rule.Actions {
		check.Unpadded(action, at.Key("actions").Item(i))
	}
	check.Literal(rule.Kinds, restricts, at.Key("kinds"))
	for i, kind := range rule.Kinds {
		check.BuiltInKind(kind, at.Key("kinds").Item(i))
	}
	if rule.Severity == AbsoluteBan && rule.DerogationAllowed {
		at.Name("derogation_allowed").Fault("nothing lifts an absolute_ban, so it cannot have derogation_allowed; use hard_block")
	}
	if rule.Assess != "" && (rule.Severity == Allow || rule.Severity == Informative) {
		at.Name("assess").Fault("an %s rule cannot have assess: the agent's word may only restrict", rule.Severity)
	}
	// Whether a hard_block can ask depends on what it reads, which the loader works out.
	if rule.Role != "" && rule.Severity != RequireApproval && rule.Severity != HardBlock {
		check.IdleRole(at)
	}

	c.scope(rule.Scope, restricts, at.Key("scope"))
	if len(rule.Rows) > 0 && (rule.When != "" || rule.Scope != nil) {
		at.Name("rows").Fault("a rule has rows, or scope and when, but not both; move them into each row")
	}
	for i, row := range rule.Rows {
		at := at.Key("rows").Item(i)
		if row.When == "" && row.Scope == nil && !at.Key("when").Excused() && !at.Key("scope").Excused() {
			at.Fault("a row needs scope or when; this one would always match")
		}
		c.scope(row.Scope, restricts, at.Key("scope"))
	}
}

// scope checks the scope of a row against the zone's.
func (c checker) scope(scope map[string]OneOf, restricts bool, at *check.Place) {
	for at, values := range check.Named(scope, at) {
		declared := check.LookUp("scope", c.Scope, at.Field, at.Up.Name(at.Field))
		if len(declared) == 0 {
			check.Literal(values, restricts, at)
			continue
		}
		for i, value := range values {
			if value != "" && !c.inScope[[2]string{at.Field, value}] {
				at.Item(i).Fault("%s is not a value of the scope dimension %s%s",
					check.Quote(value), check.Quote(at.Field), check.SuggestValue(value, declared, at))
			}
		}
	}
}
