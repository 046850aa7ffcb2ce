package inbox

import (
	"cmp"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/rungs/rungs/internal/compiled"
	"github.com/rungs/rungs/internal/rules"
	"github.com/rungs/rungs/ladder"
	"github.com/rungs/rungs/record"
)

const rulesInPage = 500

// A tally is what one rule or guard did in a sample.
type tally struct {
	Name, Severity, Statement string
	Monitored                 bool
	// Stopped counts the allowed actions that it would have blocked or held, were it enforced.
	Fired, Undecided, Decided, Stopped int
}

type tallyKey struct {
	name      string
	monitored bool
}

type tallies map[tallyKey]*tally

func (t tallies) of(name, severity string, monitored bool) *tally {
	key := tallyKey{name, monitored}
	if t[key] == nil {
		t[key] = &tally{Name: name, Severity: strings.ReplaceAll(severity, "_", " "), Monitored: monitored}
	}
	return t[key]
}

func (t tallies) count(d decision) {
	stopped := map[*tally]bool{}
	for _, c := range d.Enforced {
		t.of(c.Rule, c.Severity, false).Fired++
	}
	for _, c := range d.Monitored {
		rule := t.of(c.Rule, c.Severity, true)
		rule.Fired++
		stopped[rule] = rules.Level(c.Severity).Restricts() && !c.Lifted
	}
	for _, c := range d.Undecided {
		t.of(c.Rule, c.Severity, c.Monitored).Undecided++
	}
	for _, g := range d.Guards {
		guard, stops := t.of(g.Name, g.Kind+" guard", g.Monitored), g.Result == record.GuardRefused || g.Result == record.GuardHeld
		if stops || g.Result == record.GuardWarned {
			guard.Fired++
		}
		stopped[guard] = stopped[guard] || stops && g.Monitored
	}
	if d.Rule != "" {
		t.of(d.Rule, "", false).Decided++
	}
	if d.Would == nil || d.Verdict != ladder.Allowed {
		return
	}
	// A rule that is undecided can stop an action too, and so can the default.
	stopped[t.of(cmp.Or(d.Would.Rule, "default"), "", true)] = true
	for rule, stops := range stopped {
		if stops {
			rule.Stopped++
		}
	}
}

// talliesOf has every rule in force, and the guards and earlier rules that the sample met.
func talliesOf(policy *ladder.Policy, s sample) []*tally {
	t, parts := tallies{}, compiled.Of(policy)
	for monitored, set := range map[bool]*rules.Set{false: parts.Enforced, true: parts.Monitored} {
		for _, rule := range set.Entries() {
			t.of(rule.ID, string(rule.Level), monitored).Statement = rule.Statement
		}
	}
	for _, d := range s.decisions {
		t.count(d)
	}
	return slices.SortedFunc(maps.Values(t), func(a, b *tally) int {
		return cmp.Or(cmp.Compare(b.Fired+b.Undecided, a.Fired+a.Undecided), cmp.Compare(a.Name, b.Name))
	})
}

type rulesPage struct {
	Zone                string
	Sample              sample
	Enforced, Monitored []*tally
	// Unlisted counts the rules that did not fit.
	Unlisted  int
	Grants    []ladder.Grant
	Proposals []ladder.Proposal
}

func (v *visit) rules() error {
	zone, err := v.zone()
	if err != nil {
		return err
	}
	q, err := v.query()
	if err != nil {
		return err
	}
	page, ctx := rulesPage{Zone: zone.Name}, v.r.Context()
	var failures [3]error
	page.Sample, failures[0] = sampleOf(ctx, zone.Engine, ladder.Query{Since: q.Since})
	page.Grants, failures[1] = zone.Engine.Grants(ctx)
	page.Proposals, failures[2] = zone.Engine.Proposals(ctx)
	if err := cmp.Or(failures[:]...); err != nil {
		return err
	}
	for _, t := range talliesOf(zone.Engine.Policy(), page.Sample) {
		list := &page.Enforced
		if t.Monitored {
			list = &page.Monitored
		}
		if len(*list) < rulesInPage {
			*list = append(*list, t)
		} else {
			page.Unlisted++
		}
	}
	v.render(http.StatusOK, "rules", "Rules", page)
	return nil
}

func (v *visit) revoke() error {
	zone, err := v.zone()
	if err != nil {
		return err
	}
	if id := v.r.PostForm.Get("override"); id != "" {
		err = zone.Engine.Revoke(v.r.Context(), id, v.Who.ID, v.reason())
	} else {
		err = zone.Engine.Retract(v.r.Context(), v.r.PostForm.Get("review"), v.Who, v.reason())
	}
	if err == nil {
		v.redirect("/rules?zone=" + url.QueryEscape(zone.Name))
	}
	return err
}
