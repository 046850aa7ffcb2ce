package policy

import (
	"cmp"
	"maps"
	"slices"

	"github.com/rungs/rungs/internal/check"
	"github.com/rungs/rungs/internal/expr"
)

// A checker finds the faults that no rule, guard or fact shows by itself.
type checker struct {
	*check.Report
	top      *check.Place
	doc      *Document
	env      *expr.Env
	catalog  *catalog
	mentions *mentions

	// firstQuestion is a fact with ask, if there is one.
	firstQuestion string
	// users maps a declaration to the actions that it is used for.
	users map[reference]nameSet
	// allowed holds the strings of each list of values, by its first item.
	allowed map[any]nameSet
}

// A reference names an entry in one of the document's maps.
type reference struct{ section, name string }

// anyAction is the actions of what is not limited to some.
var anyAction = []string{"*"}

func (l *loader) check(doc *Document, top *check.Place, env *expr.Env) {
	c := &checker{
		Report: &l.Report, top: top, doc: doc, env: env, catalog: newCatalog(doc),
		users: map[reference]nameSet{}, allowed: map[any]nameSet{},
	}
	c.mentions = newMentions(doc, c.catalog)
	for name, fact := range check.Sorted(doc.Facts) {
		if fact.Ask != "" {
			c.firstQuestion = cmp.Or(c.firstQuestion, name)
		}
	}
	c.policies()
	c.actions()
	c.playbooks()
	// These are judged by where they are used, so they come after all that can use them.
	c.reusables()
	c.facts()
	c.idleLets()
	c.lintUnused()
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

// idleLets checks what the lets read that no condition has brought in.
func (c *checker) idleLets() {
	for name, source := range check.Sorted(c.doc.Let) {
		if c.users[reference{"let", name}] != nil {
			continue
		}
		if x, err := c.env.Value(source, expr.InRule); err == nil {
			c.paths(&expression{Expr: x, source: source, at: c.top.Key("let").Key(name)}, site{})
		}
	}
}
