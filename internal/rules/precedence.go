package rules

import (
	"cmp"
	"iter"

	"github.com/rungs/rungs/internal/expr"
	"github.com/rungs/rungs/record"
)

// precedence orders two rules, given the dimensions of their matching scopes,
// and names what the later one lost by.
func precedence(a *Entry, aDimensions int32, b *Entry, bDimensions int32) (order int, lostBy string) {
	switch {
	case a.strength != b.strength:
		return cmp.Compare(b.strength, a.strength), "severity"
	case aDimensions != bDimensions:
		return cmp.Compare(bDimensions, aDimensions), "scope"
	case a.Adopted != b.Adopted:
		return cmp.Compare(b.Adopted, a.Adopted), "age"
	}
	return cmp.Compare(a.ID, b.ID), "id"
}

// Dominating returns the first rule that fired and was not lifted, or failing
// that the first that fired. It is nil if none did.
func (e *Evaluation) Dominating() *Entry {
	var lifted *Entry
	for i := range e.Findings {
		if f := &e.Findings[i]; f.Fired() && f.LiftedBy == "" {
			return f.Rule
		} else if f.Fired() && lifted == nil {
			lifted = f.Rule
		}
	}
	return lifted
}

// Trace yields the rules that fired, in order of precedence, each with its
// line of the record.
func (e *Evaluation) Trace() iter.Seq2[*Entry, record.Citation] {
	return func(yield func(*Entry, record.Citation) bool) {
		var above *Finding
		for findings := range e.byRule {
			f, fired, lifted := &findings[0], false, true
			for i := range findings {
				if findings[i].Fired() {
					fired, lifted = true, lifted && findings[i].LiftedBy != ""
				}
			}
			if !fired {
				continue
			}
			line := record.Citation{
				Rule: f.Rule.ID, Severity: string(f.Rule.Level),
				Statement: f.Rule.Statement, Rationale: f.Rule.Rationale, Lifted: lifted,
			}
			if above != nil {
				_, line.LostBy = precedence(above.Rule, above.dimensions, f.Rule, f.dimensions)
			}
			above = f
			if !yield(f.Rule, line) {
				return
			}
		}
	}
}

// Undecided yields the record's line for each rule that was undecided on some
// effect, in order of precedence.
func (e *Evaluation) Undecided() iter.Seq[record.Undecided] {
	return func(yield func(record.Undecided) bool) {
		for findings := range e.byRule {
			var doubt *expr.Doubt
			lifted := true
			for _, f := range findings {
				if !f.Fired() {
					doubt, lifted = doubt.Join(f.Doubt), lifted && f.LiftedBy != ""
				}
			}
			rule, cause := findings[0].Rule, doubt.Cause().String()
			if findings[0].Deferred {
				cause = "deferred"
			}
			if cause != "" && !yield(record.Undecided{
				Rule: rule.ID, Version: rule.Version, Severity: string(rule.Level),
				Statement: rule.Statement, Rationale: rule.Rationale,
				Cause: cause, Detail: doubt.Detail(), Lifted: lifted,
			}) {
				return
			}
		}
	}
}

// byRule yields the findings of one rule at a time.
func (e *Evaluation) byRule(yield func([]Finding) bool) {
	for rest := e.Findings; len(rest) > 0; {
		n := 1
		for n < len(rest) && rest[n].Rule == rest[0].Rule {
			n++
		}
		if !yield(rest[:n]) {
			return
		}
		rest = rest[n:]
	}
}
