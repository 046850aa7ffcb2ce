package policy

import (
	"iter"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"github.com/rungs/rungs/internal/check"
)

// maxCompared keeps many faults among many names from taking quadratic time.
const maxCompared = 1_000_000

// nearest returns the name that word is most likely a slip for, or "".
func (r *report) nearest(word string, names iter.Seq[string]) (best string) {
	if len(word) > 80 || r.faults.full() || r.compared > maxCompared {
		return ""
	}
	folded := fold(word)
	least := min(len(folded)/3, 3) + 1
	for name := range names {
		r.compared++
		if name == word || len(name) > len(word)+3 || len(name) < len(word)-3 {
			continue
		}
		if d := distance(folded, fold(name)); d < least || d == least && best != "" && name < best {
			best, least = name, d
		}
	}
	return best
}

// suggest returns the end of a message about an unknown word.
func (r *report) suggest(word string, names iter.Seq[string]) string {
	return didYouMean(r.nearest(word, names))
}

func didYouMean(name string) string {
	if name == "" {
		return ""
	}
	return "; did you mean " + check.Quote(name) + "?"
}

// fold removes the differences between max_age, maxAge and Max-Age.
func fold(word string) string {
	return strings.Map(func(r rune) rune {
		if r == '_' || r == '-' || r == ' ' {
			return -1
		}
		return r
	}, strings.ToLower(word))
}

// distance counts edits. Two neighbours that changed places are one edit.
func distance(a, b string) int {
	d := levenshtein.ComputeDistance(a, b)
	if d == 2 && len(a) == len(b) {
		i := 0
		for a[i] == b[i] {
			i++
		}
		if i+1 < len(a) && a[i] == b[i+1] && a[i+1] == b[i] && a[i+2:] == b[i+2:] {
			return 1
		}
	}
	return d
}

// slipFor returns the one of words that word misses by a typo. It is stricter
// than nearest, since it is for places where any word is valid.
func slipFor(word string, words []string) string {
	if len(word) > 80 || slices.Contains(words, word) {
		return ""
	}
	for _, known := range words {
		if len(known) <= len(word)+3 && distance(fold(word), fold(known)) <= 1+len(known)/12 {
			return known
		}
	}
	return ""
}
