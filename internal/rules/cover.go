package rules

import (
	"slices"

	"github.com/rungs/rungs/internal/expr"
)

// A coverage is how near an effect comes to being covered. The greater wins.
type coverage uint8

const (
	uncovered  coverage = iota
	lacksValue          // a covering rule is undecided for want of a value
	awaited             // a covering rule waits for an updated argument
	covered
)

func (f *Finding) cover() coverage {
	switch {
	case !f.covers:
		return uncovered
	case f.Deferred:
		return awaited
	case f.Doubt == nil:
		return covered
	case f.Doubt.Cause() == expr.Missing:
		return lacksValue
	}
	return uncovered
}

// cover is the coverage of an action's effects.
type cover struct {
	every coverage
	each  []coverage // nil until a finding is about one effect among several
}

func coverOf(effects int, evaluations ...*Evaluation) (c cover) {
	for _, e := range evaluations {
		if e == nil {
			continue
		}
		for i := range e.Findings {
			f := &e.Findings[i]
			if f.Effect == EveryEffect || effects == 1 {
				c.every = max(c.every, f.cover())
				continue
			}
			if c.each == nil {
				c.each = make([]coverage, effects)
			}
			c.each[f.Effect] = max(c.each[f.Effect], f.cover())
		}
	}
	return c
}

// first returns the first effect with exactly that coverage, or -1.
func (c cover) first(want coverage) int {
	if c.each == nil && c.every == want {
		return 0
	}
	return slices.IndexFunc(c.each, func(own coverage) bool { return max(own, c.every) == want })
}

// lacksValue reports whether a missing value stands between the effect, or for
// EveryEffect any effect, and its cover.
func (c cover) lacksValue(effect int) bool {
	if effect == EveryEffect || c.each == nil {
		return c.first(lacksValue) >= 0
	}
	return max(c.each[effect], c.every) == lacksValue
}
