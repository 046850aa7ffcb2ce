package declare

import (
	"time"

	"github.com/rungs/rungs/internal/check"
	"github.com/rungs/rungs/internal/star"
)

func (s *Spec) check(c *check.Checker, top *check.Place) {
	for at, fact := range check.Named(s.Facts, top.Key("facts")) {
		check.Values(fact.Type, fact.Values, at)
		if fact.Ask != "" {
			checkQuestion(c, at)
		}
		for i, evidence := range fact.Evidence {
			checkEvidence(evidence, at.Key("evidence").Item(i))
		}
	}
}

// checkQuestion checks that an answer to the fact can be told from any other in
// a declaration, whose keys are read in any letter case.
func checkQuestion(c *check.Checker, at *check.Place) {
	if key := star.Fold(at.Field); key == "assessment" || key == "confidence" {
		at.Fault("a fact with ask cannot be called %s: a declaration uses that key for questions of meaning", key)
	} else if other := c.Respelt("questions", at.Field); other != "" {
		at.Fault("a declaration could not tell it from the fact %s, since keys are read in any letter case", check.Quote(other))
	}
}

func checkEvidence(evidence Evidence, at *check.Place) {
	if evidence.From != "" {
		check.Unpadded(evidence.From, at.Key("from"))
	} else if at.Key("from").Excused() {
		return
	}
	for _, key := range (check.Keys{"about": evidence.About != "", "max_age": evidence.MaxAge != ""}).Given() {
		if evidence.From == "" {
			at.Name(key).Fault("%s is for evidence with from; without it, the action itself is read", key)
		}
	}
	if age, err := time.ParseDuration(evidence.MaxAge); evidence.MaxAge != "" && (err != nil || age <= 0) {
		at.Key("max_age").Fault("max_age must be a positive duration such as 90s, 15m or 48h, but is %s", check.Quote(evidence.MaxAge))
	}
}
