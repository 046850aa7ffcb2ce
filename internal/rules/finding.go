package rules

import "github.com/rungs/rungs/internal/expr"

// A Finding is that a rule fired on an effect, or is undecided on it.
type Finding struct {
	Rule *Entry
	// Effect is an index into the Input's effects, or EveryEffect.
	Effect int
	// Doubt is nil if the rule fired or is deferred.
	Doubt *expr.Doubt
	// LiftedBy is the id of the override that lifts the rule here.
	LiftedBy string
	// Deferred means that the rule waits for an updated argument.
	Deferred bool

	// covers means that the rule covers the effect if it fires.
	covers     bool
	dimensions int32
}

// EveryEffect is the Effect of a finding that does not depend on the effect.
const EveryEffect = -1

// Fired reports whether the rule fired, lifted or not.
func (f *Finding) Fired() bool { return f.Doubt == nil && !f.Deferred }

// On returns the effects, out of all, that the finding is about.
func (f *Finding) On(all []expr.Effect) []expr.Effect {
	if f.Effect == EveryEffect {
		return all
	}
	return all[f.Effect : f.Effect+1]
}
