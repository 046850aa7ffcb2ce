package expr

import "slices"

func (c *checker) loop(n *node) *staticType {
	l := loops[n.name]
	n.op = opLoop
	over := c.expect(n.args[0], l.over)
	at := slices.IndexFunc(l.names, func(names int) bool {
		expressions := len(n.args) - 1 - names
		return (expressions == 1 || expressions == 2 && l.filters) &&
			!slices.ContainsFunc(n.args[1:1+names], func(arg *node) bool { return arg.op != opName })
	})
	switch {
	case at < 0 && l.names[0] == 2:
		return c.fail(n, "%s takes two names and an expression, as in items.%[1]s(key, value, ...)", n.name)
	case at < 0:
		return c.fail(n, "%s takes a name and an expression, as in items.%[1]s(x, ...)", n.name)
	}
	n.names = l.names[at]
	if n.names == 2 && n.args[1].name == n.args[2].name {
		return c.fail(n.args[2], "the name %q is repeated", n.args[2].name)
	}
	bound := boundTypes(over, n.names)
	for i, s := range bound {
		c.locals = append(c.locals, local{n.args[1+i].name, s})
	}
	filter, body := n.loopParts()
	if filter != nil {
		c.expect(filter, boolKind)
	}
	result := l.result(bound[0], c.expect(body, l.body))
	c.locals = c.locals[:len(c.locals)-n.names]
	return result
}

// boundTypes returns what is known of each name of a loop.
func boundTypes(over *staticType, names int) []*staticType {
	switch {
	case names == 2 && over.kinds == mapKind:
		return []*staticType{stringType, over.items()}
	case names == 2 && over.kinds == listKind:
		return []*staticType{numberType, over.items()}
	case names == 2:
		return []*staticType{anyType, anyType}
	case over.kinds == mapKind:
		return []*staticType{stringType}
	case over.kinds&mapKind != 0:
		return []*staticType{anyType}
	}
	return []*staticType{over.items()}
}

func (c *checker) bind(n *node) *staticType {
	if len(n.args) != 3 || n.args[0].op != opName {
		return c.fail(n, "cel.bind takes a name, its value and an expression, as in cel.bind(x, args.a + 1, x > 2)")
	}
	n.op = opBind
	bound := c.check(n.args[1])
	c.locals = append(c.locals, local{n.args[0].name, bound})
	result := c.nullable(n.args[2])
	c.locals = c.locals[:len(c.locals)-1]
	return result
}
