package expr

import (
	"slices"
	"strconv"
)

// maxNumbersRead bounds what one long list can add to a record.
const maxNumbersRead = 32

// NumbersRead gathers the numbers under args and facts that evaluations read by
// way of a loop or a computed key, and so at none of [Expr.ValuePaths]. The zero
// value is ready to use, by one goroutine at a time.
type NumbersRead struct {
	// List holds the first 32 that differ, in the order in which they were read.
	List []NumberRead
}

// A NumberRead is a number and where it was found.
type NumberRead struct {
	// Root is args or facts.
	Root string
	// Name is the argument or the fact. It may be the text of a computed key,
	// so it serves to find a declaration, and must not go on record.
	Name string
	// Path holds no text but the policy's, as in facts.cards[…].balance.
	Path string
	// Value is a number as [Expr.Value] gives it.
	Value any
}

// Reset empties the list, and keeps its memory.
func (n *NumbersRead) Reset() {
	clear(n.List)
	n.List = n.List[:0]
}

// noteNumber adds v to Input.Numbers if it belongs there.
func (r *run) noteNumber(v value) {
	read := r.in.Numbers
	if read == nil || len(read.List) >= maxNumbersRead || v.from.parent == nil {
		return
	}
	n, isNumber := v.v.(number)
	if !isNumber {
		return
	}
	first := v.from
	for first.parent.parent != nil {
		first = first.parent
	}
	if !first.parent.isVariable("args") && !first.parent.isVariable("facts") {
		return
	}
	found := NumberRead{first.parent.node.name, first.key, v.from.masked(), n.exact()}
	isConstant := slices.ContainsFunc(r.valuePaths, func(p *Path) bool { return p.Text == found.Path })
	if !isConstant && !slices.Contains(read.List, found) {
		read.List = append(read.List, found)
	}
}

// masked is String with […] for each key that the policy does not spell out.
func (t *trail) masked() string {
	switch {
	case t.parent == nil:
		return t.node.name
	case t.node != nil && t.node.op == opLiteral:
		return t.parent.masked() + t.node.asKey()
	case t.node == nil && t.index >= 0:
		return t.parent.masked() + "[" + strconv.Itoa(t.index) + "]"
	}
	return t.parent.masked() + "[…]"
}
