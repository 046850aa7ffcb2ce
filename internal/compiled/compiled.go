// Package compiled is a policy in the form that an engine drives.
package compiled

import (
	"github.com/rungs/rungs/internal/facts"
	"github.com/rungs/rungs/internal/handle"
	"github.com/rungs/rungs/internal/pipeline"
	"github.com/rungs/rungs/internal/rules"
)

// Parts is what a policy compiles to, and must not be changed.
type Parts struct {
	Zone string
	// Mode and Ask are the zone's, with their defaults filled in.
	Mode  string
	Ask   rules.Ask
	Scope map[string][]string

	rules.Sets
	Guards *pipeline.Set
	Facts  *facts.Facts
	// SecretArgs lists the arguments that sensitive facts are copies of.
	SecretArgs []string
}

// Of returns the parts of a *policy.Policy.
func Of(policy handle.Carrier[Parts]) Parts { return handle.Get(policy) }
