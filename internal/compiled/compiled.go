// Package compiled is a policy in the form that an engine drives, and the work
// of building one.
package compiled

import (
	"github.com/rungs/rungs/internal/facts"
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
func Of(policy Carrier[Parts]) Parts { return Get(policy) }

// Hidden lets a public type carry an internal value that its documentation does
// not show and its users cannot reach. The type embeds an unexported alias of it.
type Hidden[T any] struct{ value T }

func (h *Hidden[T]) slot() *T { return &h.value }

// A Carrier is a pointer to a struct that embeds a Hidden.
type Carrier[T any] interface{ slot() *T }

// Get returns what c carries, or the zero T.
func Get[T any](c Carrier[T]) T { return *c.slot() }

// Set makes c carry value.
func Set[T any](c Carrier[T], value T) { *c.slot() = value }
