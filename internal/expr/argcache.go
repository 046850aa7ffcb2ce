package expr

// cacheSlots is more than the arguments that most actions have.
const cacheSlots = 8

// An ArgCache lets the conditions of many rules find and parse an argument
// once. The zero value is ready to use, by one goroutine at a time. It must be
// reset before it serves other Args.
type ArgCache struct {
	slots [cacheSlots]cachedArg
}

type cachedArg struct {
	path             *Path
	isText, isNumber bool
	text             string
	number           number
}

// Reset forgets every argument.
func (c *ArgCache) Reset() { *c = ArgCache{} }

// arg returns the argument at a path of the form args.name.
func (c *ArgCache) arg(in *Input, p *Path) *cachedArg {
	slot := &c.slots[p.serial%cacheSlots]
	if slot.path != p {
		slot.fill(in, p)
	}
	return slot
}

func (a *cachedArg) fill(in *Input, p *Path) {
	v := in.Args[p.Name]
	a.path, a.isNumber = p, false
	a.text, a.isText = v.(string)
	if !a.isText {
		a.number, a.isNumber = numberOf(v)
	}
}

// compareArg is the fast path of args.name against a literal number.
func compareArg(p *Path, o ordering, literal number) fastTest {
	return func(in *Input) (bool, bool) {
		if in.Cache == nil {
			n, ok := numberOf(in.Args[p.Name])
			return ok && o.holds(n.compare(literal)), ok
		}
		arg := in.Cache.arg(in, p)
		switch { // comparing floats here spares a call, which would be most of the cost
		case !arg.isNumber:
			return false, false
		case arg.number.float > literal.float:
			return o&greater != 0, true
		case arg.number.float < literal.float:
			return o&less != 0, true
		}
		return o.holds(arg.number.compareNear(literal)), true
	}
}

// searchArg is the fast path of contains and its like, on args.name with a literal.
func searchArg(p *Path, search func(text, part string) bool, literal string) fastTest {
	return func(in *Input) (bool, bool) {
		if in.Cache == nil {
			text, ok := in.Args[p.Name].(string)
			return ok && search(text, literal), ok
		}
		arg := in.Cache.arg(in, p)
		return arg.isText && search(arg.text, literal), arg.isText
	}
}
