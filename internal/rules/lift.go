package rules

import (
	"github.com/rungs/rungs/internal/expr"
	"github.com/rungs/rungs/record"
)

// A Bound is where an override applies. All the fields that are set must match.
type Bound struct {
	Scope               map[string]string
	Principal, Resource string
}

// Lift marks the finding as lifted by the override with that id, if its rule is
// derogable and in is inside the bound. The caller sees to the expiry, and to
// the override's naming this rule.
func (f *Finding) Lift(id string, b Bound, in *expr.Input) {
	if !f.Rule.Derogable || f.LiftedBy != "" || b.Principal != "" && b.Principal != in.Action.Principal.ID {
		return
	}
	for dimension, value := range b.Scope {
		if in.Action.Scope[dimension] != value {
			return
		}
	}
	for _, effect := range f.On(in.Effects) {
		if b.Resource != "" && (effect.Resource != b.Resource || effect.Unreadable&record.FieldResource != 0) {
			return
		}
	}
	f.LiftedBy = id
}
