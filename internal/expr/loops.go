package expr

import "iter"

// A loop is the signature of one of CEL's macros that bind a name.
type loop struct {
	over, body kind
	result     func(item, body *sort) *sort
}

var loops = map[string]loop{
	"all":        {listKind | mapKind, boolKind, givesBool},
	"exists":     {listKind | mapKind, boolKind, givesBool},
	"exists_one": {listKind | mapKind, boolKind, givesBool},
	"existsOne":  {listKind | mapKind, boolKind, givesBool},
	"filter":     {listKind | mapKind, boolKind, func(item, _ *sort) *sort { return listOf(item) }},
	"map":        {listKind | mapKind, anyKind, func(_, body *sort) *sort { return listOf(body) }},
	"sortBy":     {listKind, orderedKind, func(item, _ *sort) *sort { return listOf(item) }},
	"optMap":     {optionalKind, anyKind, func(_, body *sort) *sort { return optionalOf(body) }},
	"optFlatMap": {optionalKind, optionalKind, func(_, body *sort) *sort { return body }},
}

func givesBool(_, _ *sort) *sort { return boolSort }

func (r *run) loop(n *node) value {
	over := r.eval(n.args[0])
	if want := loops[n.name].over; kindOf(over.v)&want == 0 {
		return value{v: r.expect(over, want)}
	}
	r.locals = append(r.locals, value{})
	defer func() { r.locals = r.locals[:len(r.locals)-1] }()
	switch n.name {
	case "all":
		return r.find(over, n.args[2], false).not().value()
	case "exists":
		return r.find(over, n.args[2], true).value()
	case "optMap", "optFlatMap":
		return r.mapOptional(n, over)
	case "sortBy":
		return r.sortBy(over, n.args[2])
	case "filter":
		return unlessDoubt(r.collect(over, n.args[2], nil))
	case "map":
		if len(n.args) == 4 {
			return unlessDoubt(r.collect(over, n.args[2], n.args[3]))
		}
		return unlessDoubt(r.collect(over, nil, n.args[2]))
	}
	matches, doubt := r.collect(over, n.args[2], nil)
	return unlessDoubt(len(matches) == 1, doubt)
}

// each binds the innermost name to each item of a list or key of a map, and
// yields it. What keeps it from reaching them all is joined to doubt.
func (r *run) each(over value, doubt **Doubt) iter.Seq[value] {
	return func(yield func(value) bool) {
		var raws []any
		var unreached *Doubt
		var from *trail
		if kindOf(over.v) == mapKind {
			var keys []string
			keys, unreached = r.keys(over)
			raws, from = boxed(keys), over.from.at(someKey)
		} else {
			raws, unreached = known(over)
		}
		*doubt = (*doubt).Join(unreached)
		for i, raw := range raws {
			if !r.spend(stepCost) {
				*doubt = (*doubt).Join(r.stopped().doubt())
				return
			}
			item := value{v: raw, from: from}
			if from == nil {
				item = r.load(raw, over.from.at(i))
			}
			if r.locals[len(r.locals)-1] = item; !yield(item) {
				return
			}
		}
	}
}

// find reports whether body gives want for some item.
func (r *run) find(over value, body *node, want bool) Result {
	var doubt *Doubt
	for range r.each(over, &doubt) {
		result := r.test(body)
		if result.Doubt == nil && result.True == want {
			return Result{True: true}
		}
		doubt = doubt.Join(result.Doubt)
	}
	return Result{Doubt: doubt}
}

// collect lists what transform gives for each item that passes filter. Either may be nil.
func (r *run) collect(over value, filter, transform *node) ([]any, *Doubt) {
	var doubt *Doubt
	items := []any{}
	for item := range r.each(over, &doubt) {
		if filter != nil {
			passes := r.test(filter)
			if doubt = doubt.Join(passes.Doubt); !passes.True {
				continue
			}
		}
		if transform != nil {
			item = r.eval(transform)
		}
		r.cost += builtItemCost
		items, doubt = append(items, item), doubt.Join(item.doubt())
	}
	return items, doubt
}

func (r *run) sortBy(list value, key *node) value {
	keys, doubt := r.collect(list, nil, key)
	if doubt != nil {
		return value{v: doubt}
	}
	return r.sorted(list, value{v: keys, from: list.from})
}

func (r *run) mapOptional(n *node, over value) value {
	item := over.v.(optional).value
	if item.absent {
		return over
	}
	r.locals[len(r.locals)-1] = item
	mapped := r.eval(n.args[2])
	if n.name == "optFlatMap" {
		return unlessDoubt(mapped.v, r.expect(mapped, optionalKind))
	}
	return unlessDoubt(optional{mapped}, mapped.doubt())
}
