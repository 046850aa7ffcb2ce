package expr

// Work is counted and never timed, so the limit falls in the same place on
// every machine. The unit is one byte scanned.
const (
	stepCost      = 128 // one node evaluated
	itemCost      = 32  // one item compared
	builtByteCost = 8
	builtItemCost = 4 * stepCost
	doubtCost     = 2 * stepCost
	timeZoneCost  = 200 * stepCost

	maxCost = 5_000_000 * stepCost
	// pollCost is the work between two looks at the context.
	pollCost = 1000 * stepCost
)

// spend counts work that is about to be done, and reports whether it may be.
func (r *run) spend(cost int) bool {
	r.cost = min(r.cost+min(cost, r.maxCost+1), r.maxCost+1)
	if r.cost-r.polledAt >= pollCost && r.in.Context != nil {
		r.polledAt = r.cost
		r.cancelled = r.in.Context.Err() != nil
	}
	return r.cost <= r.maxCost && !r.cancelled
}

// product multiplies two counts, and stays clear of overflow.
func product(a, b int) int { return int(min(float64(a)*float64(b), maxCost+1)) }

var (
	tooCostly = &Doubt{Error: "the condition needs more work than the cost limit allows"}
	cancelled = &Doubt{Error: "the condition was stopped because its context was cancelled"}
)

// stopped is the value of whatever spend refused.
func (r *run) stopped() value {
	if r.cancelled {
		return value{v: cancelled}
	}
	return value{v: tooCostly}
}

// perByte charges a function for building as much text as its first argument has.
func perByte(call function) function {
	return func(r *run, n *node, args []value) value {
		if !r.spend(product(textLength(args[0]), builtByteCost)) {
			return r.stopped()
		}
		return call(r, n, args)
	}
}

func textLength(v value) int {
	switch v := v.v.(type) {
	case string:
		return len(v)
	case []byte:
		return len(v)
	case address:
		return v.length
	}
	return 0
}
