package laws

import (
	"iter"
	"maps"
	"slices"
)

// shrink takes parts out of a scenario for as long as it still fails.
func shrink(s scenario, fails func(scenario) bool) scenario {
	for before := ""; before != s.String(); {
		before = s.String()
		for i := len(s.Steps) - 1; i >= 0; i-- {
			less := s
			if less.Steps = slices.Delete(slices.Clone(s.Steps), i, i+1); fails(less) {
				s = less
			}
		}
		if len(s.Steps) > 0 && s.Steps[0].Swap != nil {
			if less := (scenario{s.Steps[0].Swap, s.Host, s.Steps[1:]}); fails(less) {
				s = less
			}
		}
		for smaller := true; smaller; {
			smaller = false
			for z := range s.Policy.reductions() {
				if less := (scenario{z, s.Host, s.Steps}); len(text(z)) < len(text(s.Policy)) && fails(less) {
					s, smaller = less, true
					break
				}
			}
		}
	}
	s.Host.Observer = maps.Clone(s.Host.Observer)
	for name, seen := range merged(s.Host.Observer) {
		if delete(s.Host.Observer, name); !fails(s) {
			s.Host.Observer[name] = seen
		}
	}
	return s
}

// reductions yields the policy less one part at a time. Some will not load.
func (z *zone) reductions() iter.Seq[*zone] {
	edits := []func(*zone){func(z *zone) { z.Playbooks = nil }}
	for name, a := range z.Actions {
		edits = append(edits, func(z *zone) { delete(z.Actions, name) })
		for i := range a.Guards {
			less := a
			less.Guards = slices.Delete(slices.Clone(a.Guards), i, i+1)
			edits = append(edits, func(z *zone) { z.Actions[name] = less })
		}
	}
	for i, g := range z.Policies {
		edits = append(edits, func(z *zone) { z.Policies = slices.Delete(z.Policies, i, i+1) })
		for j := range g.Rules {
			edits = append(edits, func(z *zone) { z.Policies[i].Rules = slices.Delete(z.Policies[i].Rules, j, j+1) })
		}
	}
	for name := range z.Reusable {
		edits = append(edits, func(z *zone) { delete(z.Reusable, name) })
	}
	for name := range z.Facts {
		edits = append(edits, func(z *zone) { z.Facts = merged(z.Facts); z.Facts[name] = fact{shape: z.Facts[name].shape} })
	}
	return func(yield func(*zone) bool) {
		for _, edit := range edits {
			less := z.clone()
			if edit(less); !yield(less) {
				return
			}
		}
	}
}
