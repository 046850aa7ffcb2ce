package laws

import (
	"cmp"
	"slices"

	"github.com/rungs/rungs/record"
)

// judge applies the rules. It may be called again, when more is known.
func (t *attempt) judge(phase int) bool {
	t.classify()
	found, watched := t.find("enforce", t.enforced), t.find("monitor", t.monitored)
	enforcedDefault, monitoredDefault := cmp.Or(t.declared.Default, t.zone.Default, "block"), "allow"
	if t.zone.Mode == "monitor" {
		enforcedDefault, monitoredDefault = monitoredDefault, enforcedDefault
	}
	if t.provisional() {
		enforcedDefault = "allow"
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
	t.holds = filter(t.holds, func(g ground) bool { return g.at != atRules && g.at != atDefault })
	for _, g := range r.holds {
		g.at = atRules
		if g.name == "" {
			g.at = atDefault
		}
		t.holds = append(t.holds, g)
	}
	t.open = r.open
	return true
}

// provisional reports whether an update may still change what is observed.
func (t *attempt) provisional() bool { return t.observes && t.enforced.pending != nil }

// readsUnsettledFact reports whether something reads a fact that the Observer or
// a source will give for the final action.
func (t *attempt) readsUnsettledFact(reads func(path string) bool) bool {
	return t.enforced.pending != nil && slices.ContainsFunc(union(keys(t.zone.Facts), keys(t.host.Facts)), func(name string) bool {
		return reads("facts."+name) && t.sent.Facts[name] == nil && (t.observes || t.host.Facts[name] != "")
	})
}

// postpone defers a finding that the updates may change, unless it is a question.
func (t *attempt) postpone(f finding) finding {
	if f.cause != question && (t.provisional() && f.readsEffect() || t.readsUnsettledFact(f.reads)) {
		f.truth, f.deferred = no, true
	}
	return f
}

// name is equal for one rule's findings on equal effects.
func (t *attempt) name(f finding) string {
	if !f.readsEffect() {
		return f.ID
	}
	v := t.view()
	v.effect = t.effects[f.effect]
	resource, _ := v.resource()
	return text(f.ID, v.effect, resource)
}

// settleLate is for questions on the final action, when it is too late to ask.
func (t *attempt) settleLate() bool {
	for _, f := range t.open {
		tried := t.try(f, t.answers)
		if tried.excusable() && slices.Contains(t.settled, t.name(f)) {
			continue
		}
		if f.fallback() == "block" || tried.cause > question || tried.holds && f.blocks() {
			return t.refuse(6, f.ID)
		}
		g := f.ground()
		g.at = atRules
		t.holds = append(t.holds, g)
	}
	return true
}

// classify asks the Classifier, if a rule hangs on a kind that nothing gave.
func (t *attempt) classify() {
	found, watched := t.find("enforce", t.enforced), t.find("monitor", t.monitored)
	if t.zone.Mode == "monitor" {
		found = append(found, watched...)
	}
	if slices.ContainsFunc(found, func(f finding) bool { return f.onKind }) {
		t.guessKind()
	}
}

func (t *attempt) guessKind() {
	kind := t.host.Classifier[t.sent.Name]
	if kind == "" || kind == "fail" || !slices.ContainsFunc(t.effects, func(e record.Effect) bool { return e.Kind == "" }) {
		return
	}
	t.guess = kind
	t.reach("classifier")
	t.flag("guessed_kind")
	for i := range t.effects {
		t.setKind(i, kind)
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
		// The agent is not asked, so the evidence and standing answers are all there is.
		would, tried := record.Would{Verdict: record.ApprovalRequired, Rule: f.ID}, t.try(f, nil)
		switch {
		case t.standsDenied(f), tried.holds && f.blocks(), tried.cause > question:
			would.Verdict = record.Blocked
		case tried.isFalse(), !tried.holds && t.standsApproved(f):
			continue
		default:
			would.Ask = !tried.holds
			if f.fallback() == "block" {
				would.Verdict = record.Blocked
			}
		}
		t.would(would)
	}
}
