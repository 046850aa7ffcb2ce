package expr

import (
	"slices"
)

func (r *run) mismatch(a, b value) *Doubt {
	if a.from.root().op == opLiteral {
		a, b = b, a
	}
	describe := func(v, other value) string {
		if kindOf(v.v) == stringKind && kindOf(other.v) == timeKind {
			return "a string that is no time or date"
		}
		return kindOf(v.v).String()
	}
	if b.from.root().op == opLiteral {
		return r.fail("%s is %s, and is compared with %s", a.from, describe(a, b), describe(b, a)).doubt()
	}
	return r.fail("%s is %s, and is compared with %s, which is %s", a.from, describe(a, b), b.from, describe(b, a)).doubt()
}

func (r *run) equal(a, b value) Result {
	if doubt := a.doubt().Join(b.doubt()); doubt != nil {
		return Result{Doubt: doubt}
	}
	switch kindOf(a.v) & kindOf(b.v) {
	case listKind:
		x, y := a.v.([]any), b.v.([]any)
		if len(x) != len(y) {
			return Result{}
		}
		return r.equalParts(len(x), func(i int) (value, value) { return r.load(x[i], a.from.at(i)), r.load(y[i], b.from.at(i)) })
	case mapKind:
		return r.equalMaps(a, b)
	case optionalKind:
		x, y := a.v.(optional), b.v.(optional)
		if x.absent || y.absent {
			return Result{True: x.absent == y.absent}
		}
		return r.equal(x.value, y.value)
	case typeKind:
		return Result{True: isSameType(a.v.(kind), b.v.(kind))}
	case ipKind, cidrKind:
		return Result{True: a.v == b.v}
	case urlKind:
		r.cost += (textLength(a) + textLength(b)) * builtByteCost
		return Result{True: a.v.(address).String() == b.v.(address).String()}
	case stringKind:
		if !r.spend(itemCost + min(textLength(a), textLength(b))) {
			return Result{Doubt: r.stopped().doubt()}
		}
		return r.matchTexts(a, b, isSameText)
	}
	order, doubt := r.compare(a, b)
	return Result{doubt == nil && order == 0, doubt}
}

func (r *run) equalMaps(a, b value) Result {
	keys, doubt := r.keys(a)
	others, otherDoubt := r.keys(b)
	doubt = doubt.Join(otherDoubt)
	if doubt != nil || !slices.Equal(keys, others) {
		return Result{Doubt: doubt}
	}
	left, right := a.from.at(someEntry), b.from.at(someEntry)
	return r.equalParts(len(keys), func(i int) (value, value) {
		return r.load(entry(a.v, keys[i]), left), r.load(entry(b.v, keys[i]), right)
	})
}

// equalParts compares pairs. A pair that differs outweighs one that is absent,
// but not one of two types.
func (r *run) equalParts(count int, pair func(int) (value, value)) Result {
	var doubt *Doubt
	differs := false
	for i := range count {
		if !r.spend(stepCost) {
			return Result{Doubt: doubt.Join(r.stopped().doubt())}
		}
		result := r.equal(pair(i))
		differs, doubt = differs || result.False(), doubt.Join(result.Doubt)
	}
	if differs && doubt.Cause() != Error {
		return Result{}
	}
	return Result{doubt == nil, doubt}
}

// contains reports whether a list, which may be partial, holds item.
func (r *run) contains(list, item value) Result {
	if doubt := item.doubt(); doubt != nil {
		return Result{Doubt: doubt.Join(list.doubt())}
	}
	raws, doubt := known(list)
	text, isText := item.v.(string)
	isText = isText && !r.isRespelt(item) && !item.from.isName() && !list.from.isOfPrincipal("roles")
	for i, raw := range raws {
		if !r.spend(itemCost) {
			return Result{Doubt: doubt.Join(r.stopped().doubt())}
		}
		if other, ok := raw.(string); ok && isText && len(other) != len(text) {
			continue
		}
		result := r.equal(item, r.load(raw, list.from.at(i)))
		if result.True {
			return result
		}
		doubt = doubt.Join(result.Doubt)
	}
	return Result{Doubt: doubt}
}

func isIn(r *run, n *node, args []value) value {
	if kindOf(args[1].v) == listKind {
		return r.contains(args[1], args[0]).value()
	}
	return r.probe(args[1], args[0], n.args[0]).present().value()
}

func isEqual(r *run, _ *node, args []value) value { return r.equal(args[0], args[1]).value() }

func isUnequal(r *run, _ *node, args []value) value { return r.equal(args[0], args[1]).not().value() }
