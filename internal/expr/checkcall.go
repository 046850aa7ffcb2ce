package expr

import (
	"maps"
	"slices"
	"strings"
	"time"
)

func (c *checker) call(n *node) *staticType {
	if n.method && n.args[0].op == opName {
		qualified := n.args[0].name + "." + n.name
		if isNamespace(n.args[0].name) && (!c.binds(n.args[0].name) || overloadsOf(qualified) != nil) {
			n.name, n.method, n.offset, n.args = qualified, false, n.args[0].offset, n.args[1:]
		}
	}
	if n.name == "cel.bind" {
		return c.bind(n)
	}
	if (n.name == "math.least" || n.name == "math.greatest") && len(n.args) > 1 {
		list := newNode(opList, n.offset)
		list.args, n.args = n.args, []*node{list}
	}
	args := make([]*staticType, len(n.args))
	kinds := make([]kind, len(n.args))
	for i, arg := range n.args {
		args[i] = c.check(arg)
		kinds[i] = args[i].kinds
	}
	n.overloads = overloadsOf(n.name)
	if n.overloads == nil {
		return c.fail(n, "unknown function %q%s", n.name, suggestion(n.name, functionNames()))
	}
	var result *staticType
	for _, o := range n.overloads {
		if o.accepts(n.method, kinds) {
			result = result.or(o.result(args))
		}
	}
	if result == nil {
		return c.fail(n, "%s", misapplied(n, kinds, func(i int) string { return n.args[i].String() }))
	}
	c.operands(n, args)
	switch {
	case n.name == "uint":
		return unsignedType
	case strings.HasPrefix(n.name, "math.bit") && args[0].unsigned:
		// A number has no type of its own, and only its spelling tells how to flip or shift it.
		n.overloads = slices.DeleteFunc(slices.Clone(n.overloads), func(o overload) bool { return o.params[0] != uintKind })
		return unsignedType
	case slices.Contains([]string{"lowerAscii", "fold", "getHost", "getHostname", "getScheme"}, n.name):
		return &staticType{kinds: stringKind, lowerCase: true}
	case n.name == "+" && (args[0].wildcard || args[1].wildcard):
		return &staticType{kinds: result.kinds, wildcard: true}
	}
	return c.calendarCall(n, args, result)
}

func (c *checker) binds(name string) bool {
	_, isLet := c.env.sources[name]
	return isLet || slices.ContainsFunc(c.locals, func(l local) bool { return l.name == name })
}

func isNamespace(name string) bool {
	return slices.Contains([]string{"math", "sets", "lists", "strings", "optional", "regex", "ip", "base64", "cel"}, name)
}

func functionNames() []string {
	names := slices.AppendSeq([]string{"has", "cel.bind"}, maps.Keys(loops))
	return slices.AppendSeq(slices.AppendSeq(names, maps.Keys(functions)), maps.Keys(library()))
}

// operands checks what a function's signature cannot say.
func (c *checker) operands(n *node, args []*staticType) {
	switch n.name {
	case "==", "!=", "<", "<=", ">", ">=":
		c.comparison(n, args[0], args[1])
	case "in":
		if key, ok := n.args[0].literal.(string); ok && args[1].kinds&mapKind != 0 && !n.asksForKey() {
			c.looseKeys = append(c.looseKeys, key)
		}
		if args[1].kinds == listKind {
			c.comparison(n, args[0], args[1].items())
		}
	case "sets.contains", "sets.intersects", "sets.equivalent":
		c.comparison(n, args[0].items(), args[1].items())
	case "contains", "startsWith", "endsWith":
		c.capitals(n, args[0], args[1])
	case "glob":
		c.glob(n, args[0], args[1])
	case "matches", "find", "findAll", "regex.replace":
		c.pattern(n, n.args[1], args[1], compileRegexp)
	case "regex.extract", "regex.extractAll":
		c.pattern(n, n.args[1], args[1], compileExtractor)
	case "timestamp", "duration", "ip", "cidr", "url":
		if n.args[0].op != opLiteral || n.method {
			return
		}
		if v := (&run{in: &Input{}, maxCost: maxCost}).eval(n); v.doubt() == nil {
			n.op, n.literal = opLiteral, v.v
		} else {
			c.fail(n.args[0], "%s is not %s", n.args[0], examples[n.name])
		}
	default:
		if strings.HasPrefix(n.name, "get") && len(n.args) == 2 && n.args[1].op == opLiteral {
			c.timeZone(n)
		}
	}
}

var examples = map[string]string{
	"timestamp": `a timestamp such as "2026-03-01T09:00:00Z" or "2026-03-01"`,
	"duration":  `a duration such as "90s" or "36h"`,
	"ip":        `an IP address such as "192.0.2.1"`,
	"cidr":      `a CIDR range such as "10.0.0.0/8"`,
	"url":       `a URL such as "https://example.com/a"`,
}

func (c *checker) comparison(n *node, a, b *staticType) {
	for a.kinds == listKind && b.kinds == listKind {
		a, b = a.items(), b.items()
	}
	if a.kinds.comparesWith()&b.kinds == 0 {
		c.fail(n, "%s compares %s with %s", n, a.kinds, b.kinds)
	}
	if o, isOperator := orderings[n.name]; !isOperator || o.isEquality() {
		c.capitals(n, a, b)
		c.capitals(n, b, a)
	}
	for i, other := range []*staticType{b, a} {
		if text, ok := n.args[i].literal.(string); ok && other.kinds == timeKind {
			if _, ok := parseTime(text); !ok {
				c.fail(n.args[i], "%s is not %s", n.args[i], examples["timestamp"])
			}
		}
	}
}

// capitals reports a literal with capitals that is sought in a string without any.
func (c *checker) capitals(n *node, subject, sought *staticType) {
	if !subject.lowerCase {
		return
	}
	for _, constant := range sought.constants {
		if text, _ := constant.(string); strings.ContainsAny(text, "ABCDEFGHIJKLMNOPQRSTUVWXYZ") {
			c.fail(n, "%q has capitals, and is compared with a string that is in lower case; write %q", text, strings.ToLower(text))
		}
	}
}

// pattern compiles each literal that the argument of a call can be.
func (c *checker) pattern(n, arg *node, of *staticType, compile func(string) (*pattern, error)) {
	for _, constant := range of.constants {
		text, ok := constant.(string)
		if !ok {
			continue
		}
		p, err := compile(text)
		if err != nil {
			c.fail(arg, "the pattern %q is faulty: %v", text, err)
		}
		if arg.op == opLiteral || arg.op == opLet && len(of.constants) == 1 {
			n.pattern = p
		}
	}
}

func (c *checker) glob(n *node, glob, path *staticType) {
	if path.wildcard && !glob.wildcard {
		c.fail(n, "glob takes the pattern first and the path second; write glob(%s, %s)", n.args[1], n.args[0])
		return
	}
	c.pattern(n, n.args[0], glob, func(text string) (*pattern, error) {
		if strings.HasPrefix(text, "~") {
			return nil, errHomePattern
		}
		return compileGlob(text)
	})
}

// timeZone checks the literal in a call such as now.getHours("Europe/Paris").
func (c *checker) timeZone(n *node) {
	r := &run{in: &Input{}, maxCost: maxCost}
	if r.apply(n, []value{{v: time.Unix(0, 0), from: &n.origin}, r.eval(n.args[1])}).doubt() != nil {
		c.fail(n.args[1], "unknown time zone %s", n.args[1])
	}
}
