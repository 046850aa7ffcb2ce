package expr

import "slices"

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

	keys     []any // each a string or an int
	read     fastOperand[any]
	readText fastOperand[string]
}

// Lookup returns the value at a path under args, facts or params, as the Input
// holds it. It reports false for an absent value and for any other root.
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
		v, _ = in.fact(p.Name)
		keys = keys[1:]
	}
	v, _ = descend(v, keys)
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
	p := &Path{Text: text}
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

// eachPath visits all that n reads, perhaps more than once.
func (e *Env) eachPath(n *node, visit func(*Path)) {
	switch {
	case n.isPath():
		visit(e.path(n))
	case n.op == opLet:
		for _, p := range n.let.expr.paths {
			visit(p)
		}
	case n.asksForKey():
		visit(e.path(&node{op: opSelect, args: []*node{n.args[1], n.args[0]}}))
	default:
		for _, arg := range n.args {
			e.eachPath(arg, visit)
		}
	}
}

// asksForKey reports whether n is like `"force" in args`, which reads one key.
func (n *node) asksForKey() bool {
	return n.op == opCall && n.name == "in" && kindOf(n.args[0].literal) == stringKind &&
		n.args[1].op == opVariable && n.args[1].variable.sort.kinds == mapKind
}
