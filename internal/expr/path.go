package expr

import (
	"slices"

	"github.com/rungs/rungs/internal/typed"
)

// A Path is a variable and the constant keys after it. An Env has one Path for
// each text, so pointers can be compared.
type Path struct {
	// Text is the whole path, such as args.items[0].qty.
	Text string
	// Root is the variable, such as args.
	Root string
	// Name is the first key, such as items. It is empty when the root is used
	// whole, or with a key that is not a constant string.
	Name string

	serial   uint  // counts the paths of an Env
	keys     []any // each a string or an int
	read     fastOperand[any]
	readText fastOperand[string]
}

// Keys returns the keys after the root, each a string or an int. The caller must
// not change the slice.
func (p *Path) Keys() []any { return p.keys }

// Lookup returns the value at a path under args, facts or params, as the Input
// holds it. It reports false for an absent value and for any other root. It
// never makes a [Fetcher] fetch.
func (p *Path) Lookup(in *Input) (any, bool) {
	var v any
	keys := p.keys
	switch {
	case p.Root == "args":
		v = in.Args
	case p.Root == "params":
		v = in.Params
	case p.Root == "facts" && p.Name == "":
		v = in.Facts
	case p.Root == "facts":
		v = in.knownFact(p.Name)
		keys = keys[1:]
	}
	v, _ = descend(v, keys)
	if text, ok := v.(typed.UnresolvedPath); ok {
		return string(text), true
	}
	return v, v != nil
}

// descend follows keys from v, and returns nil where a value is absent. It
// reports false if a key is applied to a value of the wrong type.
func descend(v any, keys []any) (any, bool) {
	for _, key := range keys {
		switch container := v.(type) {
		case nil:
			return nil, true
		case map[string]any:
			name, ok := key.(string)
			if !ok {
				return nil, false
			}
			v = container[name]
		case []any:
			index, ok := key.(int)
			if !ok || index >= len(container) {
				return nil, ok
			}
			v = container[index]
		default:
			return nil, false
		}
	}
	return v, true
}

// path returns the Path of a node for which isPath holds.
func (e *Env) path(n *node) *Path {
	text := n.String()
	if p := e.paths[text]; p != nil {
		return p
	}
	p := &Path{Text: text, serial: uint(len(e.paths))}
	for ; n.op == opSelect; n = n.args[0] {
		key, _ := n.key()
		p.keys = append(p.keys, key)
		p.Name, _ = key.(string)
	}
	slices.Reverse(p.keys)
	p.Root = n.name
	p.read, p.readText = p.reader(), p.textReader()
	e.paths[text] = p
	return p
}

// pathsOf returns Expr.Paths and Expr.ValuePaths for a tree.
func (e *Env) pathsOf(tree *node) (all, values []*Path) {
	isValue := map[*Path]bool{}
	e.eachPath(tree, true, func(p *Path, forValue bool) {
		already, seen := isValue[p]
		if !seen {
			all = append(all, p)
		}
		isValue[p] = already || forValue
	})
	all = slices.Clip(all)
	onlyTested := func(p *Path) bool { return !isValue[p] }
	if !slices.ContainsFunc(all, onlyTested) {
		return all, all
	}
	return all, slices.Clip(slices.DeleteFunc(slices.Clone(all), onlyTested))
}

// eachPath visits all that n reads, perhaps more than once. forValue is false
// where only the presence of n matters.
func (e *Env) eachPath(n *node, forValue bool, visit func(p *Path, forValue bool)) {
	switch {
	case n.isPath():
		visit(e.path(n), forValue)
	case n.op == opLet:
		for _, p := range n.let.expr.paths {
			visit(p, false)
		}
		for _, p := range n.let.expr.valuePaths {
			visit(p, forValue)
		}
	case n.asksForKey():
		visit(e.path(&node{op: opSelect, args: []*node{n.args[1], n.args[0]}}), false)
	default:
		for i, arg := range n.args {
			e.eachPath(arg, n.needsValueOf(i, forValue), visit)
		}
	}
}

// needsValueOf reports whether n needs more of an argument than its presence.
func (n *node) needsValueOf(arg int, forValue bool) bool {
	switch {
	case n.op == opHas, n.op == opCall && n.name == "hasValue":
		return false
	case n.op == opSelect && arg == 0, n.op == opChoice && arg > 0, n.op == opCall && n.name == "or":
		return forValue
	}
	return true
}

// asksForKey reports whether n is like `"force" in args`, which reads one key.
func (n *node) asksForKey() bool {
	return n.op == opCall && n.name == "in" && kindOf(n.args[0].literal) == stringKind &&
		n.args[1].op == opVariable && n.args[1].variable.static.kinds == mapKind
}
