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

// speller returns what gives the strings of a type their one spelling, or nil.
// Whatever such a value is compared with is spelt in the same way.
func speller(t record.Type) func(string) string {
	switch t {
	case record.TypeEmail:
		return typed.LowerEmail
	case record.TypePhone:
		return typed.CompactPhone
	}
	return nil
}

func (r *run) isRespelt(v value) bool { return speller(r.declaredType(v)) != nil }

// texts returns two strings as they are compared.
func (r *run) texts(a, b value) (string, string) {
	first, second := a.v.(string), b.v.(string)
	for _, v := range []value{a, b} {
		if spell := speller(r.declaredType(v)); spell != nil {
			r.cost += len(first) + len(second)
			return spell(first), spell(second)
		}
	}
	return first, second
}

// respeltKey returns the key of m that is the wanted one in some spelling.
func (r *run) respeltKey(m, wanted value) (string, *Doubt) {
	text, spell := wanted.v.(string), speller(r.declaredType(wanted))
	if m.doubt() != nil || r.hasAbsentFacts(m) || entry(m.v, text) != nil {
		return text, nil
	}
	keys, doubt := r.keys(m)
	if at := slices.IndexFunc(keys, func(key string) bool { return spell(key) == text }); at >= 0 {
		return keys[at], nil
	}
	return text, doubt
}

// unlessRespelt leaves a comparison of strings to the plain path when one is a
// declared email address or phone number, and the other may be spelt otherwise.
func (e *Env) unlessRespelt(n *node, test fastTest) fastTest {
	if test == nil || slices.ContainsFunc(n.args, func(arg *node) bool { return hasOneSpelling(arg.literal) }) {
		return test
	}
	paths, _ := e.pathsOf(n)
	paths = slices.DeleteFunc(paths, func(p *Path) bool { return len(p.keys) != 1 || p.Root != "args" && p.Root != "facts" })
	if len(paths) == 0 {
		return test
	}
	return func(in *Input) (bool, bool) {
		for _, p := range paths {
			if speller(in.typeOf(p.Root, p.Name)) != nil {
				return false, false
			}
		}
		return test(in)
	}
}

// hasOneSpelling reports whether there is a literal, and no speller would change it.
func hasOneSpelling(literal any) bool {
	switch literal := literal.(type) {
	case string:
		return literal == typed.LowerEmail(typed.CompactPhone(literal))
	case []any:
		return !slices.ContainsFunc(literal, func(item any) bool { return !hasOneSpelling(item) })
	}
	return literal != nil
}
