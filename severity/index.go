package severity

import (
	"slices"
	"strings"

	"github.com/rungs/rungs/internal/star"
	"github.com/rungs/rungs/record"
)

// An index finds the rows that can apply to an action: by its name, then by the
// principal's targets, then by each dimension of its scope. It may find more
// than apply, and never fewer.
type index struct {
	// rows are numbered in the order of their rules.
	rows      []*row
	anyAction byTarget
	exact     map[string]*byTarget
	// patterns are filed under the text before the first star or after the
	// last, whichever is longer. cuts lists the lengths of those texts.
	patterns map[affix]map[string]*byTarget
	cuts     []cut
}

type (
	affix struct {
		text   string
		suffix bool
	}
	cut struct {
		length int
		suffix bool
	}
	byTarget struct {
		everyone byScope
		targets  map[string]*byScope
	}
	byScope struct {
		rows     []int32
		branches []branch
	}
	branch struct {
		dimension string
		values    map[string]*byScope
	}
)

// maxSpread bounds how much more room a rule takes in the index than in the
// policy. A list that would multiply it further is checked at evaluation.
const maxSpread = 64

func (x *index) add(e *Entry) {
	written := len(e.rows) + len(e.actions) + len(e.targets)
	for _, r := range e.rows {
		for _, d := range r.scope {
			written += len(d.values)
		}
	}
	room := maxSpread * written / len(e.rows)

	actions := []*byTarget{&x.anyAction}
	if n := len(e.actions); 0 < n && n <= room {
		actions = actions[:0]
		for _, name := range e.actions {
			actions = append(actions, x.under(name))
		}
		e.actions, room = nil, room/n
	}
	var places []*byScope
	if n := len(e.targets); 0 < n && n <= room {
		for _, action := range actions {
			for _, target := range e.targets {
				places = append(places, child(&action.targets, target))
			}
		}
		e.targets, room = nil, room/n
	} else {
		for _, action := range actions {
			places = append(places, &action.everyone)
		}
	}
	for i := range e.rows {
		for _, place := range places {
			place.add(int32(len(x.rows)), e.rows[i].scope, room)
		}
		x.rows = append(x.rows, &e.rows[i])
	}
}

func (x *index) under(name string) *byTarget {
	if !star.IsPattern(name) {
		return child(&x.exact, name)
	}
	key := affix{text: name[:strings.Index(name, "*")]}
	if end := name[strings.LastIndex(name, "*")+1:]; len(end) > len(key.text) {
		key = affix{end, true}
	}
	if c := (cut{len(key.text), key.suffix}); !slices.Contains(x.cuts, c) {
		x.cuts = append(x.cuts, c)
	}
	if x.patterns == nil {
		x.patterns = map[affix]map[string]*byTarget{}
	}
	filed := x.patterns[key]
	node := child(&filed, name)
	x.patterns[key] = filed
	return node
}

func (n *byScope) add(row int32, scope []dimension, room int) {
	if len(scope) == 0 || len(scope[0].values) > room {
		n.rows = append(n.rows, row)
		return
	}
	d := scope[0]
	at := slices.IndexFunc(n.branches, func(b branch) bool { return b.dimension == d.name })
	if at < 0 {
		at = len(n.branches)
		n.branches = append(n.branches, branch{dimension: d.name})
	}
	for _, value := range d.values {
		child(&n.branches[at].values, value).add(row, scope[1:], room/len(d.values))
	}
}

func child[T any](children *map[string]*T, key string) *T {
	if *children == nil {
		*children = map[string]*T{}
	}
	if (*children)[key] == nil {
		(*children)[key] = new(T)
	}
	return (*children)[key]
}

// find returns the numbers of the rows, in order, reusing the space of found.
func (x *index) find(found []int32, a *record.Action, targets []string) []int32 {
	found = x.anyAction.find(found[:0], targets, a.Scope)
	found = x.exact[a.Name].find(found, targets, a.Scope)
	for _, c := range x.cuts {
		if c.length > len(a.Name) {
			continue
		}
		key := affix{text: a.Name[:c.length]}
		if c.suffix {
			key = affix{a.Name[len(a.Name)-c.length:], true}
		}
		for pattern, node := range x.patterns[key] {
			if star.Match(pattern, a.Name) {
				found = node.find(found, targets, a.Scope)
			}
		}
	}
	slices.Sort(found)
	return slices.Compact(found)
}

func (n *byTarget) find(found []int32, targets []string, scope map[string]string) []int32 {
	if n == nil {
		return found
	}
	found = n.everyone.find(found, scope)
	for _, target := range targets {
		found = n.targets[target].find(found, scope)
	}
	return found
}

func (n *byScope) find(found []int32, scope map[string]string) []int32 {
	if n == nil {
		return found
	}
	found = append(found, n.rows...)
	for _, b := range n.branches {
		if value := scope[b.dimension]; value != "" {
			found = b.values[value].find(found, scope)
			continue
		}
		// A dimension that is left out is missing, and rules nothing out.
		for _, next := range b.values {
			found = next.find(found, scope)
		}
	}
	return found
}
