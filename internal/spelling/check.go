package spelling

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/rungs/rungs/internal/star"
)

// Misspelt says, in a sentence, that one of the action's arguments, or a key
// inside one, is in another letter case than the policy's. It is empty if none
// is. It quotes no value, and no key that the policy does not know.
//
// simple means that args is flat and its keys are in lower case. Two spellings
// in lower case are the same, so most policies then need no search.
func (x *Index) Misspelt(action string, args map[string]any, simple bool) string {
	if x.args.below == nil && x.args.loose == nil || !x.capitals && simple {
		return ""
	}
	given, known := x.args.find(action, args, nil)
	if given == "" {
		return ""
	}
	return fmt.Sprintf("The key %q in args differs only in letter case from %q, which the policy knows.", given, known)
}

var unread key

// find returns the least misspelt key in a value, so that the answer does not
// depend on the order of a map. loose is the loose keys of the values around it.
func (k *key) find(action string, value any, loose []keys) (given, known string) {
	if k.loose != nil {
		loose = append(slices.Clip(loose), k.loose)
	}
	keep := func(g, k string) {
		if g != "" && (given == "" || g < given || g == given && k < known) {
			given, known = g, k
		}
	}
	switch value := value.(type) {
	case []any:
		items := key{below: k.below}
		for _, item := range value {
			keep(items.find(action, item, loose))
		}
	case map[string]any:
		for name, inner := range value {
			folded := star.Fold(name)
			next := cmp.Or(k.below[folded], &unread)
			keep(next.mistakes(action, name))
			for _, anywhere := range loose {
				keep(cmp.Or(anywhere[folded], &unread).mistakes(action, name))
			}
			if next.below != nil || next.loose != nil || loose != nil {
				keep(next.find(action, inner, loose))
			}
		}
	}
	return given, known
}

// mistakes returns name and another spelling of it that is known for the
// action, unless name itself is known for it too.
func (k *key) mistakes(action, name string) (given, known string) {
	if len(k.spellings) == 1 && k.spellings[0].text == name {
		return "", ""
	}
	for _, s := range k.spellings {
		switch {
		case !s.isFor(star.Fold(action)):
		case s.text == name:
			return "", ""
		case known == "" || s.text < known:
			given, known = name, s.text
		}
	}
	return given, known
}

func (s *spelling) isFor(action string) bool {
	for pattern := range s.patterns {
		if star.Match(pattern, action) {
			return true
		}
	}
	return s.names[action]
}
