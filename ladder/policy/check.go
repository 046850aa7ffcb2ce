package policy

import (
	"cmp"

	"github.com/rungs/rungs/internal/check"
	"github.com/rungs/rungs/internal/expr"
)

// A checker finds the faults that no rule, guard or fact shows by itself. It goes
// through the parts, so that each fault has its file, and looks names up in
// the merged document.
type checker struct {
	*loader
	doc         *Document
	env         *expr.Env
	catalog     *catalog
	reach       *reach
	specChecker *check.Checker

	// firstQuestion is a fact with ask, if there is one.
	firstQuestion string
	// users maps a declaration to the actions that it is used for.
	users map[reference]nameSet
	// allowed holds the strings of each list of values, by its first item.
	allowed map[*any]nameSet
}

// A reference names an entry in one of the document's maps.
type reference struct{ section, name string }

// anyAction is the actions of what is not limited to some.
var anyAction = []string{"*"}

// check returns the Env in which it compiled the conditions.
func (l *loader) check(doc *Document) *expr.Env {
	c := &checker{
		loader: l, doc: doc, env: expr.NewEnv(doc.Let), catalog: newCatalog(doc),
		users: map[reference]nameSet{}, allowed: map[*any]nameSet{},
		specChecker: newSpecChecker(doc, l.incomplete),
	}
	c.reach = newReach(doc, c.catalog)
	for name, fact := range sorted(doc.Facts) {
		if fact.Ask != "" {
			c.firstQuestion = cmp.Or(c.firstQuestion, name)
		}
	}
	// Targets, reusable policies and facts are judged by where they are used, so they
	// come after all that can use them.
	for _, step := range []func(*part){
		c.lets, c.specs, c.policies, c.actions, c.playbooks, c.targets, c.reusables, c.facts, c.idleLets, c.lintUnused,
	} {
		for _, p := range l.parts {
			step(p)
		}
	}
	return c.env
}

func (c *checker) lets(p *part) {
	for at, source := range check.Named(p.doc.Let, c.shared(p.top().key("let"))) {
		if source != "" {
			c.problems(c.env.CheckLet(at.Field), p.top().key("let").key(at.Field))
		}
	}
}

// idleLets checks what the lets read that no condition has brought in.
func (c *checker) idleLets(p *part) {
	for name, source := range sorted(p.doc.Let) {
		if c.users[reference{"let", name}] != nil {
			continue
		}
		if x, err := c.env.Value(source, expr.InRule); err == nil {
			c.paths(&reading{x, source, p.top().key("let").key(name)}, site{})
		}
	}
}
