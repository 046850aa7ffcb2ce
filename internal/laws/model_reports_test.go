package laws

import (
	"maps"
	"slices"
	"time"

	"github.com/rungs/rungs/record"
)

// deliveries has a text in common for two deliveries of one call: as it came,
// and less its volatile facts.
func (z *zone) deliveries(a record.Action) []string {
	a.Reply, a.Declaration, a.ConfirmedBy, a.Facts = "", nil, "", merged(a.Facts)
	whole := text(a)
	maps.DeleteFunc(a.Facts, func(name string, _ any) bool { return z.Facts[name].Volatile })
	return []string{whole, text(a)}
}

// wholly is equal for attempts that could not answer a question differently.
func (t *attempt) wholly() string {
	a := t.sent
	a.ConfirmedBy = ""
	return text(a)
}

// repeat gives the outcome of an attempt that was made before, within a minute.
func (t *attempt) repeat() (out outcome, is bool) {
	if t.call == "preview" || t.sent.ID == "" {
		return out, false
	}
	for i, first := range t.passed {
		if first.sent.ID == t.sent.ID && !first.reported && t.within(first.began, time.Minute) &&
			overlap(first.version.deliveries(first.given), t.zone.deliveries(t.given)) {
			t.refuse(1, "")
			t.flag("repeat")
			t.out.Repeats, t.out.Args = i+1, t.sent.Args
			return t.out, true
		}
	}
	first := t.asked[t.wholly()]
	if first == nil || !t.within(first.began, time.Minute) || text(first.version) != text(t.zone) {
		return out, false
	}
	out = first.out
	out.Args = t.sent.Args
	out.Flags, out.Calls, out.Fetched, out.Err = union(out.Flags, []string{"repeat"}), nil, nil, t.call == "check"
	return out, true
}

// reportedOn returns the attempt that a report names, or nil.
func (m *model) reportedOn(r report) *attempt {
	named, ok := back(m.passed, r.Back)
	if !ok {
		return nil
	}
	found := filter(m.passed, func(t *attempt) bool {
		if !r.ByID || named.sent.ID == "" {
			return t == named && m.within(t.began, reportWithin)
		}
		return t.sent.ID == named.sent.ID && t.sent.Session == named.sent.Session && m.within(t.began, reportWithin) &&
			(r.Anonymous || t.sent.Principal.ID == named.sent.Principal.ID)
	})
	last, _ := back(found, 0)
	if slices.ContainsFunc(found, func(t *attempt) bool { return t.sent.Principal.ID != last.sent.Principal.ID }) {
		return nil
	}
	return last
}

func (m *model) report(r report) bool {
	t := m.reportedOn(r)
	if t == nil || t.reported {
		return t != nil
	}
	t.reported = true
	if t.out.Next == "prompt" && t.out.Review != 0 && t.holds != nil {
		m.reviews[t.out.Review-1].closed = true
	}
	switch session := t.sent.Session; {
	case r.Cancelled:
		t.refund()
		t.giveBack()
	case r.Failed:
		t.doubtEvidence(r.Result)
	case session != "":
		if t.task != "" {
			m.done[session] = m.done[session].renewed(union(m.done[session].at(m.now), []string{t.task}), m.now)
		}
		t.keepEvidence(r.Result)
	}
	return true
}
