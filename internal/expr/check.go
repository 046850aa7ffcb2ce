package expr

import (
	"maps"
	"slices"
)

// A checker resolves the names of one expression, and finds what is sure to
// fail. A part that is faulty has anyType, so that one fault is reported once.
type checker struct {
	env      *Env
	allowed  variableSet
	problems Problems
	locals   []local

	lets      []*let
	looseKeys []string
	variables variableSet
	letDepth  int
	weight    int
}

type local struct {
	name   string
	static *staticType
}

const faultyLet = ", which is faulty"

func (c *checker) source(src string) (*node, *staticType) {
	tree, problems := parse(src, c.env.outlines)
	c.problems = problems
	if tree == nil {
		return nil, anyType
	}
	return tree, c.nullable(tree)
}

func (c *checker) finish(src string, tree *node, result *staticType) *Expr {
	x := &Expr{env: c.env, src: src, lets: c.lets, variables: c.variables, kinds: result.kinds}
	x.paths, x.valuePaths = c.env.pathsOf(tree)
	x.looseKeys = slices.Compact(slices.Sorted(slices.Values(c.looseKeys)))
	x.fast, x.fastValue = c.env.fastTest(tree), c.env.fastValue(tree)
	if len(c.env.trees) < maxTrees {
		c.env.trees[src] = tree
	}
	return x
}

func (c *checker) fail(n *node, format string, args ...any) *staticType {
	c.problems.add(n.offset, format, args...)
	return anyType
}

// nullable checks a node where null may stand for "no value".
func (c *checker) nullable(n *node) *staticType {
	if n.op == opLiteral && n.literal == nil {
		return typeFor(nullKind)
	}
	return c.check(n)
}

func (c *checker) check(n *node) *staticType {
	c.weight++
	switch n.op {
	case opLiteral:
		if n.literal == nil {
			return c.fail(n, "null counts as absent, so nothing equals it; test with has(), as in has(args.x)")
		}
		if n.unsigned {
			return unsignedType.oneOf(n.literal)
		}
		return typeFor(kindOf(n.literal)).oneOf(n.literal)
	case opName:
		return c.name(n)
	case opSelect:
		return c.selection(n)
	case opHas:
		if n.args[0].op != opSelect {
			return c.fail(n, "has() takes a field, as in has(args.x)")
		}
		c.check(n.args[0])
		return boolType
	case opAnd, opOr:
		a, b := c.expect(n.args[0], boolKind), c.expect(n.args[1], boolKind)
		return c.calendarLogic(n, a, b).during(c.overlap(n, a.period, b.period))
	case opChoice:
		c.expect(n.args[0], boolKind)
		return c.nullable(n.args[1]).or(c.nullable(n.args[2]))
	case opList:
		return c.list(n)
	case opMap:
		return c.object(n)
	case opIfPresent:
		return c.expect(n.args[0], optionalKind).items()
	}
	if _, ok := loops[n.name]; ok && n.method {
		return c.loop(n)
	}
	return c.call(n)
}

func (c *checker) expect(n *node, want kind) *staticType {
	s := c.check(n)
	if s.kinds&want == 0 {
		return c.fail(n, wrongKind, n, s.kinds, want)
	}
	return s
}

func (c *checker) name(n *node) *staticType {
	for slot, l := range slices.Backward(c.locals) {
		if l.name == n.name {
			n.op, n.slot = opLocal, slot
			return l.static
		}
	}
	if v := variableNamed(n.name); v != nil {
		n.op, n.variable = opVariable, v
		c.variables |= v.bit
		if v.bit&^c.allowed != 0 {
			c.fail(n, "%s can be read only %s", v.name, v.where)
		}
		return v.static
	}
	if _, ok := c.env.sources[n.name]; ok {
		return c.useLet(n, c.env.let(n.name))
	}
	if k, ok := typeNames[n.name]; ok {
		n.op, n.literal = opLiteral, k
		return typeFor(typeKind)
	}
	known := slices.AppendSeq([]string{"true", "false"}, maps.Keys(c.env.sources))
	for _, v := range variables {
		known = append(known, v.name)
	}
	for _, l := range c.locals {
		known = append(known, l.name)
	}
	return c.fail(n, "unknown name %q%s", n.name, suggestion(n.name, known))
}

func (c *checker) useLet(n *node, l *let) *staticType {
	c.letDepth = max(c.letDepth, l.depth)
	firstUse := !slices.Contains(c.lets, l)
	if firstUse {
		c.lets = append(c.lets, l)
	}
	if l.expr == nil {
		if firstUse {
			c.fail(n, "uses the let %q"+faultyLet, l.name)
		}
		return anyType
	}
	for _, v := range variables {
		if v.bit&l.expr.variables&^c.allowed != 0 {
			c.fail(n, "the let %q reads %s, which can be read only %s", l.name, v.name, v.where)
		}
	}
	if firstUse {
		c.looseKeys = append(c.looseKeys, l.expr.looseKeys...)
	}
	c.variables |= l.expr.variables
	c.weight = min(c.weight+l.weight, maxFastWeight+1)
	if l.alias == nil {
		n.op, n.let = opLet, l
	} else { // so that keys after the name lengthen the path
		offset := n.offset
		*n = *l.alias
		n.offset, n.origin.node = offset, n
	}
	return l.static
}

func (c *checker) selection(n *node) *staticType {
	if field := n.args[1].literal; field == "Timestamp" || field == "Duration" || field == "IP" || field == "CIDR" {
		if k, ok := typeNames[n.String()]; ok && !c.binds("net") {
			n.op, n.name, n.literal, n.args = opLiteral, n.String(), k, nil
			return typeFor(typeKind)
		}
	}
	from, key := c.check(n.args[0]), c.expect(n.args[1], stringKind|numberKind)
	switch {
	case from.kinds == optionalKind:
		return optionalOf(c.member(n, from.items(), key))
	case n.optional:
		return optionalOf(c.member(n, from, key))
	}
	return c.member(n, from, key)
}

func (c *checker) member(n *node, from, key *staticType) *staticType {
	if want := containersFor(key.kinds); from.kinds&want == 0 {
		return c.fail(n, wrongKind, n.args[0], from.kinds, want)
	}
	field, constant := n.args[1].literal.(string)
	if constant && from.fields == nil && !n.isPath() {
		c.looseKeys = append(c.looseKeys, field)
	}
	if from.fields == nil || !constant {
		return from.items()
	}
	if s := from.fields[field]; s != nil {
		return s
	}
	return c.fail(n.args[1], "%s has no field %q%s", from.name, field, suggestion(field, slices.Collect(maps.Keys(from.fields))))
}

func (c *checker) list(n *node) *staticType {
	var item *staticType
	literals := make([]any, 0, len(n.args))
	for _, arg := range n.args {
		item = item.or(c.check(arg))
		if arg.op == opLiteral {
			literals = append(literals, arg.literal)
		}
	}
	if len(literals) == len(n.args) {
		n.op, n.literal = opLiteral, literals
		if item != nil {
			item = item.oneOf(literals...)
		}
	}
	return listOf(item)
}

func (c *checker) object(n *node) *staticType {
	var item *staticType
	seen := map[string]bool{}
	for pair := range slices.Chunk(n.args, 2) {
		c.expect(pair[0], stringKind)
		if key, ok := pair[0].literal.(string); ok {
			if seen[key] {
				c.fail(pair[0], "the key %q is repeated", key)
			}
			seen[key] = true
		}
		item = item.or(c.check(pair[1]))
	}
	return &staticType{kinds: mapKind, item: item}
}
