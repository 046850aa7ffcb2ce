package policy

import (
	"testing"

	"github.com/rungs/rungs/guards"
	"github.com/rungs/rungs/internal/star"
)

// words lists every string of the letters, up to a length.
func words(letters string, length int) []string {
	all := []string{""}
	for i := 0; len(all[i]) < length; i++ {
		for _, letter := range letters {
			all = append(all, all[i]+string(letter))
		}
	}
	return all[1:]
}

// The catalog's index must find a key's updates exactly when some name fits both.
func TestCatalogFindsOverlappingKeys(t *testing.T) {
	keys, names := words("ab*", 3), words("ab", 5)
	doc := &Document{Actions: map[string]guards.Action{}}
	for _, key := range keys {
		doc.Actions[key] = guards.Action{Guards: []guards.Guard{{Update: guards.Updates{{Arg: key, Func: "f"}}}}}
	}
	c := newCatalog(doc)
	for _, a := range keys {
		for _, b := range keys {
			want := false
			for _, name := range names {
				want = want || star.Match(a, name) && star.Match(b, name)
			}
			if got := c.of(a).updated[b]; got != want {
				t.Errorf("%s and %s: got %v", a, b, got)
			}
		}
	}
}
