package policy

import (
	"cmp"
	"slices"

	"github.com/rungs/rungs/internal/check"
	"github.com/rungs/rungs/internal/expr"
	"github.com/rungs/rungs/severity"
)

func (c *checker) policies() {
	for i := range c.doc.Policies {
		policy, at := &c.doc.Policies[i], c.top.Key("policies").Item(i)
		chosen := cmp.Or(policy.AskBehavior, c.doc.Ask.Behavior) != "" ||
			at.File.Top().Key("ask").Key("behavior").Excused() || at.Key("ask_behavior").Excused()
		enforced := cmp.Or(policy.Mode, c.doc.Mode, severity.Enforce) == severity.Enforce
		for j := range policy.Rules {
			rule, at := &policy.Rules[j], at.Key("rules").Item(j)
			asks, readsEffects := c.rule(rule, at)
			fallsToAsk := cmp.Or(rule.Fallback, policy.Fallback, severity.FallbackAsk) == severity.FallbackAsk
			if asks && rule.Severity == severity.HardBlock && fallsToAsk && enforced && !chosen {
				at.Fault("its question can end in asking a person, so choose what happens meanwhile: " +
					"ask: {behavior: pass_and_review} runs the action and has it reviewed afterwards; " +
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
func (c *checker) rule(rule *severity.Rule, at *check.Place) (asks, readsEffects bool) {
	for _, target := range rule.Targets {
		c.use("targets", target, nil)
	}
	s := site{place: expr.InRule, actions: rule.Actions}
	if len(s.actions) == 0 {
		s.actions = anyAction
	}
	if rule.Severity == severity.Allow || rule.Severity == severity.Informative {
		s.noQuestions = "an " + string(rule.Severity) + " rule"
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
func (c *checker) rows(rule *severity.Rule, at *check.Place, s site) (conditions []*expression) {
	read := func(when string, at *check.Place) {
		if r := c.condition(when, at.Key("when"), s); r != nil {
			c.lintFalse(r)
			conditions = append(conditions, r)
		}
	}
	read(rule.When, at)
	for i, row := range rule.Rows {
		read(row.When, at.Key("rows").Item(i))
	}
	return conditions
}
