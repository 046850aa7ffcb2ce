package laws

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/rungs/rungs/ladder"
	"github.com/rungs/rungs/record"
)

// An audit holds the engine to the third law from the outside. It never asks the
// model: it knows the steps, the reviews that were listed and the decisions.
type audit struct {
	*rig
	zone    *zone
	grants  []*grant
	opened  map[string]run // the attempt that opened each review
	runs    []*run         // the attempts that were let through
	reached map[string]int
}

// longestApproval is the most that a generated policy allows.
const longestApproval = 2 * day

// A grant is a review as it stood when its last approval closed it.
type grant struct {
	shown ladder.Review
	at    time.Time
	used  bool
}

type run struct {
	sent     record.Action
	facts    map[string]any // as the host and its Observer gave them
	decision ladder.Decision
	zone     *zone
	at       time.Time
	grant    *grant
	reported bool
}

func (a *audit) take(s step) (wrong string) {
	before := a.open
	out := a.do(s)
	switch {
	case s.Swap != nil:
		a.zone = s.Swap
	case s.Answer != nil && s.Answer.Approve && !out.Err:
		id, _ := back(a.reviews, s.Answer.Back)
		isIt := func(r ladder.Review) bool { return r.ID == id }
		if !slices.ContainsFunc(before, isIt) {
			return "a review that was not listed was approved"
		}
		if !slices.ContainsFunc(a.open, isIt) {
			a.grants = append(a.grants, &grant{shown: filter(before, isIt)[0], at: a.now})
		}
	case s.Retract != nil && !out.Err:
		id, _ := back(a.reviews, s.Retract.Back)
		a.grants = filter(a.grants, func(g *grant) bool { return g.shown.ID != id })
		a.reached["taken back"]++
	case s.Report != nil && !out.Err:
		a.noteReport(*s.Report)
	case s.action() != nil && s.Preview == nil:
		final := *s.action()
		final.Args = a.last.Args
		facts := merged(final.Facts, a.host.observe(final).Facts)
		return a.noteDecision(&run{sent: *s.action(), facts: facts, decision: a.last, zone: a.zone, at: a.now})
	}
	return ""
}

func (a *audit) noteReport(r report) {
	ended, _ := back(a.runs, r.Back)
	if r.ByID && ended.sent.ID != "" {
		ended, _ = back(filter(a.runs, func(other *run) bool {
			return other.sent.ID == ended.sent.ID && other.sent.Session == ended.sent.Session && other.sent.Principal.ID == ended.sent.Principal.ID
		}), 0)
	}
	if r.Cancelled && !ended.reported && ended.grant != nil {
		ended.grant.used = false
		a.reached["given back"]++
	}
	ended.reported = true
}

func (a *audit) noteDecision(r *run) (wrong string) {
	if _, known := a.opened[r.decision.Review]; !known {
		a.opened[r.decision.Review] = *r
	}
	if r.decision.Has(record.FlagRepeat) {
		a.reached["repeat"]++
	}
	if !r.decision.LetThrough() {
		return ""
	}
	for _, first := range a.runs {
		if r.sent.ID != "" && first.sent.ID == r.sent.ID && !first.reported && r.at.Sub(first.at) < time.Minute &&
			overlap(first.zone.deliveries(first.sent), r.zone.deliveries(r.sent)) {
			return "one call ran twice"
		}
	}
	a.runs = append(a.runs, r)
	if !r.decision.Has(record.FlagApproved) {
		return ""
	}
	a.reached["approved"]++
	return a.spend(r)
}

// spend finds the approval that the run's record names. Each serves once, so
// approved runs never outnumber approvals.
func (a *audit) spend(r *run) (wrong string) {
	rec, err := r.decision.Record.Open()
	if err != nil {
		return err.Error()
	}
	named := filter(a.grants, func(g *grant) bool {
		return slices.ContainsFunc(rec.Answers, func(c record.Consent) bool { return c.Approved && c.Review == g.shown.ID })
	})
	r.grant, _ = back(filter(named, func(g *grant) bool { return !g.used && r.at.Sub(g.at) < longestApproval }), 0)
	if r.grant == nil {
		return fmt.Sprintf("it ran as approved, but of the %d approvals that it names none is left", len(named))
	}
	r.grant.used = true
	return unlike(r, rec, r.grant.shown, a.opened[r.grant.shown.ID])
}

// unlike says how a run differs from the review that was approved for it. What
// a review withholds is taken from the attempt that opened it.
func unlike(r *run, rec *record.Record, review ladder.Review, opener run) string {
	shown, ran := review.Action, r.sent
	frame := func(a record.Action) string {
		return text(a.Session, actors(a), a.Name, merged(a.Scope), a.Playbook, a.Cwd)
	}
	resource, _ := view{model: &model{zone: r.zone}, action: ran}.resource()
	if frame(shown) != frame(ran) || cmp.Or(resource, "") != review.Resource {
		return fmt.Sprintf("the review showed %s, and this ran: %s", text(shown), text(ran))
	}
	seen, did := values(shown.Args, merged(shown.Facts, review.Evidence)), values(r.decision.Args, r.facts)
	for path, value := range values(opener.decision.Args, opener.facts) {
		if slices.Contains(review.Withheld, path) {
			seen[path] = value
		}
	}
	// The record has the facts that conditions read, wherever they came from.
	for _, v := range rec.Values {
		if seen[v.Path] != "" && strings.HasPrefix(v.Path, "facts.") {
			did[v.Path] = text(v.Value)
		}
	}
	gave := values(shown.Args, opener.facts)
	for _, path := range union(keys(gave), keys(did)) {
		if seen[path] != did[path] && !r.zone.isVolatile(ran.Name, path) {
			return fmt.Sprintf("the review showed %s = %s, and it ran with %s", path, seen[path], did[path])
		}
	}
	return ""
}

func TestOneApprovalIsOneRunOfWhatWasShown(t *testing.T) {
	reached := map[string]int{}
	forAllOf(t, dice.heldScenario, 80, 60, func(s scenario) string {
		a := audit{rig: mustRig(t, s), zone: s.Policy, opened: map[string]run{}, reached: reached}
		for i, step := range s.Steps {
			if wrong := a.take(step); wrong != "" {
				return fmt.Sprintf("step %d: %s", i+1, wrong)
			}
		}
		return ""
	})
	mustReach(t, reached, "approved", "given back", "taken back", "repeat")
}
