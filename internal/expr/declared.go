package expr

import (
	"slices"

	"github.com/rungs/rungs/internal/typed"
	"github.com/rungs/rungs/record"
)

// typeOf returns the declared type of an argument or a fact, or "".
func (in *Input) typeOf(root, name string) record.Type {
	switch root {
	case "args":
		return in.ArgShapes[name].Type
	case "facts":
		return in.FactShapes[name].Type
	}
	return ""
}

func (r *run) declaredType(v value) record.Type {
	if v.from == nil || v.from.parent == nil || v.from.parent.parent != nil || v.from.parent.node.op != opVariable {
		return ""
	}
	return r.in.typeOf(v.from.parent.node.name, v.from.key)
}

// isEmail reports whether v is a declared email address. Since one is read in
// lower case, so is whatever it is compared with.
func (r *run) isEmail(v value) bool { return r.declaredType(v) == record.TypeEmail }

// texts returns two strings as they are compared.
func (r *run) texts(a, b value) (string, string) {
	first, second := a.v.(string), b.v.(string)
	if !r.isEmail(a) && !r.isEmail(b) {
		return first, second
	}
	r.cost += len(first) + len(second)
	return typed.LowerEmail(first), typed.LowerEmail(second)
}

// emailKey returns the key of m that is the address in some letter case.
func (r *run) emailKey(m value, address string) (string, *Doubt) {
	if m.doubt() != nil || r.hasAbsentFacts(m) || entry(m.v, address) != nil {
		return address, nil
	}
	keys, doubt := r.keys(m)
	if at := slices.IndexFunc(keys, func(key string) bool { return typed.LowerEmail(key) == address }); at >= 0 {
		return keys[at], nil
	}
	return address, doubt
}

// unlessEmail leaves a comparison of strings to the plain path when one is a
// declared email address, and the other may hold capitals.
func (e *Env) unlessEmail(n *node, test fastTest) fastTest {
	if test == nil || slices.ContainsFunc(n.args, func(arg *node) bool { return isLowerCase(arg.literal) }) {
		return test
	}
	paths, _ := e.pathsOf(n)
	paths = slices.DeleteFunc(paths, func(p *Path) bool { return len(p.keys) != 1 || p.Root != "args" && p.Root != "facts" })
	if len(paths) == 0 {
		return test
	}
	return func(in *Input) (bool, bool) {
		for _, p := range paths {
			if in.typeOf(p.Root, p.Name) == record.TypeEmail {
				return false, false
			}
		}
		return test(in)
	}
}

// isLowerCase reports whether there is a literal, and it holds no capital.
func isLowerCase(literal any) bool {
	switch literal := literal.(type) {
	case string:
		return literal == typed.LowerEmail(literal)
	case []any:
		return !slices.ContainsFunc(literal, func(item any) bool { return !isLowerCase(item) })
	}
	return literal != nil
}
