package rules

import (
	"slices"

	"github.com/rungs/rungs/internal/star"
)

// A search is what the index finds for one action. It may be reused.
type search struct {
	// found lists the numbers of the rows, in order.
	found []int32
	// gaps means that it met a dimension which the action leaves out.
	gaps bool
}

func (s *search) run(x *index, name string, targets []string, scope map[string]string) {
	s.found, s.gaps = s.found[:0], false
	s.byTarget(&x.anyAction, targets, scope)
	s.byTarget(x.exact.find(name), targets, scope)
	for _, c := range x.cuts {
		if c.length > len(name) {
			continue
		}
		key := affix{text: name[:c.length]}
		if c.suffix {
			key = affix{name[len(name)-c.length:], true}
		}
		if filed := x.patterns[key]; filed != nil {
			for _, pattern := range filed.slots {
				if star.Match(pattern.key.Value(), name) {
					s.byTarget(pattern.node, targets, scope)
				}
			}
		}
	}
	if !slices.IsSorted(s.found) {
		slices.Sort(s.found)
	}
	s.found = slices.Compact(s.found)
}

func (s *search) byTarget(n *byTarget, targets []string, scope map[string]string) {
	if n == nil {
		return
	}
	s.byScope(&n.everyone, scope)
	for _, target := range targets {
		if next := n.targets.find(target); next != nil {
			s.byScope(next, scope)
		}
	}
}

func (s *search) byScope(n *byScope, scope map[string]string) {
	if len(n.rows) > 0 {
		s.found = append(s.found, n.rows...)
	}
	for i := range n.branches {
		b := &n.branches[i]
		if value := scope[b.dimension]; value != "" {
			if next := b.values.find(value); next != nil {
				s.byScope(next, scope)
			}
			continue
		}
		// A dimension that is left out is missing, and rules nothing out.
		s.gaps = true
		for _, next := range b.values.slots {
			s.byScope(next.node, scope)
		}
	}
}
