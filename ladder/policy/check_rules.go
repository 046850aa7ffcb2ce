package policy

import (
	"cmp"
	"slices"

	"github.com/rungs/rungs/internal/expr"
	"github.com/rungs/rungs/severity"
)

func (c *checker) policies(p *part) {
	for i := range p.doc.Policies {
		policy, at := &p.doc.Policies[i], p.top().key("policies").item(i)
		c.uniqueID(policy.ID, at, c.policyIDs)
		if len(policy.Rules) == 0 {
			c.warn(at, "it has no rules")
		}
		chosen := cmp.Or(policy.AskBehavior, c.doc.Ask.Behavior) != "" ||
			c.isExcused(p.top().key("ask").key("behavior")) || c.isExcused(at.key("ask_behavior"))
		enforced := cmp.Or(policy.Mode, c.doc.Mode, severity.Enforce) == severity.Enforce
		for j := range policy.Rules {
			rule, at := &policy.Rules[j], at.key("rules").item(j)
			asks, readsEffects := c.rule(rule, at)
			fallsToAsk := cmp.Or(rule.Fallback, policy.Fallback, severity.FallbackAsk) == severity.FallbackAsk
			if asks && rule.Severity == severity.HardBlock && fallsToAsk && enforced && !chosen {
				c.fault(at, "its question can end in asking a person, so choose what happens meanwhile: "+
					"ask: {behavior: pass_and_review} runs the action and has it reviewed afterwards; "+
					"ask: {behavior: hold} makes it wait for the answer")
				chosen = true // once a policy is enough
			}
			undecided := rule.Severity == severity.HardBlock && fallsToAsk && (asks || readsEffects)
			c.lintRule(rule, rule.Severity == severity.RequireApproval || undecided, at)
		}
	}
}

// rule reports whether the rule can ask the agent a question, and whether it
// can meet an effect that it cannot read.
func (c *checker) rule(rule *severity.Rule, at *place) (asks, readsEffects bool) {
	c.uniqueID(rule.ID, at, c.ruleIDs)
	for i, target := range rule.Targets {
		lookUp(c, "targets", c.doc.Targets, target, at.key("targets").item(i))
		c.use("targets", target, nil)
		c.restricted[target] = c.restricted[target] || rule.Severity.Restricts()
	}
	for i, action := range rule.Actions {
		c.unpadded(action, at.key("actions").item(i))
	}
	c.literal(rule.Kinds, rule.Severity.Restricts(), at.key("kinds"))
	if rule.Severity == severity.AbsoluteBan && rule.DerogationAllowed {
		c.fault(at.name("derogation_allowed"), "nothing lifts an absolute_ban, so it cannot have derogation_allowed; use hard_block")
	}

	s := site{place: expr.InRule, actions: rule.Actions}
	if len(s.actions) == 0 {
		s.actions = anyAction
	}
	if rule.Severity == severity.Allow || rule.Severity == severity.Informative {
		s.noQuestions = "an " + string(rule.Severity) + " rule"
		if rule.Assess != "" {
			c.fault(at.name("assess"), "%s cannot have assess: the agent's word may only restrict", s.noQuestions)
		}
	}
	conditions := c.rows(rule, at, s)
	asks, readsEffects = rule.Assess != "", len(rule.Kinds) > 0
	for _, r := range conditions {
		fact, _ := c.question(r)
		asks = asks || fact != ""
		readsEffects = readsEffects || slices.ContainsFunc(r.Paths(), c.dependsOnEffects)
	}
	if asks {
		for _, r := range conditions {
			c.beforeUpdates(r, s.actions, "a rule that asks questions")
		}
	}
	return asks, readsEffects
}

func (c *checker) dependsOnEffects(path *expr.Path) bool {
	if path.Root == "facts" { // evidence may read them
		return path.Name == "" || len(c.doc.Facts[path.Name].Evidence) > 0
	}
	return slices.Contains([]string{"kind", "resource", "effect", "effects"}, path.Root)
}

// rows returns the rule's conditions.
func (c *checker) rows(rule *severity.Rule, at *place, s site) (conditions []*reading) {
	check := func(row severity.Row, at *place) {
		c.scopeValues(row.Scope, rule.Severity.Restricts(), at.key("scope"))
		if r := c.condition(row.When, at.key("when"), s); r != nil {
			c.lintFalse(r)
			conditions = append(conditions, r)
		}
	}
	check(severity.Row{Scope: rule.Scope, When: rule.When}, at)
	if len(rule.Rows) > 0 && (rule.When != "" || rule.Scope != nil) {
		c.fault(at.name("rows"), "a rule has rows, or scope and when, but not both; move them into each row")
	}
	for i, row := range rule.Rows {
		at := at.key("rows").item(i)
		if row.When == "" && row.Scope == nil && !c.isExcused(at.key("when")) && !c.isExcused(at.key("scope")) {
			c.fault(at, "a row needs scope or when; this one would always match")
		}
		check(row, at)
	}
	return conditions
}

// scopeValues checks the scope of a row against the zone's.
func (c *checker) scopeValues(scope map[string]severity.OneOf, restricts bool, at *place) {
	for at, values := range named(c, scope, at) {
		declared, ok := lookUp(c, "scope", c.doc.Scope, at.field, at.up.name(at.field))
		if len(declared) == 0 {
			c.literal(values, restricts, at)
		}
		for i, value := range values {
			if ok && value != "" && !c.catalog.inScope(at.field, value) {
				c.fault(at.item(i), "%s is not a value of the scope dimension %s%s",
					quote(value), quote(at.field), c.suggestValue(value, declared))
			}
		}
	}
}
