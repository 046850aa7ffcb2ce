package policy

import (
	"iter"
	"maps"
	"slices"
)

// named ranges over a map of the document in order, with each entry's place.
func named[V any](m map[string]V, at *place) iter.Seq2[*place, V] {
	return func(yield func(*place, V) bool) {
		for name, value := range sorted(m) {
			if !yield(at.key(name), value) {
				return
			}
		}
	}
}

// lookUp returns a declaration, or reports that there is none.
func lookUp[V any](c *checker, section string, declared map[string]V, name string, at *place) (V, bool) {
	value, ok := declared[name]
	if !ok {
		c.specChecker.LookUp(section, name, c.shared(at))
	}
	return value, ok
}

// use notes that a declaration is used for these actions.
func (c *checker) use(section, name string, actions []string) {
	ref := reference{section, name}
	if c.users[ref] == nil {
		c.users[ref] = nameSet{}
	}
	for _, action := range actions {
		c.users[ref][action] = true
	}
}

// usedFor lists the actions that a declaration is used for.
func (c *checker) usedFor(section, name string) []string {
	return slices.Sorted(maps.Keys(c.users[reference{section, name}]))
}
