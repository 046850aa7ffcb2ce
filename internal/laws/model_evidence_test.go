package laws

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"
)

// A topic is one fact about one subject, in one session.
type topic struct{ session, fact, subject string }

func (z *zone) topic(session, name string, subject any) topic {
	f := z.Facts[name]
	return topic{session, text(name, f.Type, f.Values, f.About, f.Keep), fmt.Sprint(subject)}
}

// anySubject stands for a subject that could not be told.
func (t topic) anySubject() topic { return topic{t.session, t.fact, fmt.Sprint(nil)} }

// A dossier is what earlier actions have shown of a topic.
type dossier struct {
	parts     []part
	withdrawn bool
	awaits    *attempt // the last run of a source, until it is done
	// after is the last action that bore on any subject, when this was written.
	after *attempt
}

// A part is what one action gave.
type part struct {
	value  any
	source evidence
	at     time.Time
}

// unusable is a value that fits no type.
type unusable struct{}

// dossier leaves out the parts that have aged.
func (m *model) dossier(about topic) dossier {
	d := m.seen[about].at(m.now)
	d.parts = filter(d.parts, func(p part) bool { return p.source.MaxAge == 0 || m.within(p.at, time.Duration(p.source.MaxAge)) })
	return d
}

func (m *model) file(about topic, d dossier) {
	m.seen[about] = m.seen[about].renewed(d, m.now)
}

// lostSubject returns the last action that bore on the fact with no known
// subject. It counts while the policy has an entry by which that can happen.
func (m *model) lostSubject(about topic, f fact) *attempt {
	if !slices.ContainsFunc(f.Evidence, func(e evidence) bool {
		return strings.HasPrefix(e.About, "result.") || e.At == "start" || f.Keep == "sum"
	}) {
		return nil
	}
	return m.dossier(about.anySubject()).after
}

// recall returns what a fact keeps of a topic.
func (m *model) recall(about topic, f fact) (value any, withdrawn bool) {
	d, unknown := m.dossier(about), m.lostSubject(about, f)
	isUnusable := func(p part) bool { return p.value == unusable{} }
	if f.Keep != "" && (unknown != nil || slices.ContainsFunc(d.parts, isUnusable)) {
		return unusable{}, false
	}
	sum, all := 0, []string{}
	for _, p := range d.parts {
		switch f.Keep {
		case "sum":
			sum += p.value.(int)
		case "all":
			all = append(all, p.value.(string))
		case "first":
			return p.value, false
		default:
			declared := slices.ContainsFunc(f.entries(), func(e evidence) bool { return text(e) == text(p.source) })
			value, d.withdrawn = p.value, d.withdrawn || !declared || unknown != nil && unknown != d.after
		}
	}
	switch {
	case d.withdrawn, about.session == "":
		return nil, true
	case f.Keep == "sum":
		return sum, false
	case f.Keep == "all":
		return all, false
	}
	return value, false
}

// entries returns the evidence, which is about the session by default if its fact is.
func (f fact) entries() []evidence {
	all := slices.Clone(f.Evidence)
	for i := range all {
		if f.About == "session" {
			all[i].About = cmp.Or(all[i].About, f.About)
		}
	}
	return all
}

// A drawing is one entry of evidence, applied to one action.
type drawing struct {
	fact
	source evidence
	about  topic
	view
}

func (d drawing) known() bool { return d.about != d.about.anySubject() }

// doubtful means that the action has its source's name only in another letter
// case. It then adds to a sum, and otherwise vouches for nothing.
func (d drawing) doubtful() bool { return d.source.From != d.action.Name && d.Keep != "sum" }

// drawings lists the entries that draw on this action at that moment, unless
// their condition is false.
func (t *attempt) drawings(at string, result map[string]any) (all []drawing) {
	v := t.view()
	v.result, v.action.Resource, v.monitoring = result, t.resource, true
	if t.reported {
		v.action.Args = t.keptArgs()
		if v.action.Args == nil {
			return nil
		}
	}
	for name, f := range t.zone.Facts {
		for _, e := range f.entries() {
			if !strings.EqualFold(e.From, t.sent.Name) || e.At != at || t.sent.Session == "" || v.eval(e.When).isFalse() {
				continue
			}
			subject, _ := v.subject(e.About)
			all = append(all, drawing{f, e, t.zone.topic(t.sent.Session, name, subject), v})
		}
	}
	return all
}

