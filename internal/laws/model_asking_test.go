package laws

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/rungs/rungs/ladder"
)

// A ground is a hold or a fallback Ask. That of the default has no name.
type ground struct {
	name, version, role string
	at                  float64 // the phase in which a hold was gathered
	confirm             bool
	lasts               time.Duration // an approval of it
	behavior            string        // of a fallback Ask
	similar             []string      // of a fallback Ask
}

// The rules and then the default come at the end of phase 3, and the ladder at the end of phase 4.
const atRules, atDefault, atLadder = 3.5, 3.6, 4.5

// same is false for one rule's hold and its fallback Ask.
func (g ground) same(other ground) bool {
	return g.name == other.name && g.version == other.version && (g.behavior == "") == (other.behavior == "")
}

func (g ground) mustHold() bool { return g.behavior == "hold" }

type review struct {
	number                    int
	bound                     map[string]string
	subject                   string
	actors                    []string
	grounds                   []ground // the holds and the asks, as the review lists them
	holds, asks               []ground
	roles, awaiting           []string
	confirmer                 string
	unconfirmed, unreviewed   bool
	opened                    time.Time
	closed, refusedByReviewer bool
	early, letThrough         bool
	prompted                  bool
	reach                     string // the narrowest of the answers so far
}

func (m *model) isOpen(r *review) bool { return !r.closed && m.within(r.opened, 30*day) }

func (r *review) String() string {
	var names []string
	for _, g := range r.grounds {
		names = append(names, g.name)
	}
	return showReview(r.number, names, r.roles, r.awaiting)
}

func within(some, all []ground) bool {
	return !slices.ContainsFunc(some, func(g ground) bool { return !slices.ContainsFunc(all, g.same) })
}

// askAbout is the fallback ask of an open rule.
func (t *attempt) askAbout(f finding) ground {
	g := f.ground()
	if f.Severity == "require_approval" {
		g.at = atLadder
		t.holds = append(t.holds, g)
		return g
	}
	g.behavior, g.similar = cmp.Or(f.group.AskBehavior, t.zone.Ask.Behavior), t.similar(f)
	t.asks = append(t.asks, g)
	return g
}

// askPerson is the end of phase 7.
func (t *attempt) askPerson() bool {
	t.sortHolds()
	confirmed := t.useConfirmation()
	if !t.notDenied() {
		return false
	}
	t.useApproval()
	grounds := slices.Concat(t.holds, t.asks)
	next, flags := t.next(t.holds, t.asks)
	t.out.Verdict, t.out.Next, t.out.Phase, t.out.Flags = "allowed", next, 7, union(t.out.Flags, flags)
	if t.out.letThrough() {
		t.out.Phase = 8
		if confirmed {
			t.flag("confirmed")
		}
	}
	if grounds != nil {
		t.out.Verdict, t.out.Rule = "approval_required", grounds[0].name
		if t.call != "preview" && (next != "prompt" || t.zone.Ask.Delivery != "agent") {
			t.openReview(grounds, false)
		}
	}
	return true
}

func rolesOf(holds, asks []ground) (roles []string) {
	for _, g := range slices.Concat(holds, asks) {
		if g.role != "" {
			roles = union(roles, []string{g.role})
		}
	}
	return roles
}

// next is the table of agents.
func (t *attempt) next(holds, asks []ground) (next string, flags []string) {
	can, stated := agents[t.sent.Agent]
	if !stated {
		can = cmp.Or(presets[t.sent.Agent], ladder.Abilities{Retry: true})
	}
	toAgent := t.zone.Ask.Delivery == "agent" || t.zone.Ask.Delivery == "both"
	switch {
	case holds == nil && asks == nil:
		return "run", nil
	case can.Prompt && toAgent && rolesOf(holds, asks) == nil:
		return "prompt", nil
	case holds == nil && !slices.ContainsFunc(asks, ground.mustHold):
		return "run", []string{"review"}
	case holds == nil && !can.Wait && !can.Retry:
		return "run", []string{"review", "degraded"}
	case can.Wait:
		return "wait", nil
	}
	return "refuse", nil
}

var presets = map[string]ladder.Abilities{"": {Wait: true}, "claude-code": {Prompt: true, Wait: true}}

// lastReview returns the last review of the action, or a closed one.
func (t *attempt) lastReview() *review {
	subject := t.subject()
	if r, ok := back(filter(t.reviews, func(r *review) bool { return r.subject == subject }), 0); ok {
		return r
	}
	return &review{closed: true}
}

// openReview reuses the action's review, or opens one in its place.
func (t *attempt) openReview(grounds []ground, early bool) {
	r := &review{
		number: len(t.reviews) + 1, subject: t.subject(), bound: t.bound(), actors: actors(t.sent),
		grounds: grounds, holds: t.holds, asks: t.asks, roles: rolesOf(t.holds, t.asks), awaiting: rolesOf(t.holds, t.asks), opened: t.now,
		early: early, letThrough: t.out.letThrough(), prompted: t.out.Next == "prompt" && t.holds != nil,
	}
	for _, g := range grounds {
		if g.confirm {
			r.confirmer, r.unconfirmed = t.sent.Principal.OnBehalfOf.ID, true
		} else {
			r.unreviewed = true
		}
	}
	old := t.lastReview()
	sameAsk := func(a, b ground) bool { return a.same(b) && slices.Equal(a.similar, b.similar) }
	if t.isOpen(old) && maps.Equal(old.bound, r.bound) && (!old.letThrough || r.letThrough || early) && (!old.prompted || r.prompted) &&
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
	t.sortHolds()
	grounds := slices.Clone(t.holds)
	for _, f := range t.open {
		grounds = append(grounds, t.askAbout(f))
	}
	t.openReview(grounds, true)
}

func (t *attempt) sortHolds() {
	slices.SortStableFunc(t.holds, func(a, b ground) int { return cmp.Compare(a.at, b.at) })
}
