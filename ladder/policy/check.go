package policy

import (
	"cmp"
	"slices"

	"github.com/rungs/rungs/internal/expr"
	"github.com/rungs/rungs/internal/typed"
)

// A checker finds the faults that the tags on the types cannot state. It goes
// through the parts, so that each fault has its file, and looks names up in
// the merged document.
type checker struct {
	*loader
	doc     *Document
	env     *expr.Env
	catalog *catalog
	reach   *reach

	policyIDs, ruleIDs map[string]*place
	// questions maps a question's name, in lower case, to the fact.
	questions map[string]string
	// firstQuestion is a fact with ask, if there is one.
	firstQuestion string
	// users maps a declaration to the actions that it is used for.
	users map[reference]nameSet
	// allowed holds the strings of each list of values, by its first item.
	allowed map[*any]nameSet
	// restricted holds the targets that a restricting rule names.
	restricted nameSet
	// actionNames maps each key of actions, in lower case, to its first spelling.
	actionNames map[string]string
}

// A reference names an entry in one of the document's maps.
type reference struct{ section, name string }

// anyAction is the actions of what is not limited to some.
var anyAction = []string{"*"}

// check returns the Env in which it compiled the conditions.
func (l *loader) check(doc *Document) *expr.Env {
	c := &checker{
		loader: l, doc: doc, env: expr.NewEnv(doc.Let), catalog: newCatalog(doc),
		policyIDs: map[string]*place{}, ruleIDs: map[string]*place{},
		questions: map[string]string{}, users: map[reference]nameSet{}, allowed: map[*any]nameSet{},
		restricted: nameSet{}, actionNames: map[string]string{},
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
		c.lets, c.policies, c.actions, c.playbooks, c.targets, c.reusables, c.facts, c.idleLets, c.lintUnused,
	} {
		for _, p := range l.parts {
			step(p)
		}
	}
	return c.env
}

func (c *checker) targets(p *part) {
	for at, target := range named(c, p.doc.Targets, p.top().key("targets")) {
		restricts := c.restricted[at.field]
		if len(target.Members)+len(target.Roles) == 0 && !c.isExcused(at.key("members")) && !c.isExcused(at.key("roles")) {
			c.reporter(restricts)(at, "it has no members and no roles, so nobody is in it")
		}
		c.literal(target.Members, restricts, at.key("members"))
		c.literal(target.Roles, restricts, at.key("roles"))
	}
}

func (c *checker) lets(p *part) {
	for at, source := range named(c, p.doc.Let, p.top().key("let")) {
		if source != "" {
			c.problems(c.env.CheckLet(at.field), at)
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

// oneKind reports a guard or a reusable policy that is not of exactly one kind.
func (c *checker) oneKind(noun string, kinds []kind, at *place) {
	var all, given []string
	for _, k := range kinds {
		all = append(all, k.key)
		if k.given {
			given = append(given, k.key)
		}
	}
	excused := func(key string) bool { return c.isExcused(at.key(key)) }
	if len(given) == 0 && !slices.ContainsFunc(all, excused) {
		c.fault(at, "a %s needs one of %s", noun, either(all))
	} else if len(given) > 1 {
		c.fault(at.name(given[1]), "a %s is of one kind, but this has %s; write one for each", noun, series(given, " and "))
	}
}

type kind struct {
	key   string
	given bool
}

// values checks that the allowed values of a fact or an argument fit its type.
func (c *checker) values(shape typed.Shape, at *place) {
	if shape.Type == "" || c.isExcused(at.key("type")) {
		return
	}
	bare := typed.Shape{Type: shape.Type}
	for i, value := range shape.Values {
		if bare.Fits(value) {
			continue
		}
		hint := ""
		if _, isText := value.(string); !isText && bare.Fits("any text") {
			hint = "; put it in quotes"
		}
		c.fault(at.key("values").item(i), "the allowed value %s is not %s%s", show(value), bare, hint)
	}
}
