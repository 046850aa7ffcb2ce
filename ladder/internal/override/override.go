// Package override keeps overrides, and lifts rules by them. Its keys and JSON
// are part of the stored format.
package override

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/rungs/rungs/internal/expr"
	"github.com/rungs/rungs/internal/rules"
	"github.com/rungs/rungs/ladder/internal/consent"
	"github.com/rungs/rungs/ladder/internal/state"
	"github.com/rungs/rungs/severity"
)

// A Grant is an override as it is stored: under its id, and in a list under each
// of its rules, which is what a decision reads.
type Grant struct {
	ID       string            `json:"id"`
	Override severity.Override `json:"override"`
	Until    time.Time         `json:"until"`
}

func grantKey(id string) string { return state.Key("override", nil, id) }

// listKey files an override by the narrowest part of its bound, so that a
// decision reads only those that may be for it.
func listKey(rule string, o *severity.Override) string {
	switch {
	case o.Principal != "" && o.Resource != "":
		return state.Key("lifts", nil, rule, "both", o.Principal, o.Resource)
	case o.Principal != "":
		return state.Key("lifts", nil, rule, "principal", o.Principal)
	case o.Resource != "":
		return state.Key("lifts", nil, rule, "resource", o.Resource)
	}
	dimension := slices.Min(slices.Collect(maps.Keys(o.Scope)))
	return state.Key("lifts", nil, rule, "scope", dimension, o.Scope[dimension])
}

// format1Key is of the one list that format 1 had for a rule.
func format1Key(rule string) string { return state.Key("lifts", nil, rule) }

// Add stores an override that has a bound.
func Add(t *state.Txn, o severity.Override) Grant {
	g := Grant{state.NewID("ovr-", t.Now()), o, t.Now().Add(o.For)}
	state.Put(t, grantKey(g.ID), g, g.Until)
	listed := g
	listed.Override.Rules = nil // each list is under its rule already
	for _, rule := range o.Rules {
		key := listKey(rule, &o)
		putList(t, key, append(list(t, key), listed))
	}
	return g
}

// Revoke ends an override, and returns it if it was live.
func Revoke(t *state.Txn, id string) (Grant, bool) {
	g, live := state.Get[Grant](t, grantKey(id))
	t.Delete(grantKey(id))
	revoked := func(g Grant) bool { return g.ID == id }
	for _, rule := range g.Override.Rules {
		for _, key := range []string{listKey(rule, &g.Override), format1Key(rule)} {
			if grants := list(t, key); slices.ContainsFunc(grants, revoked) {
				putList(t, key, slices.DeleteFunc(grants, revoked))
			}
		}
	}
	return g, live
}

// Live returns the overrides that have not ended, oldest first.
func Live(t *state.Txn) (grants []Grant) {
	for _, g := range state.All[Grant](t, "override/", "") {
		grants = append(grants, g)
	}
	slices.SortFunc(grants, byAge)
	return grants
}

func byAge(a, b Grant) int {
	return cmp.Or(a.Until.Add(-a.Override.For).Compare(b.Until.Add(-b.Override.For)), cmp.Compare(a.ID, b.ID))
}

func list(t *state.Txn, key string) []Grant {
	grants, _ := state.Get[[]Grant](t, key)
	return slices.DeleteFunc(grants, func(g Grant) bool { return !t.Now().Before(g.Until) })
}

func putList(t *state.Txn, key string, grants []Grant) {
	if len(grants) == 0 {
		t.Delete(key)
		return
	}
	last := slices.MaxFunc(grants, func(a, b Grant) int { return a.Until.Compare(b.Until) })
	state.Put(t, key, grants, last.Until)
}

// Lift applies the live overrides to the findings, and returns the ids of those
// that it used. Only a rule that could be lifted costs a read. An override never
// serves the one who granted it.
func Lift(t *state.Txn, findings []rules.Finding, in *expr.Input) (used []string) {
	liftable := func(f rules.Finding) bool { return f.Rule.Derogable && !f.Deferred }
	if !slices.ContainsFunc(findings, liftable) {
		return nil
	}
	keys := map[*rules.Entry][]string{}
	for _, f := range findings {
		if liftable(f) && keys[f.Rule] == nil {
			keys[f.Rule] = keysFor(f.Rule, in)
			t.Prefetch(keys[f.Rule]...)
		}
	}
	var grants []Grant
	for i := range findings {
		f := &findings[i]
		if i == 0 || f.Rule != findings[i-1].Rule {
			grants = nil
			for _, key := range keys[f.Rule] {
				grants = append(grants, list(t, key)...)
			}
			grants = slices.DeleteFunc(grants, func(g Grant) bool { return consent.Involves(&in.Action.Principal, g.Override.By) })
			slices.SortStableFunc(grants, byAge)
		}
		if !liftable(*f) {
			continue
		}
		for _, g := range grants {
			f.Lift(g.ID, rules.Bound{Scope: g.Override.Scope, Principal: g.Override.Principal, Resource: g.Override.Resource}, in)
		}
		if f.LiftedBy != "" && !slices.Contains(used, f.LiftedBy) {
			used = append(used, f.LiftedBy)
		}
	}
	return used
}

// keysFor returns the keys of the lists that may hold an override for the action.
func keysFor(rule *rules.Entry, in *expr.Input) []string {
	principal := in.Action.Principal.ID
	keys := []string{format1Key(rule.ID), listKey(rule.ID, &severity.Override{Principal: principal})}
	for dimension, value := range in.Action.Scope {
		keys = append(keys, listKey(rule.ID, &severity.Override{Scope: map[string]string{dimension: value}}))
	}
	for _, e := range in.Effects {
		if e.Resource != "" {
			keys = append(keys, listKey(rule.ID, &severity.Override{Resource: e.Resource}),
				listKey(rule.ID, &severity.Override{Principal: principal, Resource: e.Resource}))
		}
	}
	slices.Sort(keys)
	return slices.Compact(keys)
}
