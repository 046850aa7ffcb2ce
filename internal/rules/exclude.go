package rules

import (
	"slices"

	"github.com/rungs/rungs/internal/expr"
)

// Excludes reports whether the rules block the action whatever else it carries,
// given a test of whether some paths read only what it has already. A rule that
// an override could lift excludes nothing. kindless means that nothing will give
// the action a kind.
func (e *Evaluation) Excludes(in *expr.Input, byDefault string, kindless bool, known func([]*expr.Path) bool) bool {
	covered := byDefault != DefaultBlock
	kindMayFit := func(rule *Entry) bool {
		fits := rule.matchesKind(&in.Effects[0])
		return fits.True || !fits.False() && !kindless
	}
	for _, f := range e.Findings {
		if f.Fired() && f.Rule.Level.Blocks() && !f.Rule.Derogable && known(f.Rule.Paths) {
			return true
		}
		covered = covered || f.covers && kindMayFit(f.Rule)
	}
	mayCover := func(rule *Entry) bool {
		return !known(rule.Paths) && e.covers(rule, in.Action.Name) && kindMayFit(rule)
	}
	return !covered && !slices.ContainsFunc(e.Evaluated, mayCover)
}
