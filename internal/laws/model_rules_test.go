package laws

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/rungs/rungs/record"
)

var severities = []string{"absolute_ban", "hard_block", "require_approval", "informative", "allow"}

// A finding is what one rule says of one effect.
type finding struct {
	rule
	truth
	group      group
	effect     int
	dimensions int
	deferred   bool // it waits for an updated argument
	lifted     bool
	covers     bool // if it fires
}

func (f finding) fallback() string {
	if f.Severity == "absolute_ban" {
		return "block"
	}
	return cmp.Or(f.Fallback, f.group.Fallback, "ask")
}

func (f finding) ground() ground {
	f.Statement, f.Adopted = "", ""
	return ground{name: f.ID, version: text(f.rule, f.fallback()), role: f.Role}
}

// find returns the findings that are not false, in order of precedence.
func (t *attempt) find(mode string, s side) (found []finding) {
	t.reading.early = t.enforced.pending != nil
	defer func() { t.reading.early = false }()
	for _, g := range filter(t.zone.Policies, func(g group) bool { return t.zone.mode(g.Mode) == mode }) {
		for _, r := range g.Rules {
			var own []finding
			for i := range t.effects {
				f := t.fires(finding{rule: r, group: g, effect: i}, s, t.effects[i].Kind)
				if kind := t.zone.Actions[strings.ToLower(t.sent.Name)].Kind; kind != t.declared.Kind && r.restricts() && !f.holds {
					// The name is in another letter case, so it may be of the declared kind.
					if other := t.fires(f, s, kind); other.holds {
						f = other
						f.covers = false
					}
				}
				if f.deferred || !f.isFalse() {
					own = append(own, f)
				}
			}
			for _, f := range rankedAsOne(own) {
				found = append(found, t.postpone(f))
			}
		}
	}
	slices.SortStableFunc(found, func(a, b finding) int {
		return cmp.Or(
			slices.Index(severities, a.Severity)-slices.Index(severities, b.Severity),
			b.dimensions-a.dimensions, cmp.Compare(b.Adopted, a.Adopted), cmp.Compare(a.ID, b.ID))
	})
	return found
}

// fires fills in what the finding's rule says of its effect.
func (t *attempt) fires(f finding, s side, kind string) finding {
	a := s.action
	v := t.view()
	v.action, v.effect = a, t.effects[f.effect]
	v.effect.Kind = kind
	v.stopgap = v.observed && t.observation.Effects[f.effect].Kind == ""
	v.monitoring = t.zone.mode(f.group.Mode) == "monitor"
	f.covers = t.zone.covers(f.rule, a)
	applies := and(truth{holds: t.zone.applies(f.rule, a, f.restricts())}, v.oneOf("kind", f.Kinds))

	waits := slices.ContainsFunc(s.pending, f.reads)
	anyRow, anyScope, fired, undecided := no, no, 0, 0
	for _, row := range f.rows() {
		scope := yes
		for dimension, values := range row.Scope {
			scope = and(scope, v.oneOf("scope."+dimension, values))
		}
		this := scope
		if !and(applies, scope).isFalse() && !waits {
			this = and(scope, v.eval(row.When))
		}
		if this.holds {
			fired = max(fired, len(row.Scope))
		} else if !this.isFalse() {
			undecided = max(undecided, len(row.Scope))
		}
		anyRow, anyScope = or(anyRow, this), or(anyScope, scope)
	}
	if f.dimensions = undecided; anyRow.holds {
		f.dimensions = fired
	}
	switch f.truth = and(applies, anyRow); {
	case waits:
		f.truth, f.deferred = no, !and(applies, anyScope).isFalse()
	case f.holds && f.Assess != "":
		f.truth = truth{cause: question, assess: true}
	}
	f.lifted = f.Derogable && slices.ContainsFunc(t.overrides, func(o *granted) bool { return o.lifts(f, v) })
	return f
}

