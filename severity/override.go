package severity

import "time"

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
