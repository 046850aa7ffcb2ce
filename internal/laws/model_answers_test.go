package laws

import (
	"slices"
	"time"
)

// A consent is the answer to the holds of a review.
type consent struct {
	*review
	approved, spent bool
	at              time.Time
}

// A standing is the answer to a fallback Ask.
type standing struct {
	version  string
	reach    string // "zone", or what similar returned
	approved bool
	at       time.Time
}

func (m *model) answer(a answer) bool {
	r, ok := back(m.reviews, a.Back)
	if !ok || !m.isOpen(r) || slices.Contains(r.actors, a.By.ID) || r.roles != nil && !overlap(r.roles, a.By.Roles) {
		return false
	}
	r.awaiting = filter(r.awaiting, func(role string) bool { return !slices.Contains(a.By.Roles, role) })
	r.similarOnly = a.Reach != "zone" || a.Approve && r.similarOnly
	if a.Approve && len(r.awaiting) > 0 {
		return true
	}
	r.closed = true
	if r.holds != nil && (!r.prompted || !a.Approve) {
		for _, earlier := range m.consents {
			earlier.spent = earlier.spent || a.Approve && earlier.sent == r.sent
		}
		m.consents = append(m.consents, &consent{review: r, approved: a.Approve, at: m.now})
	}
	for _, g := range r.asks {
		if !r.similarOnly {
			g.similar = []string{"zone"}
		}
		for _, reach := range g.similar {
			if !a.Approve || !m.stands(g.version, reach, false) {
				m.standing = append(m.standing, standing{g.version, reach, a.Approve, m.now})
			}
		}
	}
	return true
}

func (m *model) stands(version, reach string, approved bool) bool {
	return slices.ContainsFunc(m.standing, func(s standing) bool {
		return s.version == version && s.reach == reach && s.approved == approved && m.within(s.at, 30*day)
	})
}

// noneDenied blocks if a denial stands for an open rule.
func (t *attempt) noneDenied() bool {
	for _, f := range t.open {
		if slices.ContainsFunc(append(t.similar(f), "zone"), func(reach string) bool { return t.stands(f.ground().version, reach, false) }) {
			t.reach("fallback")
			return t.refuse(4, f.ID)
		}
	}
	return true
}

// useStanding clears the open rules for which an approval stands.
func (t *attempt) useStanding(x exchange) {
	t.open = filter(t.open, func(f finding) bool {
		unapproved := func(reach string) bool { return !t.stands(f.ground().version, reach, true) }
		if tried := t.try(f, x.answers); tried.holds || tried.cause > question || unapproved("zone") && slices.ContainsFunc(t.similar(f), unapproved) {
			return true
		}
		t.flag("exception")
		t.reach("fallback")
		return false
	})
}

// similar returns, for each effect that a finding is about, a key that is equal
// for similar actions.
func (t *attempt) similar(f finding) (reaches []string) {
	v, args := t.view(), text(t.sent.Args, t.sent.Resource)
	subjects := map[string]any{}
	for name, fact := range t.zone.Facts {
		if fact.Ask != "" && f.reads("facts."+name) {
			if subjects[name], _ = v.subject(fact.About); subjects[name] == nil {
				subjects[name] = args
			}
		}
	}
	for _, v.effect = range f.about(t.effects) {
		on, _ := v.resource()
		if on == nil {
			on = args
		}
		reaches = append(reaches, text(actors(v.action), v.action.Name, merged(v.action.Scope), subjects, on))
	}
	return reaches
}
