package expr

import (
	"math/bits"
)

// A calculation gives a result, or words that say why there is none.
type calculation func(a, b number) (number, string)

var calculations = map[string]calculation{"+": add, "-": subtract, "*": multiply, "/": divide, "%": remainder}

const (
	overflows = "overflows 64 bits"
	byZero    = "is a division by zero"
)

func add(a, b number) (number, string) {
	switch {
	case a.wide() || b.wide():
		return number{}, overflows
	case !a.whole || !b.whole:
		return bounded(floating(a.float + b.float))
	case a.negative == b.negative:
		sum, carry := bits.Add64(a.magnitude, b.magnitude, 0)
		n, fits := signed(a.negative, sum)
		return bounded(n, fits && carry == 0)
	case a.magnitude < b.magnitude:
		a, b = b, a
	}
	return bounded(signed(a.negative, a.magnitude-b.magnitude))
}

func subtract(a, b number) (number, string) {
	if b.wide() {
		return number{}, overflows
	}
	b.float, b.negative = -b.float, !b.negative
	return add(a, b)
}

func multiply(a, b number) (number, string) {
	if !a.whole || !b.whole {
		return bounded(floating(a.float * b.float))
	}
	high, low := bits.Mul64(a.magnitude, b.magnitude)
	n, fits := signed(a.negative != b.negative, low)
	return bounded(n, fits && high == 0)
}

func divide(a, b number) (number, string) {
	switch {
	case b.float == 0:
		return number{}, byZero
	case a.whole && b.whole && a.magnitude%b.magnitude == 0:
		return bounded(signed(a.negative != b.negative, a.magnitude/b.magnitude))
	}
	return bounded(floating(a.float / b.float))
}

func remainder(a, b number) (number, string) {
	switch {
	case !a.whole || !b.whole:
		return number{}, "needs two integers of at most 64 bits"
	case b.magnitude == 0:
		return number{}, byZero
	}
	return bounded(signed(a.negative, a.magnitude%b.magnitude))
}

func bounded(n number, ok bool) (number, string) {
	if !ok || n.wide() {
		return number{}, overflows
	}
	return n, ""
}

func calculate(r *run, n *node, args []value) value {
	a, b := integer(0), args[len(args)-1].v.(number)
	if len(args) == 2 {
		a = args[0].v.(number)
	}
	result, fault := calculations[n.name](a, b)
	if fault != "" {
		return r.fail("%s %s%s", n, fault, sourcesOf(n, args))
	}
	return value{v: result}
}

// rounding returns a function such as math.ceil, which leaves an integer exact.
func rounding(round func(float64) float64) function {
	return func(_ *run, _ *node, args []value) value {
		n := args[0].v.(number)
		if !n.whole && !n.wide() {
			n, _ = floating(round(n.float))
		}
		return value{v: n}
	}
}

// extreme returns math.least for -1, and math.greatest for 1.
func extreme(side int) function {
	return func(r *run, n *node, args []value) value {
		if kindOf(args[0].v) != listKind {
			return args[0]
		}
		items, doubt := r.items(args[0])
		if doubt != nil {
			return value{v: doubt}
		}
		if len(items) == 0 {
			return r.fail("%s is empty, so %s has no value", args[0].from, n.name)
		}
		best := items[0]
		for _, item := range items {
			if doubt := r.expect(item, numberKind); doubt != nil {
				return value{v: doubt}
			}
			if item.v.(number).compare(best.v.(number)) == side {
				best = item
			}
		}
		return best
	}
}
