// Package outcome has what the stages of a decision have in common: the refusal
// that any of them may return, and the trail that they leave for the record.
package outcome

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rungs/rungs/internal/expr"
	"github.com/rungs/rungs/record"
)

// A Refusal ends a decision.
type Refusal struct {
	// Rule is the rule or guard that refuses, and is empty for a default.
	Rule string
	// Reason goes on record. Detail is a host's or a reviewer's own words, which
	// only the caller gets.
	Reason, Detail string
	Questions      []record.Question
	Needs          []record.Need
	// Misshapen means that a value is not of its declared type.
	Misshapen bool
}

// A Trail is how a decision came about. Nothing is in one of its lists twice.
type Trail struct {
	Flags   []record.Flag
	Steps   []record.RungStep
	Answers []record.Consent

	stepped map[record.RungStep]bool
}

// Flag adds flags.
func (t *Trail) Flag(flags ...record.Flag) {
	for _, flag := range flags {
		if !slices.Contains(t.Flags, flag) {
			t.Flags = append(t.Flags, flag)
		}
	}
}

// Step notes what happened on a rung.
func (t *Trail) Step(rung record.Rung, result, rule, detail string) {
	step := record.RungStep{Rung: rung, Result: result, Rule: rule, Detail: detail}
	if t.stepped[step] {
		return
	}
	if t.stepped == nil {
		t.stepped = map[record.RungStep]bool{}
	}
	t.stepped[step], t.Steps = true, append(t.Steps, step)
}

// NoGuess is the result of asking a Classifier in vain, which climbs no rung.
const NoGuess = "no_guess"

// Rung returns the highest rung that was used.
func (t *Trail) Rung() record.Rung {
	order := []record.Rung{record.RungRule, record.RungClassifier, record.RungDeclaration, record.RungFallback}
	highest := 0
	for _, step := range t.Steps {
		if step.Result != NoGuess {
			highest = max(highest, slices.Index(order, step.Rung))
		}
	}
	return order[highest]
}

// Use notes a person's answer that the decision rests on.
func (t *Trail) Use(answer record.Consent) {
	same := func(c record.Consent) bool { return c.Review == answer.Review && c.Rule == answer.Rule }
	if !slices.ContainsFunc(t.Answers, same) {
		t.Answers = append(t.Answers, answer)
	}
}

// Sentences joins the parts that are not blank.
func Sentences(parts ...string) (text string) {
	var all strings.Builder
	for _, part := range parts {
		part = strings.TrimSpace(part)
		if part != "" && all.Len() > 0 {
			all.WriteByte(' ')
		}
		all.WriteString(part)
	}
	return all.String()
}

// Unchecked is the reason for a rule that is neither true nor false. It leaves
// out the rule's statement, which would accuse.
func Unchecked(rule string, doubt *expr.Doubt) string {
	return fmt.Sprintf("The rule %s could not be checked: %s.", rule, doubt)
}

// Unproved follows the statement of a rule whose questions stayed open.
const Unproved = "Nothing shows that the action keeps to this rule."
