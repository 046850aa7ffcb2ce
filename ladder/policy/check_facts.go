package policy

import (
	"strings"
	"time"

	"github.com/rungs/rungs/declare"
	"github.com/rungs/rungs/internal/expr"
	"github.com/rungs/rungs/internal/typed"
)

func (c *checker) facts(p *part) {
	for at, fact := range named(c, p.doc.Facts, p.top().key("facts")) {
		c.values(typed.Shape{Type: fact.Type, Values: fact.Values}, at)
		if fact.Ask != "" {
			c.questionName(at)
		}
		actions := c.usedFor("facts", at.field)
		c.lintHostFacts(c.value(fact.About, at.key("about"), site{expr.InGuard, actions, "about", "about"}))
		for i, evidence := range fact.Evidence {
			c.evidence(evidence, actions, at.key("evidence").item(i))
		}
	}
}

// questionName checks that an answer to the fact can be told from any other in
// a declaration, whose keys are read in any letter case.
func (c *checker) questionName(at *place) {
	key := strings.ToLower(at.field)
	if key == "assessment" || key == "confidence" {
		c.fault(at, "a fact with ask cannot be called %s: a declaration uses that key for questions of meaning", key)
	} else if other := c.questions[key]; other != "" && other != at.field {
		c.fault(at, "a declaration could not tell it from the fact %s, since keys are read in any letter case", quote(other))
	}
	c.questions[key] = at.field
}

func (c *checker) evidence(evidence declare.Evidence, actions []string, at *place) {
	s := site{expr.InGuard, actions, "evidence", "evidence"}
	if evidence.From != "" {
		c.unpadded(evidence.From, at.key("from"))
		s.place, s.actions = expr.InEvidence, []string{evidence.From}
	} else if c.isExcused(at.key("from")) {
		return
	}
	for _, k := range []kind{{"about", evidence.About != ""}, {"max_age", evidence.MaxAge != ""}} {
		if k.given && evidence.From == "" {
			c.fault(at.name(k.key), "%s is for evidence with from; without it, the action itself is read", k.key)
		}
	}
	if age, err := time.ParseDuration(evidence.MaxAge); evidence.MaxAge != "" && (err != nil || age <= 0) {
		c.fault(at.key("max_age"), "max_age must be a positive duration such as 90s, 15m or 48h, but is %s", quote(evidence.MaxAge))
	}
	c.lintHostFacts(c.value(evidence.About, at.key("about"), s))
	c.lintHostFacts(c.value(evidence.Value, at.key("value"), s))
	if r := c.condition(evidence.When, at.key("when"), s); r != nil {
		c.lintHostFacts(r)
		c.lintFalse(r)
	}
}
