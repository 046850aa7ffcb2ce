package consent

import (
	"maps"

	"github.com/rungs/rungs/internal/jsonvalue"
	"github.com/rungs/rungs/record"
)

// A Subject is an attempt, as far as reviews and their answers are bound to it.
// None of its maps holds a volatile value.
type Subject struct {
	// Action gives the session, the principals, name, scope, playbook and cwd.
	Action   *record.Action
	Resource string
	// Args is what the caller sent, and Updated what the host then set.
	Args, Updated map[string]any
	// Facts is the host's, and the evidence that conditions read.
	Facts map[string]any
	// Keyed names the facts that hold only the entries that were fetched.
	Keyed []string
	// Digests is of the action as it was sent and as it would run, by which
	// format 1 knew it.
	Digests struct{ Sent, Final string }
}

// Slots returns the keys of the action's state: today's, and format 1's.
func (l *Ledger) Slots(s *Subject) [2]string {
	a := s.Action
	parts := []any{a.Session, a.Name, s.Resource, withoutNulls(s.Args), a.Scope, a.Playbook, a.Cwd}
	for who := &a.Principal; who != nil; who = who.OnBehalfOf {
		parts = append(parts, who.ID)
	}
	return [2]string{"slot/" + jsonvalue.Sum(l.DigestKey, parts), "slot/" + s.Digests.Sent}
}

// bind returns a Binding for each of the Slots.
func (l *Ledger) bind(s *Subject, slots [2]string) [2]Binding {
	values := l.digests("facts", s.Facts)
	format1 := format1Binding(slots[1], s.Digests.Final, s.Action.Session, values)
	// Each entry comes and goes by itself. Its key may be a secret.
	for _, name := range s.Keyed {
		delete(values, "facts."+name)
		entries, _ := s.Facts[name].(map[string]any)
		for key, entry := range entries {
			values["facts."+name+entryMark+jsonvalue.Sum(l.DigestKey, key)] = jsonvalue.Sum(l.DigestKey, entry)
		}
	}
	maps.Copy(values, l.digests("args", s.Updated))
	return [2]Binding{{slots[0], values}, format1}
}

func format1Binding(slot, final, session string, facts map[string]string) Binding {
	values := maps.Clone(facts)
	values[finalPath], values["session"] = final, session
	return Binding{slot, values}
}

const (
	finalPath = "action"
	entryMark = "#" // between a keyed fact's path and the digest of a key
)

func (l *Ledger) digests(root string, values map[string]any) map[string]string {
	digests := map[string]string{}
	for name, value := range withoutNulls(values) {
		digests[root+"."+name] = jsonvalue.Sum(l.DigestKey, value)
	}
	return digests
}

func withoutNulls(values map[string]any) map[string]any {
	for _, value := range values {
		if value == nil {
			values = maps.Clone(values)
			maps.DeleteFunc(values, func(_ string, value any) bool { return value == nil })
			break
		}
	}
	return values
}

// isFor reports whether the verdict binds an attempt. A value that comes or goes,
// as when its source fails, voids an approval but not a denial.
func (v *Verdict) isFor(b Binding) bool {
	switch {
	case v.Final != "":
		return v.Final == b.Values[finalPath]
	case v.Consent.Approved:
		return maps.Equal(v.Binding.Values, b.Values)
	}
	for path, digest := range b.Values {
		if denied, bound := v.Binding.Values[path]; bound && denied != digest {
			return false
		}
	}
	return true
}
