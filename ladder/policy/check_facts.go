package policy

import (
	"github.com/rungs/rungs/declare"
	"github.com/rungs/rungs/internal/expr"
)

func (c *checker) facts(p *part) {
	for at, fact := range named(p.doc.Facts, p.top().key("facts")) {
		actions := c.usedFor("facts", at.field)
		c.lintHostFacts(c.value(fact.About, at.key("about"), site{expr.InGuard, actions, "about", "about"}))
		for i, evidence := range fact.Evidence {
			c.evidence(evidence, actions, at.key("evidence").item(i))
		}
	}
}

func (c *checker) evidence(evidence declare.Evidence, actions []string, at *place) {
	s := site{expr.InGuard, actions, "evidence", "evidence"}
	if evidence.From != "" {
		s.place, s.actions = expr.InEvidence, []string{evidence.From}
		if evidence.At == "start" {
			s.place = expr.InGuard
		}
	} else if c.isExcused(at.key("from")) {
		return
	}
	c.lintHostFacts(c.value(evidence.About, at.key("about"), s))
	c.lintHostFacts(c.value(evidence.Value, at.key("value"), s))
	if r := c.condition(evidence.When, at.key("when"), s); r != nil {
		c.lintHostFacts(r)
		c.lintFalse(r)
	}
}
