package expr

import (
	"time"

	"github.com/cockroachdb/apd/v3"
)

// numeric makes a function of one number, which takes so many steps.
func numeric(steps int, apply func(number) (number, string)) function {
	return func(r *run, n *node, args []value) value {
		operand := args[0].v.(number)
		if !r.spend(steps*stepCost + operand.cost()) {
			return r.stopped()
		}
		result, fault := apply(operand)
		return r.calculated(n, args, result, fault)
	}
}

// rounding returns a function such as math.ceil.
func rounding(way apd.Rounder) function {
	return numeric(1, func(n number) (number, string) { return n.rounded(way) })
}

// conversion returns int() or uint() of a number, which drop its fraction.
func conversion(to kind) function {
	return numeric(1, func(n number) (number, string) {
		whole, fault := n.rounded(apd.RoundDown)
		if fault == "" && kindOf(whole)&to == 0 {
			fault = "is out of range"
		}
		return whole, fault
	})
}

func absolute(n number) (number, string) {
	if n.compare(integer(0)) < 0 {
		return n.negated(), ""
	}
	return n, ""
}

func signOf(n number) (number, string) { return integer(n.compare(integer(0))), "" }

// sum adds up numbers or durations. The sum of nothing is 0.
func sum(r *run, n *node, args []value) value {
	items, doubt := r.items(args[0])
	if doubt != nil {
		return value{v: doubt}
	}
	total, want := value{v: integer(0)}, numberKind
	if len(items) > 0 && kindOf(items[0].v) == durationKind {
		total, want = value{v: time.Duration(0)}, durationKind
	}
	for _, item := range items {
		if doubt := r.expect(item, want); doubt != nil {
			return value{v: doubt}
		}
		r.noteNumber(item)
		if want == durationKind {
			total = r.libraryResult(n, args, addCEL(total, item))
		} else {
			result, fault := add(total.v.(number), item.v.(number))
			total = r.calculated(n, args, result, fault)
		}
		if total.undecided() {
			break
		}
		if !r.spend(stepCost) {
			return r.stopped()
		}
	}
	return total
}

// extreme returns a function that finds the least of a list for -1, and the
// greatest for 1. The items must be of a wanted kind.
func extreme(side int, want kind) function {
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
			if doubt := r.expect(item, want); doubt != nil {
				return value{v: doubt}
			}
			order, doubt := r.order(item, best)
			if doubt != nil {
				return value{v: doubt}
			}
			if order == side {
				best = item
			}
		}
		return best
	}
}
