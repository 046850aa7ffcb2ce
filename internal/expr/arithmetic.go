package expr

import "math/bits"

// A calculation gives a result, or words that say why there is none. Each tries
// 64-bit integers first, and leaves all else to calculateDecimal.
type calculation func(a, b number) (number, string)

var calculations = map[string]calculation{"+": add, "-": subtract, "*": multiply, "/": divide, "%": remainder}

const byZero = "is a division by zero"

func add(a, b number) (number, string) {
	if !a.whole || !b.whole {
		return calculateDecimal('+', a, b)
	}
	if a.magnitude < b.magnitude {
		a, b = b, a
	}
	magnitude, carry := a.magnitude-b.magnitude, uint64(0)
	if a.negative == b.negative {
		magnitude, carry = bits.Add64(a.magnitude, b.magnitude, 0)
	}
	if n, fits := signed(a.negative, magnitude); fits && carry == 0 {
		return n, ""
	}
	return calculateDecimal('+', a, b)
}

func subtract(a, b number) (number, string) { return add(a, b.negated()) }

func multiply(a, b number) (number, string) {
	high, low := bits.Mul64(a.magnitude, b.magnitude)
	if n, fits := signed(a.negative != b.negative, low); a.whole && b.whole && fits && high == 0 {
		return n, ""
	}
	return calculateDecimal('*', a, b)
}

func divide(a, b number) (number, string) {
	if b.isZero() {
		return number{}, byZero
	}
	if a.whole && b.whole && a.magnitude%b.magnitude == 0 {
		if n, fits := signed(a.negative != b.negative, a.magnitude/b.magnitude); fits {
			return n, ""
		}
	}
	return calculateDecimal('/', a, b)
}

func remainder(a, b number) (number, string) {
	switch {
	case !a.whole || !b.whole:
		return number{}, "needs two integers of at most 64 bits"
	case b.isZero():
		return number{}, byZero
	}
	n, _ := signed(a.negative, a.magnitude%b.magnitude)
	return n, ""
}

func calculate(r *run, n *node, args []value) value {
	a, b := integer(0), args[len(args)-1].v.(number)
	if len(args) == 2 {
		a = args[0].v.(number)
	}
	if !r.spend(a.cost() + b.cost()) {
		return r.stopped()
	}
	result, fault := calculations[n.name](a, b)
	return r.calculated(n, args, result, fault)
}

func (r *run) calculated(n *node, args []value, result number, fault string) value {
	if fault != "" {
		return r.fail("%s %s%s", n, fault, sourcesOf(n, args))
	}
	r.cost += result.cost()
	return value{v: result}
}
