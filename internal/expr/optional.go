package expr

func some(_ *run, _ *node, args []value) value { return value{v: optional{args[0]}} }

func none(r *run, n *node, _ []value) value { return value{v: optional{r.nothing(&n.origin)}} }

func someUnlessZero(r *run, n *node, args []value) value {
	if isZero(args[0].v) {
		return none(r, n, nil)
	}
	return some(r, n, args)
}

func hasValue(_ *run, _ *node, args []value) value { return value{v: !args[0].v.(optional).absent} }

func valueOf(_ *run, _ *node, args []value) value {
	v := args[0].v.(optional).value
	v.absent = false
	return v
}

// fallback is or and orValue, which are called only on an empty optional.
func fallback(_ *run, _ *node, args []value) value { return args[1] }

func first(r *run, _ *node, args []value) value { return r.optionalItem(args[0], 0) }

func last(r *run, _ *node, args []value) value {
	return r.optionalItem(args[0], max(len(args[0].v.([]any))-1, 0))
}

func (r *run) optionalItem(list value, index int) value {
	return maybe(r.position(list, index, list.from.at(index)))
}

// maybe makes an optional of a value that is there or absent, and not of one in doubt.
func maybe(v value) value {
	if v.undecided() && !v.absent {
		return v
	}
	return value{v: optional{v}}
}

func unwrap(r *run, _ *node, args []value) value {
	items, doubt := r.items(args[0])
	present := []any{}
	for _, item := range items {
		if o, ok := item.v.(optional); !ok {
			doubt = doubt.Join(r.expect(item, optionalKind))
		} else if !o.absent {
			present = append(present, o.value)
		}
	}
	return unlessDoubt(present, doubt)
}
