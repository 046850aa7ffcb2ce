package expr

import "iter"

// A loop is the signature of one of CEL's macros that bind a name.
type loop struct {
	over, body kind
	// names lists how many names it can bind. Two are a position or a key, and its value.
	names []int
	// filters means that a condition may come before the body.
	filters bool
	result  func(item, body *staticType) *staticType
}

const collectionKind = listKind | mapKind

var (
	oneName, twoNames = []int{1}, []int{2}

	quantifier = loop{collectionKind, boolKind, []int{1, 2}, false, func(_, _ *staticType) *staticType { return boolType }}
)

var loops = map[string]loop{
	"all": quantifier, "exists": quantifier, "exists_one": quantifier, "existsOne": quantifier,

	"filter":            {collectionKind, boolKind, oneName, false, listOfItems},
	"map":               {collectionKind, anyKind, oneName, true, listOfBodies},
	"sortBy":            {listKind, orderedKind, oneName, false, listOfItems},
	"transformList":     {collectionKind, anyKind, twoNames, true, listOfBodies},
	"transformMap":      {mapKind, anyKind, twoNames, true, func(_, body *staticType) *staticType { return &staticType{kinds: mapKind, item: body} }},
	"transformMapEntry": {collectionKind, mapKind, twoNames, true, func(_, _ *staticType) *staticType { return mapType }},
	"optMap":            {optionalKind, anyKind, oneName, false, func(_, body *staticType) *staticType { return optionalOf(body) }},
	"optFlatMap":        {optionalKind, optionalKind, oneName, false, func(_, body *staticType) *staticType { return body }},
}

func listOfItems(item, _ *staticType) *staticType { return listOf(item) }

func listOfBodies(_, body *staticType) *staticType { return listOf(body) }

// loopParts returns the condition of a loop, which may be nil, and its body.
func (n *node) loopParts() (filter, body *node) {
	rest := n.args[1+n.names:]
	if len(rest) == 2 {
		return rest[0], rest[1]
	}
	return nil, rest[0]
}

func (r *run) loop(n *node) value {
	over := r.eval(n.args[0])
	if want := loops[n.name].over; kindOf(over.v)&want == 0 {
		return value{v: r.expect(over, want)}
	}
	r.locals = append(r.locals, make([]value, n.names)...)
	defer func() { r.locals = r.locals[:len(r.locals)-n.names] }()
	filter, body := n.loopParts()
	switch n.name {
	case "all":
		return r.find(n, over, false).not().value()
	case "exists":
		return r.find(n, over, true).value()
	case "optMap", "optFlatMap":
		return r.mapOptional(n, over)
	case "sortBy":
		return r.sortBy(n, over)
	case "filter":
		return unlessDoubt(r.collect(n, over, body, nil))
	case "map", "transformList":
		return unlessDoubt(r.collect(n, over, filter, body))
	case "transformMap", "transformMapEntry":
		return unlessDoubt(r.collectMap(n, over))
	}
	matches, doubt := r.collect(n, over, body, nil)
	return unlessDoubt(len(matches) == 1, doubt)
}

// bind evaluates cel.bind(name, value, body).
func (r *run) bind(n *node) value {
	bound := r.eval(n.args[1])
	r.locals = append(r.locals, bound)
	defer func() { r.locals = r.locals[:len(r.locals)-1] }()
	return r.eval(n.args[2])
}

// each binds the names of a loop for each item of a list or key of a map, and
// yields that. What keeps it from reaching them all is joined to doubt.
func (r *run) each(n *node, over value, doubt **Doubt) iter.Seq[value] {
	return func(yield func(value) bool) {
		var raws []any
		var unreached *Doubt
		var keyTrail *trail
		if kindOf(over.v) == mapKind {
			var keys []string
			keys, unreached = r.keys(over)
			raws, keyTrail = boxed(keys), over.from.at(someKey)
		} else {
			raws, unreached = known(over)
		}
		*doubt = (*doubt).Join(unreached)
		for i, raw := range raws {
			if !r.spend(stepCost) {
				*doubt = (*doubt).Join(r.stopped().doubt())
				return
			}
			item := value{v: raw, from: keyTrail}
			if keyTrail == nil {
				item = r.load(raw, over.from.at(i))
			}
			if n.names == 2 {
				r.bindPair(n, over, i, item)
			} else {
				r.locals[len(r.locals)-1] = item
			}
			if !yield(item) {
				return
			}
		}
	}
}

// bindPair binds a key and its value, or a position and its item.
func (r *run) bindPair(n *node, over value, position int, item value) {
	pair := r.locals[len(r.locals)-2:]
	if kindOf(over.v) == mapKind {
		pair[0], pair[1] = item, r.field(over, item.v.(string), over.from.at(someEntry))
		return
	}
	pair[0], pair[1] = value{v: integer(position), from: &n.args[1].origin}, item
	if p, ok := over.v.(partial); ok && position >= p.placed {
		pair[0].v = p.doubt
	}
}

// find reports whether the body of a loop gives want for some item.
func (r *run) find(n *node, over value, want bool) Result {
	var doubt *Doubt
	_, body := n.loopParts()
	for range r.each(n, over, &doubt) {
		result := r.test(body)
		if result.Doubt == nil && result.True == want {
			return Result{True: true}
		}
		doubt = doubt.Join(result.Doubt)
	}
	return Result{Doubt: doubt}
}

// passes tests a filter, which may be nil, and joins what it doubts to doubt.
func (r *run) passes(filter *node, doubt **Doubt) bool {
	if filter == nil {
		return true
	}
	result := r.test(filter)
	*doubt = (*doubt).Join(result.Doubt)
	return result.True
}

// collect lists what transform gives for each item that passes filter. Either may be nil.
func (r *run) collect(n *node, over value, filter, transform *node) ([]any, *Doubt) {
	var doubt *Doubt
	items := []any{}
	for item := range r.each(n, over, &doubt) {
		if !r.passes(filter, &doubt) {
			continue
		}
		if transform != nil {
			item = r.eval(transform)
		}
		r.cost += builtItemCost
		items, doubt = append(items, item), doubt.Join(item.doubt())
	}
	return items, doubt
}

// collectMap is transformMap and transformMapEntry.
func (r *run) collectMap(n *node, over value) (map[string]any, *Doubt) {
	var doubt *Doubt
	entries := map[string]any{}
	filter, body := n.loopParts()
	for key := range r.each(n, over, &doubt) {
		if !r.passes(filter, &doubt) {
			continue
		}
		item := r.eval(body)
		r.cost += builtItemCost
		if n.name == "transformMap" {
			entries[key.v.(string)], doubt = item, doubt.Join(item.doubt())
		} else {
			doubt = doubt.Join(r.merge(entries, item))
		}
	}
	return entries, doubt
}

// merge adds the entries of m, whose keys must be new.
func (r *run) merge(entries map[string]any, m value) *Doubt {
	if doubt := r.expect(m, mapKind); doubt != nil {
		return doubt
	}
	keys, doubt := r.keys(m)
	for _, key := range keys {
		if entries[key] != nil {
			return r.fail("%s repeats a key of a map", m.from).doubt()
		}
		entries[key] = r.field(m, key, m.from.at(someEntry))
	}
	return doubt
}

func (r *run) sortBy(n *node, list value) value {
	keys, doubt := r.collect(n, list, nil, n.args[2])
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
