package laws

import (
	"maps"
	"slices"
	"time"

	"github.com/rungs/rungs/record"
)

// delivery is equal for two deliveries of one call.
func (z *zone) delivery(a record.Action) string {
	a.Reply, a.Declaration, a.ConfirmedBy, a.Facts = "", nil, "", merged(a.Facts)
	maps.DeleteFunc(a.Facts, func(name string, _ any) bool { return z.Facts[name].Volatile })
	return text(a)
}

// repeat gives the outcome of an attempt that was made before, within a minute.
func (t *attempt) repeat() (out outcome, is bool) {
	if t.call == "preview" || t.sent.ID == "" {
		return out, false
	}
	for i, first := range t.passed {
		if t.zone.delivery(first.given) == t.zone.delivery(t.given) && !first.reported && t.within(first.began, time.Minute) {
			t.refuse(1, "")
			t.flag("repeat")
			t.out.Repeats, t.out.Args = i+1, t.sent.Args
			return t.out, true
		}
	}
	first := t.asked[text(t.sent)]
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
		for counter, charge := range t.charges {
			m.counters[counter] = kept[int]{m.counters[counter].value - charge.value, m.counters[counter].until}
		}
		t.giveBack()
	case r.Failed:
		t.doubtEvidence(r.Result)
	case session != "":
		if t.task != "" {
			m.done[session] = kept[[]string]{append(m.done[session].at(m.now), t.task), m.now.Add(sessionLife)}
		}
		t.keepEvidence(r.Result)
	}
	return true
}
