package declare

import (
	"slices"

	"github.com/rungs/rungs/internal/check"
	"github.com/rungs/rungs/internal/facts"
	"github.com/rungs/rungs/internal/star"
	"github.com/rungs/rungs/record"
)

func (s *Spec) check(top *check.Place) {
	questions := check.Spellings{}
	for at, fact := range check.Named(s.Facts, top.Key("facts")) {
		check.Values(fact.Type, fact.Values, at)
		if fact.Ask != "" {
			checkQuestion(questions, at)
		}
		checkKeep(fact, at)
		for i, evidence := range fact.Evidence {
			checkEvidence(evidence, at.Key("evidence").Item(i))
		}
	}
}

// checkQuestion checks that an answer to the fact can be told from any other in
// a declaration, whose keys are read in any letter case.
func checkQuestion(questions check.Spellings, at *check.Place) {
	if key := star.Fold(at.Field); key == "assessment" || key == "confidence" {
		at.Fault("a fact with ask cannot be called %s: a declaration uses that key for questions of meaning", key)
	} else if other := questions.Add(at.Field); other != at.Field {
		at.Fault("a declaration could not tell it from the fact %s, since keys are read in any letter case", check.Quote(other))
	}
}

func checkKeep(fact Fact, at *check.Place) {
	ownAction := func(e Evidence) bool { return e.From == "" }
	switch keep := at.Key("keep"); {
	case fact.Keep == "" || fact.Keep == facts.Latest && len(fact.Evidence) > 0:
	case len(fact.Evidence) == 0:
		keep.Fault("keep is for a fact with evidence")
	case slices.ContainsFunc(fact.Evidence, ownAction):
		keep.Fault("keep: %s is for evidence from earlier actions, so each entry needs from", fact.Keep)
	case fact.Keep == facts.All && fact.Type != record.TypeList:
		keep.Fault("keep: all gives a list, so the type must be list")
	case fact.Keep == facts.Sum && fact.Type != record.TypeNumber && fact.Type != record.TypeInt:
		keep.Fault("keep: sum gives a number, so the type must be number or int")
	case fact.Keep != facts.First && len(fact.Values) > 0:
		keep.Fault("keep: %s adds values together, so they cannot be limited by values", fact.Keep)
	}
}

func checkEvidence(evidence Evidence, at *check.Place) {
	if evidence.From != "" {
		check.Unpadded(evidence.From, at.Key("from"))
	} else if at.Key("from").Excused() {
		return
	}
	for _, key := range (check.Keys{"about": evidence.About != "", "max_age": evidence.MaxAge != "", "at": evidence.At != ""}).Given() {
		if evidence.From == "" {
			at.Name(key).Fault("%s is for evidence with from; without it, the action itself is read", key)
		}
	}
	check.Duration(evidence.MaxAge, at.Key("max_age"))
}
