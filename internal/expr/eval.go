package expr

import (
	"fmt"
	"slices"
)

// A run is one evaluation on the plain path.
type run struct {
	in         *Input
	valuePaths []*Path
	locals     []value
	lets       map[*let]value // each is evaluated once, however often it is used
	patterns   map[patternKey]*pattern

	cost, maxCost int
	polledAt      int
	cancelled     bool
}

const wrongKind = "%s is %s, where %s is needed"

// fail returns an error. Its arguments are nodes, trails and kinds, never values.
func (r *run) fail(format string, args ...any) value {
	message := fmt.Sprintf(format, args...)
	r.cost += doubtCost + len(message)*builtByteCost
	return value{v: &Doubt{Error: message}}
}

// expect returns nil if v is decided, and of a wanted kind.
func (r *run) expect(v value, want kind) *Doubt {
	if doubt := v.doubt(); doubt != nil || kindOf(v.v)&want != 0 {
		return doubt
	}
	return r.fail(wrongKind, v.from, kindOf(v.v), want).doubt()
}

func (r *run) test(n *node) Result {
	v := r.eval(n)
	if holds, ok := v.v.(bool); ok {
		return Result{True: holds}
	}
	return Result{Doubt: r.expect(v, boolKind)}
}

func (r *run) eval(n *node) value {
	r.cost += stepCost
	v := r.compute(n)
	if v.from == nil {
		v.from = &n.origin
	} else if r.in.Numbers != nil && !n.isPath() {
		r.noteNumber(v)
	}
	return v
}

func (r *run) compute(n *node) value {
	switch n.op {
	case opLiteral:
		return r.load(n.literal, &n.origin)
	case opVariable:
		if n.variable.bit == effectsVariable {
			r.cost += len(r.in.Effects) * itemCost
		}
		return r.load(n.variable.read(r.in), &n.origin)
	case opLocal:
		return r.locals[n.slot]
	case opLet:
		return r.let(n.let)
	case opSelect:
		return r.selection(n)
	case opHas:
		return r.has(n.args[0]).value()
	case opAnd, opOr:
		return r.logic(n).value()
	case opChoice:
		switch choice := r.test(n.args[0]); {
		case choice.Doubt != nil:
			return choice.value()
		case choice.True:
			return r.eval(n.args[1])
		}
		return r.eval(n.args[2])
	case opList:
		return r.list(n)
	case opMap:
		return r.object(n)
	case opLoop:
		return r.loop(n)
	case opBind:
		return r.bind(n)
	}
	return r.call(n)
}

func (r *run) logic(n *node) Result {
	before := r.cost
	left := r.test(n.args[0])
	if left.Doubt == nil && left.True == (n.op == opOr) {
		return left
	}
	// Outside loops each side has the whole allowance, so that a side that
	// settles the matter does so even after one that is too costly.
	after := r.cost
	if len(r.locals) == 0 {
		r.cost, r.polledAt = before, r.polledAt-(after-before)
	}
	right := r.test(n.args[1])
	if left.Doubt == nil {
		r.cost = max(r.cost, after)
	}
	if n.op == opOr {
		return left.Or(right)
	}
	return left.And(right)
}

func (r *run) let(l *let) value {
	if v, ok := r.lets[l]; ok {
		return v
	}
	locals := r.locals
	r.locals = nil
	v := r.eval(l.expr.tree())
	r.locals = locals
	if r.lets == nil {
		r.lets = map[*let]value{}
	}
	r.lets[l] = v
	return v
}

// element evaluates what goes into a list or a map, and reports whether it does.
func (r *run) element(n *node) (value, bool) {
	if n.op != opIfPresent {
		return r.eval(n), true
	}
	v := r.eval(n.args[0])
	if doubt := r.expect(v, optionalKind); doubt != nil {
		return value{v: doubt}, true
	}
	return v.v.(optional).value, !v.v.(optional).absent
}

func (r *run) list(n *node) value {
	var doubt *Doubt
	items := make([]any, 0, len(n.args))
	for _, arg := range n.args {
		if item, present := r.element(arg); present {
			items, doubt = append(items, item), doubt.Join(item.doubt())
		}
	}
	return unlessDoubt(items, doubt)
}

func (r *run) object(n *node) value {
	var doubt *Doubt
	entries := make(map[string]any, len(n.args)/2)
	for pair := range slices.Chunk(n.args, 2) {
		key := r.eval(pair[0])
		item, present := r.element(pair[1])
		doubt = doubt.Join(r.expect(key, stringKind))
		if !r.spend(builtItemCost + textLength(key)) {
			return r.stopped()
		}
		if !present {
			continue
		}
		name, _ := key.v.(string)
		doubt = doubt.Join(item.doubt())
		if doubt == nil && entries[name] != nil {
			doubt = r.fail("%s repeats a key of a map", key.from).doubt()
		}
		entries[name] = item
	}
	return unlessDoubt(entries, doubt)
}

func unlessDoubt(v any, doubt *Doubt) value {
	if doubt != nil {
		return value{v: doubt}
	}
	return value{v: v}
}