// keptArgs returns the arguments that the deciding policy would read beside the
// result. It is nil if that policy drew nothing from the result.
func (t *attempt) keptArgs() (kept map[string]any) {
	for _, f := range t.version.Facts {
		for _, e := range filter(f.Evidence, func(e evidence) bool { return strings.EqualFold(e.From, t.sent.Name) && e.At == "" }) {
			kept = merged(kept)
			for name, value := range t.enforced.action.Args {
				if path := "args." + name; e.About == path || e.Value == path || e.When.reads(path) {
					kept[name] = value
				}
			}
		}
	}
	return kept
}

// startEvidence is for an action that is let through.
func (t *attempt) startEvidence() {
	for _, d := range t.drawings("start", nil) {
		t.keep(d)
	}
	for _, d := range t.drawings("", nil) {
		if d.Keep == "" && d.known() {
			old := t.dossier(d.about)
			t.file(d.about, dossier{withdrawn: old.withdrawn || old.parts != nil, awaits: t})
			t.awaited = append(t.awaited, d.about)
		}
	}
}

// doubtEvidence is for a source that failed, and whose result was to give the subject.
func (t *attempt) doubtEvidence(result map[string]any) {
	for _, d := range t.drawings("", nil) {
		if d.Keep != "" || !strings.HasPrefix(d.source.About, "result.") {
			continue
		}
		d.result = result
		subject, _ := d.subject(d.source.About)
		d.about.subject = fmt.Sprint(subject)
		if !d.known() {
			t.file(d.about, dossier{after: t})
		} else if t.dossier(d.about).parts != nil {
			t.file(d.about, dossier{withdrawn: true})
		}
	}
}

// keepEvidence is for a source that is done.
func (t *attempt) keepEvidence(result map[string]any) {
	for _, d := range t.drawings("", result) {
		switch old := t.dossier(d.about); {
		case d.doubtful(), !d.known() && d.Keep != "sum":
		case old.awaits == t || !slices.Contains(t.awaited, d.about):
			t.keep(d)
		case old.awaits != nil && !old.withdrawn && d.value() != nil && d.value() != unusable{}:
			old.withdrawn = true
			t.file(d.about, old)
		}
	}
}

func (d drawing) value() any {
	value, doubt := d.read(d.source.Value)
	if applies := d.eval(d.source.When); !applies.holds {
		value, doubt = nil, applies
	}
	item := d.shape
	if d.Keep == "all" {
		item = shape{Type: "string"}
	}
	// To add nothing for a value that is missing would count too little.
	mustCount := d.Keep == "sum" || d.Keep == "all" && d.source.At == "start"
	if d.doubtful() || doubt.cause == erred || !item.fits(value) || value == nil && mustCount {
		return unusable{}
	}
	return value
}

func (t *attempt) keep(d drawing) {
	old, p := t.dossier(d.about), part{d.value(), d.source, t.now}
	unknown := t.lostSubject(d.about, d.fact)
	switch {
	case !d.known():
		t.file(d.about, dossier{after: t})
	case d.Keep == "" && p.value == nil:
		t.file(d.about, dossier{})
	case d.Keep == "":
		t.file(d.about, dossier{parts: []part{p}, after: unknown})
	default:
		spoilt := slices.ContainsFunc(old.parts, func(p part) bool { return p.value == unusable{} && p.source.MaxAge == 0 })
		if p.value != nil && !spoilt && (d.Keep != "first" || old.parts == nil) {
			old.parts = append(old.parts, p)
		}
		if old.parts != nil {
			t.file(d.about, old)
		}
		if unknown != nil {
			t.file(d.about.anySubject(), dossier{after: t})
		}
	}
}
