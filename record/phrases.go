package record

// unproved is the flags under which an action is let through although a rule
// against it was never shown to be false.
var unproved = map[Flag]string{
	FlagReview:     "nobody approved it first, and a person is to review it afterwards",
	FlagDegraded:   "the policy wanted it held, and this agent cannot be held",
	FlagUnverified: "a rule was cleared on the agent's word alone",
	FlagException:  "an earlier, standing approval cleared a rule's questions",
}

var flagPhrases = map[Flag]string{
	FlagGuessedKind:  "The decision used the Classifier's guess at what the action does",
	FlagWarning:      "It carries a warning",
	FlagVerified:     "Evidence confirmed a fact that the agent declared",
	FlagContradicted: "Evidence contradicted a fact that the agent declared",
	FlagSelfAssessed: "The agent itself was confident that the action breaks a rule",
	FlagAdmitted:     "A fact that the agent declared made a rule fire",
	FlagUnverified:   "A rule was cleared on the agent's word alone",
	FlagReview:       "A person is to review it",
	FlagDegraded:     "This agent cannot be held",
	FlagException:    "A standing approval cleared a rule",
	FlagOverride:     "An override lifted a rule",
	FlagApproved:     "It spent an approval",
	FlagConfirmed:    "The person acted for had confirmed it",
	FlagRepeat:       "It repeats an earlier decision",
}

var verdictPhrases = map[Verdict]string{ApprovalRequired: "sent for approval"}

var lossPhrases = map[string]string{
	"severity": "severity: that one is stronger",
	"scope":    "scope: that one is more specific",
	"age":      "age: that one was adopted later",
	"id":       "id: all else is equal",
}

var causePhrases = map[string]string{
	"error":      "Its condition failed",
	"missing":    "A value was missing",
	"unreadable": "The action could not be read far enough",
	"question":   "It had a question for the agent",
	"deferred":   "The decision ended before the update that it was waiting for",
}

var guardPhrases = map[GuardResult]string{
	GuardSkipped: "did not apply",
	GuardHeld:    "called for a reviewer",
}

var rungPhrases = map[string]string{
	"guessed":       "it guessed the kind",
	"no_guess":      "it had no guess",
	"asked":         "the agent was asked",
	"verified":      "the evidence confirmed the agent's answer",
	"contradicted":  "the evidence contradicted the agent's answer",
	"self_assessed": "the agent was confident that it breaks the rule",
	"exhausted":     "the agent had been asked as often as it is, and questions remained",
	"ask":           "still open, so a person is asked",
	"hold":          "still open, so it is held for a person",
	"block":         "still open, so it blocks",
	"fired":         "it fired when tried with the evidence",
	"admitted":      "it fired when tried with what the agent declared",
	"untriable":     "it could not be tried, so it blocks",
	"unverified":    "cleared on the agent's word",
	"exception":     "cleared by a standing approval",
	"denied":        "blocked by a standing denial",
}

var statusPhrases = map[string]string{
	"verified":     "which the evidence confirms",
	"contradicted": "which the evidence contradicts",
	"unverifiable": "which no evidence could confirm",
}

var reachPhrases = map[string]string{"similar": "similar actions", "zone": "the whole zone"}
