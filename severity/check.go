package severity

import (
	"maps"

	"github.com/rungs/rungs/internal/check"
)

func (s *Spec) check(c *check.Checker, top *check.Place) {
	for i := range s.Policies {
		policy, at := &s.Policies[i], top.Key("policies").Item(i)
		c.UniqueID("policies", policy.ID, at)
		if len(policy.Rules) == 0 {
			at.Warn("it has no rules")
		}
		for j := range policy.Rules {
			s.checkRule(c, &policy.Rules[j], at.Key("rules").Item(j))
		}
	}
	for at, target := range check.Named(s.Targets, top.Key("targets")) {
		restricts := c.Restricted[at.Field]
		if len(target.Members)+len(target.Roles) == 0 && !at.Key("members").Excused() && !at.Key("roles").Excused() {
			c.Slip(restricts, at, "it has no members and no roles, so nobody is in it")
		}
		c.Literal(target.Members, restricts, at.Key("members"))
		c.Literal(target.Roles, restricts, at.Key("roles"))
	}
}

// checkAlone is check for a Spec that declares all that it names.
func (s *Spec) checkAlone(c *check.Checker, top *check.Place) {
	c.Declare("targets", maps.Keys(s.Targets))
	c.DeclareScope(s.Scope)
	s.check(c, top)
}

func (s *Spec) checkRule(c *check.Checker, rule *Rule, at *check.Place) {
	restricts := rule.Severity.Restricts()
	c.UniqueID("rules", rule.ID, at)
	for i, target := range rule.Targets {
		c.LookUp("targets", target, at.Key("targets").Item(i))
		c.Restricted[target] = c.Restricted[target] || restricts
	}
	for i, action := range rule.Actions {
		check.Unpadded(action, at.Key("actions").Item(i))
	}
	c.Literal(rule.Kinds, restricts, at.Key("kinds"))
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

	s.checkScope(c, rule.Scope, restricts, at.Key("scope"))
	if len(rule.Rows) > 0 && (rule.When != "" || rule.Scope != nil) {
		at.Name("rows").Fault("a rule has rows, or scope and when, but not both; move them into each row")
	}
	for i, row := range rule.Rows {
		at := at.Key("rows").Item(i)
		if row.When == "" && row.Scope == nil && !at.Key("when").Excused() && !at.Key("scope").Excused() {
			at.Fault("a row needs scope or when; this one would always match")
		}
		s.checkScope(c, row.Scope, restricts, at.Key("scope"))
	}
}

// checkScope checks the scope of a row against the zone's.
func (s *Spec) checkScope(c *check.Checker, scope map[string]OneOf, restricts bool, at *check.Place) {
	for at, values := range check.Named(scope, at) {
		c.LookUp("scope", at.Field, at.Up.Name(at.Field))
		declared := s.Scope[at.Field]
		if len(declared) == 0 {
			c.Literal(values, restricts, at)
			continue
		}
		for i, value := range values {
			if value != "" && !c.Declared("scope." + at.Field)[value] {
				at.Item(i).Fault("%s is not a value of the scope dimension %s%s",
					check.Quote(value), check.Quote(at.Field), check.SuggestValue(value, declared, at))
			}
		}
	}
}
