package rules

import (
	"slices"
	"strings"

	"github.com/rungs/rungs/internal/star"
)

// An index finds the rows that can apply to an action: by its folded name, then by the
// principal's targets, then by each dimension of its scope. It may find more
// than apply, and never fewer.
type index struct {
	// rows are numbered in the order of their rules.
	rows      []row
	anyAction byTarget
	exact     table[byTarget]
	// patterns are filed under the text before the first star or after the
	// last, whichever is longer. cuts lists the lengths of those texts.
	patterns map[affix]*table[byTarget]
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
		targets  table[byScope]
	}
	byScope struct {
		rows     []int32
		branches []branch
	}
	branch struct {
		dimension string
		values    table[byScope]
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
				places = append(places, action.targets.at(target))
			}
		}
		e.targets, room = nil, room/n
	} else {
		for _, action := range actions {
			places = append(places, &action.everyone)
		}
	}
	e.filed = e.actions == nil && e.targets == nil
	for i := range e.rows {
		for _, place := range places {
			e.rows[i].filed = place.add(int32(len(x.rows)), e.rows[i].scope, room)
		}
		x.rows = append(x.rows, e.rows[i])
	}
}

func (x *index) under(name string) *byTarget {
	if !star.IsPattern(name) {
		return x.exact.at(name)
	}
	prefix, _, _ := strings.Cut(name, "*")
	key := affix{text: prefix}
	if end := name[strings.LastIndex(name, "*")+1:]; len(end) > len(key.text) {
		key = affix{end, true}
	}
	if c := (cut{len(key.text), key.suffix}); !slices.Contains(x.cuts, c) {
		x.cuts = append(x.cuts, c)
	}
	if x.patterns == nil {
		x.patterns = map[affix]*table[byTarget]{}
	}
	if x.patterns[key] == nil {
		x.patterns[key] = new(table[byTarget])
	}
	return x.patterns[key].at(name)
}

// add reports whether the row is filed under every dimension of its scope.
func (n *byScope) add(row int32, scope []dimension, room int) (whole bool) {
	if len(scope) == 0 || len(scope[0].values) > room {
		n.rows = append(n.rows, row)
		return len(scope) == 0
	}
	d := scope[0]
	at := slices.IndexFunc(n.branches, func(b branch) bool { return b.dimension == d.name })
	if at < 0 {
		at = len(n.branches)
		n.branches = append(n.branches, branch{dimension: d.name})
	}
	for _, value := range d.values {
		whole = n.branches[at].values.at(value).add(row, scope[1:], room/len(d.values))
	}
	return whole
}
