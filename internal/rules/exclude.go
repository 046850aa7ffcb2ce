package rules

import (
	"slices"

	"github.com/rungs/rungs/internal/expr"
)

// Excludes reports whether the rules block the action whatever else it carries,
// given a test of whether some paths read only what it has already. A rule that
// an override could lift excludes nothing.
func (e *Evaluation) Excludes(in *expr.Input, byDefault string, known func([]*expr.Path) bool) bool {
	covered := byDefault != DefaultBlock
	for _, f := range e.Findings {
		if f.Fired() && f.Rule.Level.Blocks() && !f.Rule.Derogable && known(f.Rule.Paths) {
			return true
		}
		covered = covered || f.covers
	}
	mayCover := func(rule *Entry) bool {
		return !known(rule.Paths) && e.covers(rule, in.Action.Name) && !rule.matchesKind(&in.Effects[0]).False()
	}
	return !covered && !slices.ContainsFunc(e.Evaluated, mayCover)
}
