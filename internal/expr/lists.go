package expr

import (
	"slices"
)

// carry appends list[start:end] to items, each with its trail, so that a
// message about one can still name its path. An absent item stays absent.
func (r *run) carry(items []any, list value, start, end int) []any {
	for i, raw := range list.v.([]any)[start:end] {
		items = append(items, r.load(raw, list.from.at(start+i)))
	}
	return items
}

func length(list value) int { return len(list.v.([]any)) }

func appendLists(r *run, _ *node, args []value) value {
	a, b := args[0], args[1]
	if !r.spend(product(length(a)+length(b), builtItemCost)) {
		return r.stopped()
	}
	return value{v: r.carry(r.carry(make([]any, 0, length(a)+length(b)), a, 0, length(a)), b, 0, length(b))}
}

func numbersBelow(r *run, _ *node, args []value) value {
	count, _ := args[0].v.(number).index()
	if !r.spend(product(count, builtItemCost)) {
		return r.stopped()
	}
	items := make([]any, count)
	for i := range items {
		items[i] = i
	}
	return value{v: items}
}

func slice(r *run, n *node, args []value) value {
	start, _ := args[1].v.(number).index()
	end, _ := args[2].v.(number).index()
	if start > end || end > length(args[0]) {
		return r.fail("%s is out of range%s", n, sourcesOf(n, args))
	}
	if !r.spend(product(end-start, builtItemCost)) {
		return r.stopped()
	}
	return value{v: r.carry(nil, args[0], start, end)}
}

func reverseList(r *run, _ *node, args []value) value {
	if !r.spend(product(length(args[0]), builtItemCost)) {
		return r.stopped()
	}
	items := r.carry(nil, args[0], 0, length(args[0]))
	slices.Reverse(items)
	return value{v: items}
}

func flatten(r *run, _ *node, args []value) value {
	depth := 1
	if len(args) == 2 {
		depth, _ = args[1].v.(number).index()
	}
	return unlessDoubt(r.flatten(nil, args[0], depth))
}

func (r *run) flatten(flat []any, list value, depth int) ([]any, *Doubt) {
	items, doubt := r.items(list)
	for _, item := range items {
		if doubt != nil {
			break
		}
		if depth > 0 && kindOf(item.v) == listKind {
			flat, doubt = r.flatten(flat, item, depth-1)
		} else {
			flat = append(flat, item)
		}
	}
	return flat, doubt
}

func sortList(r *run, _ *node, args []value) value { return r.sorted(args[0], args[0]) }

// sorted orders the items of a list by the keys at the same positions.
func (r *run) sorted(list, by value) value {
	keys, doubt := r.items(by)
	if doubt != nil {
		return value{v: doubt}
	}
	keys, doubt = r.sortKeys(keys)
	positions := make([]int, len(keys))
	for i := range positions {
		positions[i] = i
	}
	slices.SortStableFunc(positions, func(a, b int) (order int) {
		if doubt == nil {
			order, doubt = r.compare(keys[a], keys[b])
		}
		return order
	})
	items := make([]any, 0, len(keys))
	for _, i := range positions {
		items = r.carry(items, list, i, i+1)
	}
	return unlessDoubt(items, doubt)
}
