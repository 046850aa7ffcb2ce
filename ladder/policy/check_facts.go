package policy

import (
	"github.com/rungs/rungs/declare"
	"github.com/rungs/rungs/internal/check"
	"github.com/rungs/rungs/internal/expr"
)

func (c *checker) facts() {
	for at, fact := range check.Entries(c.doc.Facts, c.top.Key("facts")) {
		actions := c.usedFor("facts", at.Field)
		c.lintHostFacts(c.value(fact.About, at.Key("about"), site{expr.InGuard, actions, "about", "about"}))
		for i, evidence := range fact.Evidence {
			c.evidence(evidence, actions, at.Key("evidence").Item(i))
		}
	}
}

func (c *checker) evidence(evidence declare.Evidence, actions []string, at *check.Place) {
	s := site{expr.InGuard, actions, "evidence", "evidence"}
	if evidence.From != "" {
		s.place, s.actions = expr.InEvidence, []string{evidence.From}
		if len(actions) > 0 {
			c.lintAction(evidence.From, nil, true, at.Key("from"))
		}
		if evidence.At == "start" {
			s.place = expr.InGuard
		}
	} else if at.Key("from").Excused() {
		return
	}
	c.lintHostFacts(c.value(evidence.About, at.Key("about"), s))
	c.lintHostFacts(c.value(evidence.Value, at.Key("value"), s))
	if r := c.condition(evidence.When, at.Key("when"), s); r != nil {
		c.lintHostFacts(r)
		c.lintFalse(r)
	}
}
