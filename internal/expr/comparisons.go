package expr

import "slices"

// A Comparison is a literal string that an expression compares a value with,
// by ==, != or in, or looks for in it.
type Comparison struct {
	// Subject is the value, such as args.method.
	Subject string
	// OfKind means that the value is an effect's kind.
	OfKind bool
	Text   string
	// Partial means that Text is only looked for in the value.
	Partial bool
	// Offset is where Text stands in the source, or -1 if it stands in a let.
	Offset int
}

// Comparisons lists those of x and of the lets that it depends on.
func (x *Expr) Comparisons() []Comparison {
	found := comparisonsIn(x.env.tree(x.src), nil)
	for _, l := range x.allLets() {
		for _, compared := range comparisonsIn(l.expr.tree(), nil) {
			compared.Offset = -1
			found = append(found, compared)
		}
	}
	return found
}

// comparisonsIn is given the names that the loops around n bind to effects.
func comparisonsIn(n *node, effects []string) (found []Comparison) {
	switch {
	case n.op == opLoop && n.args[0].op == opVariable && n.args[0].name == "effects":
		effects = append(slices.Clip(effects), n.args[n.names].name)
	case n.op != opCall:
	case n.name == "==" || n.name == "!=":
		found = append(comparisonsOf(n.args[0], n.args[1:], false, effects), comparisonsOf(n.args[1], n.args[:1], false, effects)...)
	case n.name == "in" && (n.args[1].op == opList || kindOf(n.args[1].literal) == listKind):
		found = comparisonsOf(n.args[0], n.args[1].args, false, effects)
	case searches[n.name] != nil:
		found = comparisonsOf(n.args[0], n.args[1:], true, effects)
	}
	for _, arg := range n.args {
		found = append(found, comparisonsIn(arg, effects)...)
	}
	return found
}

func comparisonsOf(subject *node, others []*node, partial bool, effects []string) (found []Comparison) {
	_, key, fallback := defaulted(subject)
	if key != nil {
		subject = subject.args[0]
	}
	ofKind := effectFieldOf(subject) == effectFields["kind"] ||
		subject.op == opSelect && subject.args[1].literal == "kind" && slices.Contains(effects, subject.args[0].name)
	for _, other := range others {
		if text, ok := other.literal.(string); ok && fallback != text && (ofKind || subject.isPath()) {
			found = append(found, Comparison{subject.String(), ofKind, text, partial, other.offset})
		}
	}
	return found
}
