package pipeline

import (
	"slices"

	"github.com/rungs/rungs/internal/expr"
)

// Excludes reports whether a permission or a condition refuses the action
// whatever else it carries, given a test of whether some paths read only what it
// has already.
func (r *Run) Excludes(known func([]*expr.Path) bool) bool {
	unknown := func(x *expr.Expr) bool { return !known(x.Paths()) }
	for _, s := range r.plan.steps {
		if s.Phase > PhaseArguments || s.Form != nil || slices.ContainsFunc(s.Reads, unknown) {
			continue
		}
		if refusal := r.run(s, s.Phase); refusal != nil && !refusal.undecided {
			return true
		}
	}
	return false
}
