package laws

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/rungs/rungs/record"
)

// A damage is an action and what is observed of it, with the value at one path
// removed or mistyped.
type damage struct {
	path    string
	removed bool
	action  record.Action
	seen    observation
}

// damages lists each way to spoil one value of an action.
func damages(a record.Action, seen observation) (all []damage) {
	add := func(path string, removed bool, change func(*record.Action)) {
		d := damage{path, removed, a, seen}
		change(&d.action)
		all = append(all, d)
	}
	spoil := func(root string, field func(*record.Action) *map[string]any) {
		values := *field(&a)
		for _, key := range keys(values) {
			if values[key] == nil {
				continue
			}
			add(root+key, true, func(a *record.Action) { *field(a) = without(values, key) })
			for _, wrong := range []any{nil, mistyped(key), []any{values[key]}} {
				add(root+key, wrong == nil, func(a *record.Action) { *field(a) = merged(values, map[string]any{key: wrong}) })
			}
		}
	}
	spoil("args.", func(a *record.Action) *map[string]any { return &a.Args })
	spoil("facts.", func(a *record.Action) *map[string]any { return &a.Facts })
	spoil("principal.attrs.", func(a *record.Action) *map[string]any { return &a.Principal.Attrs })
	spoil("declaration.", func(a *record.Action) *map[string]any { return &a.Declaration })
	for _, key := range keys(a.Scope) {
		add("scope."+key, true, func(a *record.Action) { a.Scope = without(a.Scope, key) })
		add("scope."+key, true, func(a *record.Action) { a.Scope = merged(a.Scope, map[string]string{key: ""}) })
	}
	for _, key := range keys(a.SetBy) {
		add("set_by."+key, true, func(a *record.Action) { a.SetBy = without(a.SetBy, key) })
	}
	add("name", true, func(a *record.Action) { a.Name = "" })
	add("principal.id", true, func(a *record.Action) { a.Principal.ID = "" })
	add("principal.roles", true, func(a *record.Action) { a.Principal.Roles = nil })
	add("principal.on_behalf_of", true, func(a *record.Action) { a.Principal.OnBehalfOf = nil })
	add("resource", true, func(a *record.Action) { a.Resource = "" })
	add("session", true, func(a *record.Action) { a.Session = "" })
	add("agent", true, func(a *record.Action) { a.Agent = "" })
	add("playbook", true, func(a *record.Action) { a.Playbook = "" })
	add("cwd", true, func(a *record.Action) { a.Cwd = "" })
	add("reply", true, func(a *record.Action) { a.Reply = "" })
	for key := range seen.Facts {
		all = append(all,
			damage{"observed.facts." + key, true, a, observation{Effects: seen.Effects}},
			damage{"observed.facts." + key, false, a, observation{Effects: seen.Effects, Facts: map[string]any{key: mistyped(key)}}})
	}
	for i := range seen.Effects {
		for path, field := range map[string]record.Fields{"kind": 0, "unreadable kind": record.FieldKind, "unreadable resource": record.FieldResource, "unreadable program": record.FieldProgram} {
			d := damage{"observed." + path, true, a, observation{Effects: slices.Clone(seen.Effects), Facts: seen.Facts}}
			if d.seen.Effects[i].Unreadable |= field; field == 0 {
				d.seen.Effects[i].Kind = ""
			}
			all = append(all, d)
		}
	}
	slices.SortStableFunc(all, func(a, b damage) int { return strings.Compare(a.path, b.path) })
	return all
}

func without[V any](m map[string]V, key string) map[string]V {
	m = maps.Clone(m)
	delete(m, key)
	return m
}

// mistyped returns a value that looks right for the key, and is of another type.
func mistyped(key string) any {
	switch key {
	case "n", "fee", "level", "confidence", "total":
		return "1"
	case "vip", "approved", "safe":
		return "false"
	}
	return 1
}

// See loosenedByValue for the exceptions.
func TestASpoiltValueNeverLoosens(t *testing.T) {
	tally := map[string]int{}
	forAll(t, 600, 12, func(s scenario) string {
		return whenStopped(t, s, func(m *model, a record.Action, was outcome, try func(record.Action, host) outcome) string {
			for _, d := range damages(a, m.host.Observer[a.Name]) {
				h := m.host
				h.Observer = map[string]observation{a.Name: d.seen}
				tally["tried"]++
				if got := try(d.action, h); got.runsUnapproved() {
					exception := loosenedByValue(m, a, d, was, got)
					if tally[exception]++; exception == "" {
						return fmt.Sprintf("with %s spoilt it runs:\n%s\n%+v", d.path, text(d.action, d.seen), got)
					}
				}
			}
			return ""
		})
	})
	mustReach(t, tally, "tried")
}
