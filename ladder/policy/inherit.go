package policy

import (
	"cmp"
	"slices"

	"github.com/rungs/rungs/guards"
	"github.com/rungs/rungs/severity"
)

// An inheritance is what an included file is given, by each way in which it is
// reached. An empty value stands for a way that sets nothing.
type inheritance struct {
	modes      map[severity.Mode]bool
	deliveries map[severity.Delivery]bool
	behaviors  map[severity.Behavior]bool
}

func (p *part) inherit() *inheritance {
	if p.inherited != nil {
		return p.inherited
	}
	own := &inheritance{map[severity.Mode]bool{}, map[severity.Delivery]bool{}, map[severity.Behavior]bool{}}
	if len(p.inclusions) == 0 {
		own.modes[""], own.deliveries[""], own.behaviors[""] = true, true, true
	}
	for _, in := range p.inclusions {
		above := in.by.inherit()
		passOn(own.modes, above.modes, in.Mode)
		passOn(own.deliveries, above.deliveries, in.Delivery)
		passOn(own.behaviors, above.behaviors, in.by.doc.Ask.Behavior)
	}
	p.inherited = own
	return own
}

// passOn adds what an includer sets or, if that is nothing, what it was given.
func passOn[T comparable](to, given map[T]bool, set T) {
	for value := range given {
		to[cmp.Or(set, value)] = true
	}
}

// strictest returns the first of order that is given, where an empty value
// counts as fallback. So the order of includes does not matter.
func strictest[T comparable](given map[T]bool, fallback T, order ...T) T {
	var unset T
	for _, value := range order {
		if given[value] || given[unset] && value == fallback {
			return value
		}
	}
	return fallback
}

// applySettings writes an included file's settings on its policies and guards, so that
// the zone's own settings cannot weaken them.
func (p *part) applySettings(reusable map[string]guards.Reusable) {
	given := p.inherit()
	mode := strictest(given.modes, cmp.Or(p.doc.Mode, severity.Enforce), severity.Enforce, severity.Monitor)
	delivery := strictest(given.deliveries, cmp.Or(p.doc.Ask.Delivery, severity.ToPlatform), severity.ToPlatform, severity.ToBoth, severity.ToAgent)
	behavior := cmp.Or(p.doc.Ask.Behavior, strictest(given.behaviors, "", severity.Hold, severity.PassAndReview))
	for i := range p.doc.Policies {
		policy := &p.doc.Policies[i]
		policy.Mode = cmp.Or(policy.Mode, mode)
		policy.AskBehavior = cmp.Or(policy.AskBehavior, behavior)
		policy.AskDelivery = cmp.Or(policy.AskDelivery, delivery)
	}
	for _, list := range guardLists(&p.doc) {
		for i := range list {
			list[i].Mode = cmp.Or(list[i].Mode, reusable[list[i].Policy].Mode, mode)
		}
	}
}

// lintDefault warns of an included file that was written for a stricter default.
func (l *loader) lintDefault(p *part) {
	order := []severity.Default{severity.DefaultAllow, severity.DefaultAsk, severity.DefaultBlock}
	zone := cmp.Or(l.parts[0].doc.Default, severity.DefaultBlock)
	if slices.Index(order, p.doc.Default) > slices.Index(order, zone) {
		p.Top().Key("default").Warn("the default of an included file has no effect, and the zone's is %s", zone)
	}
}