// applies matches a rule's actions and targets. Broadly, that is in any letter
// case, and also for those whom the principal acts for.
func (z *zone) applies(r rule, a record.Action, broadly bool) bool {
	fold, people := func(s string) string { return s }, []record.Principal{a.Principal}
	if broadly {
		fold = strings.ToLower // the policies here are in lower case
		people = append(people, *cmp.Or(a.Principal.OnBehalfOf, &a.Principal))
	}
	targeted := r.Targets == nil
	for _, id := range r.Targets {
		for _, p := range people {
			hasRole := slices.ContainsFunc(p.Roles, func(role string) bool { return slices.Contains(z.Targets[id].Roles, fold(role)) })
			targeted = targeted || hasRole || slices.Contains(z.Targets[id].Members, fold(p.ID))
		}
	}
	return targeted && (r.Actions == nil || slices.ContainsFunc(r.Actions, func(p string) bool { return matches(p, fold(a.Name)) }))
}

// covers reports whether a rule was written to let this action run.
func (z *zone) covers(r rule, a record.Action) bool {
	named := slices.ContainsFunc(r.Actions, func(p string) bool { return p != "*" && matches(p, a.Name) })
	onPurpose := r.Severity == "allow" || !r.blocks() && named || r.Severity == "require_approval" && r.Kinds != nil
	return onPurpose && z.applies(r, a, false)
}

// oneOf is true if no values are given.
func (v view) oneOf(path string, values []string) truth {
	found := truth{holds: values == nil}
	for _, value := range values {
		found = or(found, v.eval(&cond{Op: "==", Path: path, Value: value}))
	}
	return found
}

func (o *granted) lifts(f finding, v view) bool {
	for dimension, value := range o.Scope {
		if v.action.Scope[dimension] != value {
			return false
		}
	}
	for _, v.effect = range f.about(v.effects) {
		if resource, _ := v.resource(); o.Resource != "" && o.Resource != resource {
			return false
		}
	}
	return !o.revoked && v.within(o.at, time.Duration(o.For)) && slices.Contains(o.Rules, f.ID) &&
		!slices.ContainsFunc(actors(v.action), func(actor string) bool { return sameName(actor, o.By) }) &&
		(o.Principal == "" || o.Principal == v.action.Principal.ID)
}

// A ruling is what findings come to.
type ruling struct {
	blocked bool
	rule    string
	needs   []string
	holds   []ground
	open    []finding
}

// settle is the six lines. The findings of alsoCovering only cover.
func settle(found, alsoCovering []finding, effects int, byDefault string) ruling {
	var uncovered []int
	for i := range effects {
		if !slices.ContainsFunc(slices.Concat(found, alsoCovering), func(f finding) bool {
			return f.effect == i && f.covers && (f.holds || f.deferred)
		}) {
			uncovered = append(uncovered, i)
		}
	}
	couldCover := func(f finding) bool { return f.covers && f.cause == missing && slices.Contains(uncovered, f.effect) }
	stopping := func(f finding) bool { return f.restricts() && !f.lifted }
	where := func(c cause) []finding {
		return filter(found, func(f finding) bool { return stopping(f) && f.cause == c && !f.deferred })
	}

	if by := filter(where(decided), finding.blocks); len(by) > 0 {
		return ruling{blocked: true, rule: by[0].ID}
	}
	if by := where(erred); len(by) > 0 {
		return ruling{blocked: true, rule: by[0].ID}
	}
	for _, i := range uncovered {
		if byDefault == "block" && !slices.ContainsFunc(slices.Concat(found, alsoCovering), func(f finding) bool { return f.effect == i && couldCover(f) }) {
			return ruling{blocked: true}
		}
	}
	var r ruling
	for i, f := range slices.Concat(found, alsoCovering) {
		if f.cause == missing && stopping(f) && i < len(found) || couldCover(f) && byDefault != "allow" {
			r = ruling{blocked: true, rule: cmp.Or(r.rule, f.ID), needs: union(r.needs, f.needs)}
		}
	}
	if r.blocked {
		return r
	}
	for _, f := range where(unreadable) {
		if f.fallback() == "block" {
			return ruling{blocked: true, rule: f.ID}
		}
	}
	for _, f := range slices.Concat(where(unreadable), where(decided)) {
		r.holds = append(r.holds, f.ground())
	}
	if uncovered != nil && byDefault == "ask" {
		r.holds = append(r.holds, ground{})
	}
	r.open = where(question)
	return r
}
