package severity

import (
	"time"

	"github.com/rungs/rungs/record"
)

// An Override lifts rules that have derogation_allowed, inside a bound. At
// least one of Scope, Principal and Resource is set, and all that are set
// must match.
type Override struct {
	// Rules lists the ids of the rules to lift.
	Rules     []string          `json:"rules"`
	Scope     map[string]string `json:"scope,omitempty"`
	Principal string            `json:"principal,omitempty"`
	// Resource is compared with an effect's resource, exactly.
	Resource string `json:"resource,omitempty"`
	// For is how long the override lasts.
	For    time.Duration `json:"for"`
	By     string        `json:"by"`
	Reason string        `json:"reason"`
}

// Lift marks the finding as lifted by the override with that id, if its rule is
// derogable and in is inside the bound. The caller sees to the expiry, and to
// the override's naming this rule.
func (f *Finding) Lift(id string, o *Override, in *Input) {
	if !f.Rule.Derogable || f.LiftedBy != "" || o.Principal != "" && o.Principal != in.Action.Principal.ID {
		return
	}
	for dimension, value := range o.Scope {
		if in.Action.Scope[dimension] != value {
			return
		}
	}
	for _, effect := range f.On(in.Effects) {
		if o.Resource != "" && (effect.Resource != o.Resource || effect.Unreadable&record.FieldResource != 0) {
			return
		}
	}
	f.LiftedBy = id
}
