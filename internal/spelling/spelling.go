// Package spelling finds arguments whose names differ only in letter case from
// those that a policy knows. A tool that decodes JSON as Go does would take
// such an argument for the one that the policy never saw.
package spelling

import (
	"cmp"
	"slices"

	"github.com/rungs/rungs/internal/expr"
	"github.com/rungs/rungs/internal/star"
)

// An Index holds the keys that a policy declares or reads under args, and for
// which actions. Once it is filled, it is safe for concurrent use.
type Index struct {
	args key
	// capitals means that some known key is not in lower case.
	capitals bool
	// facts is the actions for which each fact is read. Under "", all are.
	facts map[string][][]string
}

// A key is all the spellings of one key, and the keys that are read in its value.
type key struct {
	spellings []*spelling
	// below is read straight from the value, or from its items. loose is read
	// by a loop or after a computed key, and so may lie at any depth.
	below, loose keys
}

// keys is by folded name.
type keys map[string]*key

type spelling struct {
	text string
	// names and patterns are of the actions for which it is known, folded.
	names, patterns map[string]bool
}

// Declare notes an argument of the actions, which are names or patterns.
// With none, it is an argument of every action.
func (x *Index) Declare(actions []string, name string) { x.add(&x.args.below, name, actions) }

// Read notes the keys that an expression reads for the actions. It may be nil.
func (x *Index) Read(actions []string, e *expr.Expr) {
	if e == nil {
		return
	}
	for _, path := range e.Paths() {
		switch path.Root {
		case "args":
			x.read(path.Keys(), e.LooseKeys(), actions)
		case "facts":
			if x.facts == nil {
				x.facts = map[string][][]string{}
			}
			x.facts[path.Name] = append(x.facts[path.Name], actions)
		}
	}
}

// ReadersOf returns the lists of actions for which a fact has been Read so far.
func (x *Index) ReadersOf(fact string) [][]string { return slices.Concat(x.facts[fact], x.facts[""]) }

func (x *Index) read(path []any, loose, actions []string) {
	k := &x.args
	for _, step := range path {
		if name, isName := step.(string); isName {
			k = x.add(&k.below, name, actions)
		}
	}
	for _, name := range loose {
		x.add(&k.loose, name, actions)
	}
}

func (x *Index) add(ks *keys, name string, actions []string) *key {
	x.capitals = x.capitals || star.Fold(name) != name
	if *ks == nil {
		*ks = keys{}
	}
	k := cmp.Or((*ks)[star.Fold(name)], new(key))
	(*ks)[star.Fold(name)] = k
	at := slices.IndexFunc(k.spellings, func(s *spelling) bool { return s.text == name })
	if at < 0 {
		at = len(k.spellings)
		k.spellings = append(k.spellings, &spelling{name, map[string]bool{}, map[string]bool{}})
	}
	s := k.spellings[at]
	if len(actions) == 0 {
		s.patterns["*"] = true
	}
	for _, action := range actions {
		if star.IsPattern(action) {
			s.patterns[star.Fold(action)] = true
		} else {
			s.names[star.Fold(action)] = true
		}
	}
	return k
}
