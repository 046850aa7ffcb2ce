package check

import (
	"iter"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
)

// maxCompared keeps many faults among many names from taking quadratic time.
const maxCompared = 1_000_000

// Nearest returns the name that word is most likely a slip for, or "".
func (r *Report) Nearest(word string, names iter.Seq[string]) (best string) {
	if len(word) > 80 || r.Full() || r.compared > maxCompared {
		return ""
	}
	folded := Squash(word)
	least := min(len(folded)/3, 3) + 1
	for name := range names {
		r.compared++
		if name == word || len(name) > len(word)+3 || len(name) < len(word)-3 {
			continue
		}
		if d := Distance(folded, Squash(name)); d < least || d == least && best != "" && name < best {
			best, least = name, d
		}
	}
	return best
}

// Suggest returns the end of a message about an unknown word.
func (r *Report) Suggest(word string, names iter.Seq[string]) string {
	return DidYouMean(r.Nearest(word, names))
}

// DidYouMean offers a name at the end of a message, unless it is empty.
func DidYouMean(name string) string {
	if name == "" {
		return ""
	}
	return "; did you mean " + Quote(name) + "?"
}

// Squash removes the differences between max_age, maxAge and Max-Age.
func Squash(word string) string {
	return strings.Map(func(r rune) rune {
		if r == '_' || r == '-' || r == ' ' {
			return -1
		}
		return r
	}, strings.ToLower(word))
}

// Distance counts edits. Two neighbours that changed places are one edit.
func Distance(a, b string) int {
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

// SlipFor returns the one of words that word misses by a typo. It is stricter
// than Nearest, since it is for places where any word is valid.
func SlipFor(word string, words []string) string {
	if len(word) > 80 || slices.Contains(words, word) {
		return ""
	}
	for _, known := range words {
		if len(known) <= len(word)+3 && Distance(Squash(word), Squash(known)) <= 1+len(known)/12 {
			return known
		}
	}
	return ""
}
