package expr

import (
	"maps"
	"slices"
	"strings"
	"time"
)

func (c *checker) loop(n *node) *sort {
	l := loops[n.name]
	n.op = opLoop
	over := c.expect(n.args[0], l.over)
	arity := len(n.args) == 3 || len(n.args) == 4 && n.name == "map"
	if !arity || n.args[1].op != opName {
		return c.fail(n, "%s takes a name and an expression, as in items.%[1]s(x, ...)", n.name)
	}
	item := over.items()
	switch {
	case over.kinds == mapKind:
		item = stringSort
	case over.kinds&mapKind != 0:
		item = anySort
	}
	c.locals = append(c.locals, local{n.args[1].name, item})
	if len(n.args) == 4 {
		c.expect(n.args[2], boolKind)
	}
	body := c.expect(n.args[len(n.args)-1], l.body)
	c.locals = c.locals[:len(c.locals)-1]
	return l.result(item, body)
}

func (c *checker) call(n *node) *sort {
	if n.method && n.args[0].op == opName {
		qualified := n.args[0].name + "." + n.name
		if isNamespace(n.args[0].name) && (!c.binds(n.args[0].name) || overloadsOf(qualified) != nil) {
			n.name, n.method, n.offset, n.args = qualified, false, n.args[0].offset, n.args[1:]
		}
	}
	if (n.name == "math.least" || n.name == "math.greatest") && len(n.args) > 1 {
		list := newNode(opList, n.offset)
		list.args, n.args = n.args, []*node{list}
	}
	args := make([]*sort, len(n.args))
	kinds := make([]kind, len(n.args))
	for i, arg := range n.args {
		args[i] = c.check(arg)
		kinds[i] = args[i].kinds
	}
	if n.overloads = overloadsOf(n.name); n.overloads == nil {
		return c.fail(n, "unknown function %q%s", n.name, suggestion(n.name, functionNames()))
	}
	var result *sort
	for _, o := range n.overloads {
		if o.accepts(n.method, kinds) {
			result = result.or(o.result(args))
		}
	}
	if result == nil {
		return c.fail(n, "%s", misapplied(n, kinds, func(i int) string { return n.args[i].String() }))
	}
	c.operands(n, args)
	return result
}

func (c *checker) binds(name string) bool {
	_, isLet := c.env.sources[name]
	return isLet || slices.ContainsFunc(c.locals, func(l local) bool { return l.name == name })
}

func isNamespace(name string) bool {
	return slices.Contains([]string{"math", "sets", "lists", "strings", "optional"}, name)
}

func functionNames() []string {
	names := slices.AppendSeq([]string{"has"}, maps.Keys(loops))
	return slices.AppendSeq(slices.AppendSeq(names, maps.Keys(functions)), maps.Keys(library()))
}

// operands checks what a function's signature cannot say.
func (c *checker) operands(n *node, args []*sort) {
	switch n.name {
	case "==", "!=", "<", "<=", ">", ">=":
		c.comparison(n, args[0], args[1])
	case "in":
		if args[1].kinds == listKind {
			c.comparison(n, args[0], args[1].items())
		}
	case "sets.contains", "sets.intersects", "sets.equivalent":
		c.comparison(n, args[0].items(), args[1].items())
	case "glob":
		c.pattern(n, n.args[0], compileGlob)
	case "matches":
		c.pattern(n, n.args[1], compileRegexp)
	case "timestamp", "duration":
		if n.args[0].op != opLiteral {
			return
		}
		if v := (&run{in: &Input{}, maxCost: maxCost}).eval(n); v.doubt() == nil {
			n.op, n.literal = opLiteral, v.v
		} else {
			c.fail(n.args[0], "%s is not a %s such as %s", n.args[0], n.name, timeExamples[n.name])
		}
	default:
		if strings.HasPrefix(n.name, "get") && len(n.args) == 2 && n.args[1].op == opLiteral {
			c.timeZone(n)
		}
	}
}

var timeExamples = map[string]string{"timestamp": `"2026-03-01T09:00:00Z" or "2026-03-01"`, "duration": `"90s" or "36h"`}

func (c *checker) comparison(n *node, a, b *sort) {
	for a.kinds == listKind && b.kinds == listKind {
		a, b = a.items(), b.items()
	}
	if a.kinds.comparesWith()&b.kinds == 0 {
		c.fail(n, "%s compares %s with %s", n, a.kinds, b.kinds)
	}
	for i, other := range []*sort{b, a} {
		if text, ok := n.args[i].literal.(string); ok && other.kinds == timeKind {
			if _, ok := parseTime(text); !ok {
				c.fail(n.args[i], "%s is not a timestamp such as %s", n.args[i], timeExamples["timestamp"])
			}
		}
	}
}

func (c *checker) pattern(n, arg *node, compile func(string) (*pattern, error)) {
	if text, ok := arg.literal.(string); ok {
		var err error
		if n.pattern, err = compile(text); err != nil {
			c.fail(arg, "the pattern %s is faulty: %v", arg, err)
		}
	}
}

// timeZone checks the literal in a call such as now.getHours("Europe/Paris").
func (c *checker) timeZone(n *node) {
	r := &run{in: &Input{}, maxCost: maxCost}
	if r.apply(n, []value{{v: time.Unix(0, 0), from: &n.origin}, r.eval(n.args[1])}).doubt() != nil {
		c.fail(n.args[1], "unknown time zone %s", n.args[1])
	}
}
