package expr

import (
	"maps"
	"slices"
	"time"
)

// A period gives, for the path of each time that a condition compares with a
// date, the span outside which the condition is false.
type period map[string]span

// A span is open at an end that is zero.
type span struct{ from, to time.Time }

// periodOf returns the period of a comparison such as now > "2027-01-05", or nil.
func periodOf(n *node, o ordering) period {
	subject, date := n.args[0], n.args[1]
	if !subject.isPath() {
		subject, date, o = date, subject, o.mirrored()
	}
	at, isTime := timeOf(date.literal)
	if !isTime || !subject.isPath() {
		return nil
	}
	var s span
	if o&less == 0 {
		s.from = at
	}
	if o&greater == 0 {
		s.to = at
	}
	return period{subject.String(): s}
}

func (s *staticType) during(p period) *staticType {
	if len(p) == 0 {
		return s
	}
	narrowed := *s
	narrowed.period = p
	return &narrowed
}

// overlap returns the period of an &&, and reports one that ends before it starts.
func (c *checker) overlap(n *node, a, b period) period {
	if n.op != opAnd || len(a)+len(b) == 0 {
		return nil
	}
	both := period{}
	maps.Copy(both, a)
	for _, subject := range slices.Sorted(maps.Keys(b)) {
		s, other := both[subject], b[subject]
		if other.from.After(s.from) {
			s.from = other.from
		}
		if s.to.IsZero() || !other.to.IsZero() && other.to.Before(s.to) {
			s.to = other.to
		}
		if !s.to.IsZero() && s.to.Before(s.from) {
			c.fail(n, "this && is never true, since the period that it gives %s ends before it starts", subject)
			return nil
		}
		both[subject] = s
	}
	return both
}
