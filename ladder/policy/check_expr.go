package policy

import (
	"slices"
	"strings"

	"github.com/rungs/rungs/internal/check"
	"github.com/rungs/rungs/internal/compiled"
	"github.com/rungs/rungs/internal/expr"
	"github.com/rungs/rungs/internal/typed"
	"github.com/rungs/rungs/record"
)

// A site is where an expression stands.
type site struct {
	place expr.Place
	// actions are the names and patterns that it is evaluated for. It is empty
	// for what is never used.
	actions []string
	// noQuestions, if not empty, names what may not read a fact with ask.
	noQuestions string
	// early, if not empty, names what is evaluated before the host's updates.
	early string
}

// An expression is an Expr with its source and its place.
type expression struct {
	*expr.Expr
	source string
	at     *check.Place
	// bySubject caches the comparisons, which take a parse to find.
	bySubject map[string][]expr.Comparison
}

// pointAt returns the place of a path in the expression, or that of the whole
// if a let reads it.
func (r *expression) pointAt(path *expr.Path) *check.Place {
	return r.at.Inside(strings.Index(r.source, strings.TrimSuffix(path.Root+"."+path.Name, ".")))
}

// condition checks a condition. It returns nil if that is omitted or faulty.
func (c *checker) condition(source string, at *check.Place, s site) *expression {
	r := c.expression(c.env.Condition, source, at, s)
	if r == nil || len(r.Paths()) != 1 {
		return r
	}
	path := r.Paths()[0]
	if name := path.Root + "." + path.Name; strings.Trim(source, " \t\r\n()!") == name {
		if declared := c.typeOf(path, s.actions); declared != "" && declared != record.TypeBool {
			at.Fault("the condition must be a bool, and %s is declared as %s", name, declared)
		}
	}
	return r
}

// typeOf returns the declared type of a fact, or of one action's argument.
func (c *checker) typeOf(path *expr.Path, actions []string) record.Type {
	switch {
	case path.Root == "facts":
		return c.doc.Facts[path.Name].Type
	case path.Root == "args" && len(actions) == 1:
		return c.catalog.action(actions[0]).Args[path.Name].Type
	}
	return ""
}

// value checks an expression that may give any value.
func (c *checker) value(source string, at *check.Place, s site) *expression {
	return c.expression(c.env.Value, source, at, s)
}

func (c *checker) expression(compile func(string, expr.Place) (*expr.Expr, error), source string, at *check.Place, s site) *expression {
	if source == "" || c.Full() {
		return nil
	}
	x, err := compile(source, s.place)
	if err != nil {
		compiled.ReportProblems(err, at)
		return nil
	}
	r := &expression{Expr: x, source: source, at: at}
	for _, name := range x.Lets() {
		c.use("let", name, nil)
	}
	c.paths(r, s)
	c.lintCondition(r, s.actions)
	if fact, path := c.question(r); s.noQuestions != "" && fact != "" {
		r.pointAt(path).Fault("%s cannot read facts.%s, which has ask: the agent's word may only restrict, in a rule", s.noQuestions, fact)
	}
	if s.early != "" {
		c.beforeUpdates(r, s.actions, s.early)
	}
	return r
}

// paths checks that what an expression reads is declared.
func (c *checker) paths(r *expression, s site) {
	seen := map[reference]bool{}
	for _, path := range r.Paths() {
		if ref := (reference{path.Root, path.Name}); !seen[ref] {
			seen[ref] = true
			c.path(r, path, s)
		}
	}
}

func (c *checker) path(r *expression, path *expr.Path, s site) {
	switch {
	case path.Name == "" && path.Root == "facts":
		for name := range c.doc.Facts {
			c.use("facts", name, s.actions)
		}
	case path.Name == "":
	case path.Root == "facts":
		c.use("facts", path.Name, s.actions)
		fact := check.LookUp("facts", c.doc.Facts, path.Name, r.pointAt(path))
		c.lintShapes(r, path, typed.Shape{Type: fact.Type, Values: fact.Values})
	case path.Root == "scope":
		if values := check.LookUp("scope", c.doc.Scope, path.Name, r.pointAt(path)); len(values) > 0 {
			c.lintAllowed(r, path, func(value string) bool { return textsOf(c, values)[value] })
		}
	case path.Root == "args" && c.catalog.listsArgs(s.actions):
		c.declaredBy(s.actions, func(p *declarations) nameSet { return p.args }, r, path)
		c.lintShapes(r, path, c.catalog.shapes(s.actions, path.Name)...)
	case path.Root == "params" && len(s.actions) == 0:
		c.declaredBy(anyAction, func(p *declarations) nameSet { return p.params }, r, path)
	case path.Root == "params":
		c.declaredBy(s.actions, func(p *declarations) nameSet { return p.params }, r, path)
	}
}

// declaredBy reports an argument or a param that none of the actions declares.
func (c *checker) declaredBy(actions []string, names func(*declarations) nameSet, r *expression, path *expr.Path) {
	declares := func(action string) bool {
		return names(c.catalog.of(action))[path.Name] || r.at.File.Top().Key("actions").Key(action).Key(path.Root).Excused()
	}
	if c.Incomplete || slices.ContainsFunc(actions, declares) {
		return
	}
	hint := c.Suggest(path.Name, func(yield func(string) bool) {
		for _, action := range actions {
			for name := range names(c.catalog.of(action)) {
				if !yield(name) {
					return
				}
			}
		}
	})
	name := path.Root + "." + check.Clip(path.Name, 80)
	if !strings.Contains(r.source, path.Root) || !strings.Contains(r.source, path.Name) {
		name += ", which a let reads,"
	}
	r.pointAt(path).Fault("%s is not declared for %s%s", name, describeActions(actions), hint)
}

func describeActions(actions []string) string {
	switch {
	case slices.Contains(actions, "*"):
		return "any action"
	case len(actions) > 3:
		return "any of its actions"
	}
	quoted := make([]string, len(actions))
	for i, action := range actions {
		quoted[i] = check.Quote(action)
	}
	return check.Either(quoted)
}

// question returns a fact with ask that the expression reads, or "".
func (c *checker) question(r *expression) (fact string, path *expr.Path) {
	for _, path := range r.Paths() {
		switch {
		case path.Root != "facts":
		case path.Name == "" && c.firstQuestion != "":
			return c.firstQuestion, path
		case c.doc.Facts[path.Name].Ask != "":
			return path.Name, path
		}
	}
	return "", nil
}

// beforeUpdates reports an argument that is read before the host has set it.
func (c *checker) beforeUpdates(r *expression, actions []string, reader string) {
	for _, path := range r.Paths() {
		if path.Root != "args" {
			continue
		}
		if action, arg := c.catalog.updater(actions, path.Name); arg != "" {
			r.pointAt(path).Fault("%s cannot read args.%s, which an update sets later for %s", reader, arg, describeActions([]string{action}))
		}
	}
}
