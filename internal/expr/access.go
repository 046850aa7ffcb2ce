package expr

import (
	"maps"
	"slices"

	"github.com/rungs/rungs/record"
)

// containersFor returns what can be selected from with a key of the given kinds.
func containersFor(key kind) (containers kind) {
	if key&stringKind != 0 {
		containers |= mapKind
	}
	if key&numberKind != 0 {
		containers |= listKind
	}
	return containers
}

func (r *run) selection(n *node) value {
	from, key := r.eval(n.args[0]), r.eval(n.args[1])
	wrapped, chained := from.v.(optional)
	if chained {
		from = wrapped.value
	}
	if !chained && !n.optional {
		return r.member(from, key, n.args[1])
	}
	// The ? covers what comes after it, and no more.
	if from.absent && !chained {
		return value{v: from.doubt().Join(key.doubt())}
	}
	return maybe(r.probe(from, key, n.args[1]))
}

func (r *run) has(n *node) Result {
	from := r.eval(n.args[0])
	if wrapped, ok := from.v.(optional); ok {
		from = wrapped.value
	}
	return r.probe(from, r.eval(n.args[1]), n.args[1]).present()
}

func (v value) present() Result {
	if v.absent {
		return Result{}
	}
	return Result{v.doubt() == nil, v.doubt()}
}

// probe is member, except that an empty field of an effect is absent.
func (r *run) probe(from, key value, keyNode *node) value {
	v := r.member(from, key, keyNode)
	if _, ok := from.v.(*Effect); ok && isZero(v.v) {
		return r.nothing(v.from)
	}
	return v
}

// member selects a key of a map or a position in a list.
func (r *run) member(from, key value, keyNode *node) value {
	if doubt := r.expect(key, stringKind|numberKind); doubt != nil {
		return value{v: from.doubt().Join(doubt)}
	}
	if from.undecided() {
		return from
	}
	if want := containersFor(kindOf(key.v)); kindOf(from.v)&want == 0 {
		if keyNode.op != opLiteral {
			return r.fail("%s is %s, and its key %s is %s", from.from, kindOf(from.v), key.from, kindOf(key.v))
		}
		return r.fail(wrongKind, from.from, kindOf(from.v), want)
	}
	to := &trail{parent: from.from, node: keyNode}
	if name, ok := key.v.(string); ok {
		var doubt *Doubt
		if r.isRespelt(key) {
			name, doubt = r.respeltKey(from, key)
		}
		if doubt != nil {
			return value{v: doubt}
		}
		return r.field(from, name, to)
	}
	index, ok := key.v.(number).index()
	if !ok {
		return r.fail("%s is not a position in a list, which is an integer from 0 up", key.from)
	}
	return r.position(from, index, to)
}

func (r *run) field(from value, name string, to *trail) value {
	r.cost += len(name)
	to.key = name
	if fact, ok := from.v.(*keyedFact); ok {
		raw, doubt := fact.source.Entry(fact.name, name)
		return r.answer(raw, doubt, to)
	}
	raw := entry(from.v, name)
	if raw == nil && r.hasAbsentFacts(from) {
		return r.absentFact(name, to)
	}
	return r.answer(raw, nil, to)
}

func (r *run) position(from value, index int, to *trail) value {
	list, _ := from.v.([]any)
	if p, ok := from.v.(partial); ok {
		if index >= p.placed {
			return value{v: p.doubt}
		}
		list = p.known
	}
	if index >= len(list) {
		return r.nothing(to)
	}
	return r.load(list[index], to)
}

// nothing is a value that is not there: missing if the caller could supply it,
// and otherwise an error.
func (r *run) nothing(at *trail) value {
	if at.supplied() {
		return r.missing(at)
	}
	return value{v: r.fail("%s does not exist", at).v, from: at, absent: true}
}

// entry returns what a map of any type holds under a key, or nil.
func entry(m any, key string) any {
	switch m := m.(type) {
	case map[string]any:
		return m[key]
	case map[string]string:
		if v, ok := m[key]; ok {
			return v
		}
	case *record.Principal:
		return principalField(m, key)
	case *Effect:
		return m.field(key)
	}
	return nil
}

// keys returns the keys of a map whose values are not null, in order.
func (r *run) keys(m value) ([]string, *Doubt) {
	var keys []string
	if r.cost > r.maxCost {
		return nil, tooCostly
	}
	if r.hasAbsentFacts(m) {
		return nil, factsUsedWhole
	}
	switch m := m.v.(type) {
	case *keyedFact:
		return nil, m.whole
	case map[string]any:
		keys = slices.Collect(maps.Keys(m))
	case map[string]string:
		keys = slices.Collect(maps.Keys(m))
	case *record.Principal:
		keys = slices.Collect(maps.Keys(principalType.fields))
	case *Effect:
		keys = slices.Collect(maps.Keys(effectFields))
	}
	cost := product(len(keys), builtItemCost)
	for _, key := range keys {
		cost += len(key)
	}
	if !r.spend(cost) {
		return nil, r.stopped().doubt()
	}
	slices.Sort(keys)
	return slices.DeleteFunc(keys, func(key string) bool { return entry(m.v, key) == nil }), nil
}

// known returns the members of a list that are known, and the doubt about the rest.
func known(list value) ([]any, *Doubt) {
	if p, ok := list.v.(partial); ok {
		return p.known, p.doubt
	}
	return list.v.([]any), nil
}

// items loads every item of a list, and joins the doubts about them.
func (r *run) items(list value) ([]value, *Doubt) {
	raws, doubt := known(list)
	if !r.spend(product(len(raws), builtItemCost)) {
		return nil, r.stopped().doubt()
	}
	items := make([]value, len(raws))
	for i, raw := range raws {
		items[i] = r.load(raw, list.from.at(i))
		doubt = doubt.Join(items[i].doubt())
	}
	return items, doubt
}
