package expr

func distinct(r *run, _ *node, args []value) value {
	items, doubt := r.items(args[0])
	var unique []any
	var seen index
	for _, item := range items {
		found, sure := seen.holds(r, item)
		if !sure && doubt == nil {
			result := r.contains(value{v: unique, from: args[0].from}, item)
			found, doubt = result.True, result.Doubt
		}
		if !found {
			unique = append(unique, item)
			seen.add(r, item)
		}
	}
	return unlessDoubt(unique, doubt)
}

// An index answers at once for a list of only strings or only integers, which
// keeps the set functions linear.
type index struct {
	members map[any]bool
	kinds   kind
}

// indexKind returns anyKind for a value that cannot be a key of an index.
func (r *run) indexKind(v value) kind {
	if n, ok := v.v.(number); ok && n.whole {
		return numberKind
	}
	if _, ok := v.v.(string); ok && !r.isRespelt(v) && !v.from.isName() {
		return stringKind
	}
	return anyKind
}

func (x *index) add(r *run, v value) {
	x.kinds |= r.indexKind(v)
	if x.kinds == anyKind || !r.spend(textLength(v)) {
		x.kinds = anyKind
		return
	}
	if x.members == nil {
		x.members = map[any]bool{}
	}
	x.members[v.v] = true
}

func (x *index) holds(r *run, v value) (found, sure bool) {
	if x.kinds == anyKind || x.kinds != r.indexKind(v) || !r.spend(textLength(v)) {
		return false, false
	}
	return x.members[v.v], true
}

// anyMember reports whether some item of part is in whole, or, if want is
// false, whether some item is not.
func (r *run) anyMember(part, whole value, want bool) Result {
	members, _ := r.items(whole)
	items, doubt := r.items(part)
	if !r.spend(0) {
		return Result{Doubt: r.stopped().doubt()}
	}
	var set index
	for _, member := range members {
		set.add(r, member)
	}
	for _, item := range items {
		var result Result
		switch found, sure := set.holds(r, item); {
		case !sure:
			result = r.contains(whole, item)
		case found:
			result.True = true
		default:
			result.Doubt = whole.doubt()
		}
		if result.Doubt == nil && result.True == want {
			return Result{True: true}
		}
		doubt = doubt.Join(result.Doubt)
	}
	return Result{Doubt: doubt}
}

func setContains(r *run, _ *node, args []value) value {
	return r.anyMember(args[1], args[0], false).not().value()
}

func setIntersects(r *run, _ *node, args []value) value {
	return r.anyMember(args[0], args[1], true).value()
}

func setEquivalent(r *run, _ *node, args []value) value {
	return r.anyMember(args[0], args[1], false).Or(r.anyMember(args[1], args[0], false)).not().value()
}
