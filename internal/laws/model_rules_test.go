package laws

import (
	"cmp"
	"slices"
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
}

func (f finding) fallback() string {
	if f.Severity == "absolute_ban" {
		return "block"
	}
	return cmp.Or(f.Fallback, f.group.Fallback, "ask")
}

func (f finding) ground() ground {
	return ground{name: f.ID, version: text(f.rule, f.fallback()), role: f.Role}
}

// find returns the findings that are not false, in order of precedence.
func (t *attempt) find(mode string, s side) (found []finding) {
	for _, g := range filter(t.zone.Policies, func(g group) bool { return t.zone.mode(g.Mode) == mode }) {
		for _, r := range g.Rules {
			var own []finding
			for i := range t.effects {
				if f := t.fires(finding{rule: r, group: g, effect: i}, s); f.deferred || !f.isFalse() {
					own = append(own, f)
				}
			}
			found = append(found, rankedAsOne(own)...)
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
func (t *attempt) fires(f finding, s side) finding {
	a := s.action
	v := view{model: t.model, action: a, effects: t.effects, effect: t.effects[f.effect]}
	if observed := t.host.Observer[a.Name].Effects; observed != nil {
		v.stopgap = observed[f.effect].Kind == ""
	}
	targeted := f.Targets == nil || slices.ContainsFunc(f.Targets, func(id string) bool {
		target := t.zone.Targets[id]
		return slices.Contains(target.Members, a.Principal.ID) || overlap(target.Roles, a.Principal.Roles)
	})
	named := f.Actions == nil || slices.ContainsFunc(f.Actions, func(p string) bool { return matches(p, a.Name) })
	applies := and(truth{holds: targeted && named}, v.oneOf("kind", f.Kinds))

	anyRow, anyScope, waits, fired, undecided := no, no, false, 0, 0
	for _, row := range f.rows() {
		scope := yes
		for dimension, values := range row.Scope {
			scope = and(scope, v.oneOf("scope."+dimension, values))
		}
		this := and(scope, v.eval(row.When))
		if this.holds {
			fired = max(fired, len(row.Scope))
		} else if !this.isFalse() {
			undecided = max(undecided, len(row.Scope))
		}
		anyRow, anyScope = or(anyRow, this), or(anyScope, scope)
		waits = waits || slices.ContainsFunc(s.pending, row.When.reads)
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
			return f.effect == i && !f.blocks() && (f.holds || f.deferred)
		}) {
			uncovered = append(uncovered, i)
		}
	}
	couldCover := func(f finding) bool { return !f.blocks() && f.cause == missing && slices.Contains(uncovered, f.effect) }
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

// judge applies the rules. It may be called again, when more is known.
func (t *attempt) judge(phase int) bool {
	t.classify()
	found, watched := t.find("enforce", t.enforced), t.find("monitor", t.monitored)
	enforcedDefault, monitoredDefault := cmp.Or(t.declared.Default, t.zone.Default, "block"), "allow"
	if t.zone.Mode == "monitor" {
		enforcedDefault, monitoredDefault = monitoredDefault, enforcedDefault
	}
	t.watched = settle(watched, found, len(t.effects), monitoredDefault)

	t.out.Cited, t.out.Rule = nil, ""
	t.out.Flags = filter(t.out.Flags, func(flag string) bool { return flag != "override" })
	for _, f := range found {
		if f.holds && !slices.Contains(t.out.Cited, f.ID) {
			t.out.Cited = append(t.out.Cited, f.ID)
		}
		if f.lifted && f.restricts() && !f.deferred {
			t.flag("override")
		} else if f.holds {
			t.out.Rule = cmp.Or(t.out.Rule, f.ID)
		}
		if f.holds && f.Severity == "informative" {
			t.flag("warning")
		}
	}
	if t.out.Rule == "" && t.out.Cited != nil {
		t.out.Rule = t.out.Cited[0]
	}
	r := settle(found, nil, len(t.effects), enforcedDefault)
	if r.blocked {
		return t.refuse(phase, r.rule, r.needs...)
	}
	t.holds = filter(t.holds, func(g ground) bool { return g.at != atRules })
	for _, g := range r.holds {
		g.at = atRules
		t.holds = append(t.holds, g)
	}
	t.open = r.open
	return true
}

// classify asks the Classifier, if a rule hangs on a kind that nothing gave.
func (t *attempt) classify() {
	found := t.find("enforce", t.enforced)
	if t.zone.Mode == "monitor" {
		found = append(found, t.find("monitor", t.monitored)...)
	}
	if t.host.Classifier == nil || !slices.ContainsFunc(found, func(f finding) bool { return f.onKind }) {
		return
	}
	if kind := t.host.Classifier[t.sent.Name]; kind != "" && kind != "fail" {
		t.reach("classifier")
		t.flag("guessed_kind")
		for i := range t.effects {
			t.setKind(i, kind)
		}
	}
}

// monitor notes what monitored rules would have done.
func (t *attempt) monitor() {
	if t.watched.blocked {
		t.would(record.Would{Verdict: record.Blocked, Rule: t.watched.rule})
	}
	for _, g := range t.watched.holds {
		t.would(record.Would{Verdict: record.ApprovalRequired, Rule: g.name})
	}
	for _, f := range t.watched.open {
		verdict := record.ApprovalRequired
		if f.fallback() == "block" {
			verdict = record.Blocked
		}
		t.would(record.Would{Verdict: verdict, Rule: f.ID, Ask: true})
	}
}
