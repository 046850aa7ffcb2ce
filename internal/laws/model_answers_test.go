package laws

import (
	"cmp"
	"slices"
	"time"

	"github.com/rungs/rungs/record"
)

// A standing is the answer to a fallback Ask.
type standing struct {
	version  string
	reach    string // "zone", or what similar returned
	approved bool
	at       time.Time
	review   *review
}

// reaches go from the narrowest to the widest.
var reaches = []string{"once", "similar", "zone"}

func (m *model) answer(a answer) bool {
	r, ok := back(m.reviews, a.Back)
	if !ok || !m.isOpen(r) || !r.admits(a.By) {
		return false
	}
	confirms := a.By.ID == r.confirmer
	if confirms {
		r.unconfirmed = false
	} else {
		r.hear(a)
	}
	if a.Approve && (len(r.awaiting) > 0 || r.unconfirmed || r.unreviewed) {
		return true
	}
	r.closed, r.refusedByReviewer = true, !a.Approve && !confirms
	c := &consent{review: r, approved: a.Approve, grounds: r.grounds, oneTry: confirms}
	if r.reach != "once" && (a.Approve || !confirms) {
		c.grounds = r.holds
		m.letStand(r, a.Approve)
	}
	m.remember(c)
	return true
}

func (m *model) withdraw(a answer) bool {
	r, ok := back(m.reviews, a.Back)
	if !ok || !m.isOpen(r) {
		return false
	}
	r.closed = true
	return true
}

// retract takes back what is in force of an answer, for one who could have given it.
func (m *model) retract(a answer) bool {
	r, ok := back(m.reviews, a.Back)
	if !ok || !r.admits(a.By) || a.By.ID == r.confirmer && r.refusedByReviewer {
		return false
	}
	stands := slices.ContainsFunc(m.standing, func(s standing) bool { return s.review == r && m.within(s.at, 30*day) })
	unspent := slices.ContainsFunc(m.consents, func(c *consent) bool { return c.review == r && !c.spent && m.now.Before(c.until) })
	if !stands && !unspent {
		return false
	}
	m.standing = filter(m.standing, func(s standing) bool { return s.review != r })
	m.consents = filter(m.consents, func(c *consent) bool { return c.review != r })
	return true
}

func (r *review) admits(by record.Principal) bool {
	isAnswerer := func(actor string) bool { return sameName(actor, by.ID) }
	needsReviewer := slices.ContainsFunc(r.grounds, func(g ground) bool { return !g.confirm })
	return by.ID == r.confirmer || needsReviewer && !slices.ContainsFunc(r.actors, isAnswerer) && (r.roles == nil || overlap(r.roles, by.Roles))
}

// hear takes a reviewer's answer. Of several approvals, the narrowest counts.
func (r *review) hear(a answer) {
	r.awaiting = filter(r.awaiting, func(role string) bool { return !slices.Contains(a.By.Roles, role) })
	reach := cmp.Or(a.Reach, "similar")
	if a.Reach == "" && a.Approve && slices.ContainsFunc(r.asks, ground.mustHold) {
		reach = "once"
	}
	if !a.Approve || r.unreviewed || slices.Index(reaches, reach) < slices.Index(reaches, r.reach) {
		r.reach = reach
	}
	r.unreviewed = false
}

func (m *model) letStand(r *review, approve bool) {
	for _, g := range r.asks {
		if r.reach == "zone" {
			g.similar = []string{"zone"}
		}
		for _, reach := range g.similar {
			if !approve || !m.stands(g.version, reach, false) {
				m.standing = filter(m.standing, func(s standing) bool { return s.version != g.version || s.reach != reach })
				m.standing = append(m.standing, standing{g.version, reach, approve, m.now, r})
			}
		}
	}
}

func (m *model) stands(version, reach string, approved bool) bool {
	return slices.ContainsFunc(m.standing, func(s standing) bool {
		return s.version == version && s.reach == reach && s.approved == approved && m.within(s.at, 30*day)
	})
}

func (t *attempt) standsDenied(f finding) bool {
	return slices.ContainsFunc(append(t.similar(f), "zone"), func(reach string) bool { return t.stands(f.ground().version, reach, false) })
}

func (t *attempt) standsApproved(f finding) bool {
	unapproved := func(reach string) bool { return !t.stands(f.ground().version, reach, true) }
	return !unapproved("zone") || !slices.ContainsFunc(t.similar(f), unapproved)
}

// noneDenied blocks if a denial stands for an open rule.
func (t *attempt) noneDenied() bool {
	for _, f := range t.open {
		if t.standsDenied(f) {
			t.reach("fallback")
			return t.refuse(4, f.ID)
		}
	}
	return true
}

// useStanding clears the open rules for which an approval stands.
func (t *attempt) useStanding(x exchange) {
	t.open = filter(t.open, func(f finding) bool {
		if !t.standsApproved(f) || !t.try(f, x.answers).excusable() {
			return true
		}
		t.settled = append(t.settled, t.name(f))
		t.flag("exception")
		t.reach("fallback")
		return false
	})
}

// similar returns, for each effect that a finding is about, a key that is equal
// for similar actions.
func (t *attempt) similar(f finding) (keys []string) {
	v, args := t.view(), text(t.lessVolatile().Args, t.sent.Resource)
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
		keys = append(keys, text(actors(v.action), v.action.Name, merged(v.action.Scope), v.action.Cwd, subjects, on))
	}
	return keys
}
