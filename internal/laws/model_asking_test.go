package laws

import (
	"cmp"
	"slices"
	"time"
)

// A ground is a hold or a fallback Ask. That of the default has no name.
type ground struct {
	name, version, role string
	at                  float64  // the phase in which a hold was gathered
	behavior            string   // of a fallback Ask
	similar             []string // of a fallback Ask
}

// The rules come at the end of phase 3, and the ladder at the end of phase 4.
const atRules, atLadder = 3.5, 4.5

func (g ground) same(other ground) bool { return g.name == other.name && g.version == other.version }

type review struct {
	number            int
	sent, final       string
	actors            []string
	holds, asks       []ground
	roles, awaiting   []string
	opened            time.Time
	closed            bool
	early, letThrough bool
	prompted          bool
	similarOnly       bool
}

func (m *model) isOpen(r *review) bool { return !r.closed && m.within(r.opened, 30*day) }

func (r *review) String() string {
	var names []string
	for _, g := range slices.Concat(r.holds, r.asks) {
		names = append(names, g.name)
	}
	return showReview(r.number, names, r.roles, r.awaiting)
}

func within(some, all []ground) bool {
	return !slices.ContainsFunc(some, func(g ground) bool { return !slices.ContainsFunc(all, g.same) })
}

// askAbout is the fallback ask of an open rule.
func (t *attempt) askAbout(f finding) {
	g := f.ground()
	if f.Severity == "require_approval" {
		g.at = atLadder
		t.holds = append(t.holds, g)
		return
	}
	g.behavior, g.similar = cmp.Or(f.group.AskBehavior, t.zone.Ask.Behavior), t.similar(f)
	t.asks = append(t.asks, g)
}

// askPerson is the end of phase 7.
func (t *attempt) askPerson() bool {
	slices.SortStableFunc(t.holds, func(a, b ground) int { return cmp.Compare(a.at, b.at) })
	for _, c := range t.consents {
		switch {
		case c.sent != identity(t.sent) || c.final != identity(t.enforced.action) || !t.within(c.at, day):
		case !c.approved && t.zone.holds():
			return t.refuse(7, c.holds[0].name)
		case c.approved && !c.spent && t.holds != nil && within(t.holds, c.holds):
			t.approval = c
		}
	}
	if t.approval != nil {
		t.holds = nil
	}
	grounds := slices.Concat(t.holds, t.asks)
	if grounds == nil {
		t.out.Verdict, t.out.Next = "allowed", "run"
	} else {
		t.out.Verdict, t.out.Next, t.out.Rule = "approval_required", t.next(), grounds[0].name
	}
	if t.out.Phase = 7; t.out.letThrough() {
		if t.out.Phase = 8; t.approval != nil {
			t.flag("approved")
		}
	}
	if grounds != nil && t.call != "preview" && (t.out.Next != "prompt" || t.zone.Ask.Delivery != "agent") {
		t.openReview(false)
	}
	return true
}

func (t *attempt) roles() (roles []string) {
	for _, g := range slices.Concat(t.holds, t.asks) {
		if g.role != "" {
			roles = union(roles, []string{g.role})
		}
	}
	return roles
}

// next is the table of agents.
func (t *attempt) next() string {
	agent := t.sent.Agent
	toAgent := t.zone.Ask.Delivery == "agent" || t.zone.Ask.Delivery == "both"
	mustHold := slices.ContainsFunc(t.asks, func(g ground) bool { return g.behavior == "hold" })
	cannotBeHeld := slices.Contains([]string{"codex-cli", "cursor", "devin", "opencode"}, agent)
	switch {
	case agent == "claude-code" && toAgent && t.roles() == nil:
		return "prompt"
	case t.holds == nil && !mustHold:
		t.flag("review")
		return "run"
	case t.holds == nil && cannotBeHeld:
		t.flag("review")
		t.flag("degraded")
		return "run"
	case agent == "claude-code" || agent == "":
		return "wait"
	}
	return "refuse"
}

// lastReview returns the last review of the action, or a closed one.
func (t *attempt) lastReview() *review {
	sent := identity(t.sent)
	if r, ok := back(filter(t.reviews, func(r *review) bool { return r.sent == sent }), 0); ok {
		return r
	}
	return &review{closed: true}
}

// openReview reuses the action's review, or opens one in its place.
func (t *attempt) openReview(early bool) {
	r := &review{
		number: len(t.reviews) + 1, sent: identity(t.sent), final: identity(t.enforced.action), actors: actors(t.sent),
		holds: t.holds, asks: t.asks, roles: t.roles(), awaiting: t.roles(), opened: t.now,
		early: early, letThrough: t.out.letThrough(), prompted: t.out.Next == "prompt" && t.holds != nil,
	}
	old := t.lastReview()
	sameAsk := func(a, b ground) bool { return a.same(b) && slices.Equal(a.similar, b.similar) }
	if t.isOpen(old) && old.final == r.final && (!old.prompted || r.prompted) &&
		within(r.holds, old.holds) && within(old.holds, r.holds) && slices.EqualFunc(r.asks, old.asks, sameAsk) {
		t.out.Review, old.letThrough, old.prompted = old.number, old.letThrough || r.letThrough, r.prompted
		return
	}
	old.closed = old.closed || !old.letThrough
	t.reviews, t.out.Review = append(t.reviews, r), r.number
}

// openEarlyReview opens a review at the first refusal, if all its questions are of meaning.
func (t *attempt) openEarlyReview() {
	if t.zone.Ask.Delivery == "agent" || slices.ContainsFunc(t.open, func(f finding) bool { return f.fallback() != "ask" }) {
		return
	}
	for _, f := range t.open {
		t.askAbout(f)
	}
	slices.SortStableFunc(t.holds, func(a, b ground) int { return cmp.Compare(a.at, b.at) })
	t.openReview(true)
}
