package policy

import (
	"iter"
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/rungs/rungs/internal/star"
)

// named ranges over a map of the document in order, with each entry's place.
// It reports a name that is empty or padded.
func named[V any](c *checker, m map[string]V, at *place) iter.Seq2[*place, V] {
	return func(yield func(*place, V) bool) {
		for name, value := range sorted(m) {
			if strings.TrimSpace(name) == "" {
				c.fault(at.name(name), "a name under %s is empty", at.field)
			} else {
				c.unpadded(name, at.name(name))
			}
			if !yield(at.key(name), value) {
				return
			}
		}
	}
}

// unpadded reports a name that would match nothing for a reason that cannot be seen.
func (c *checker) unpadded(name string, at *place) {
	if strings.TrimFunc(name, func(r rune) bool { return unicode.IsSpace(r) || unicode.Is(unicode.Cf, r) }) != name {
		c.fault(at, "%s starts or ends with a space or an invisible character", quote(name))
	}
}

// literal reports a star among names that are compared as they stand, where it
// would match nothing.
func (c *checker) literal(names []string, restricts bool, at *place) {
	for i, name := range names {
		c.unpadded(name, at.item(i))
		if name == "*" {
			c.fault(at.item(i), "* is no wildcard in %s, and would match nothing", label(at))
		} else if star.IsPattern(name) {
			c.reporter(restricts)(at.item(i), "* is no wildcard in %s, so only %s itself matches", label(at), quote(name))
		}
	}
}

// oneSpelling reports a name that differs only in letter case from one in
// seen, which maps names in lower case to their first spelling.
func (c *checker) oneSpelling(name string, at *place, seen map[string]string) {
	lower := strings.ToLower(name)
	if first := seen[lower]; first == "" {
		seen[lower] = name
	} else if first != name {
		c.fault(at, "%s differs from %s only in letter case, so they cannot be told apart", quote(name), quote(first))
	}
}

// uniqueID reports an id that seen holds already.
func (c *checker) uniqueID(id string, at *place, seen map[string]*place) {
	first := seen[id]
	switch {
	case id == "":
	case first == nil:
		seen[id] = at
	case first.part != at.part:
		c.fault(at.key("id"), "the id %s is repeated; it is first at %s in %s", quote(id), first.path(), first.part.name)
	default:
		c.fault(at.key("id"), "the id %s is repeated; it is first at %s", quote(id), first.path())
	}
}

// lookUp returns a declaration, or reports that there is none.
func lookUp[V any](c *checker, section string, declared map[string]V, name string, at *place) (V, bool) {
	value, ok := declared[name]
	if !ok && name != "" && !c.incomplete && !c.isExcused(at.part.top().key(section)) {
		c.fault(at, "the %s %s is not declared under %s%s",
			nouns[section], quote(name), section, c.suggest(name, maps.Keys(declared)))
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
