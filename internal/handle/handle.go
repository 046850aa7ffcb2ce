// Package handle lets a public type carry an internal value that its
// documentation does not show and its users cannot reach. The type embeds an
// unexported alias of To.
package handle

// To holds a T.
type To[T any] struct{ value T }

// Of returns a To that holds value.
func Of[T any](value T) To[T] { return To[T]{value} }

func (h *To[T]) slot() *T { return &h.value }

// A Carrier is a pointer to a struct that embeds a To.
type Carrier[T any] interface{ slot() *T }

// Get returns what c carries, or the zero T.
func Get[T any](c Carrier[T]) T { return *c.slot() }

// Set makes c carry value.
func Set[T any](c Carrier[T], value T) { *c.slot() = value }
