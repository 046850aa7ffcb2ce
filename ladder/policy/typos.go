package policy

import (
	"iter"
	"slices"
	"strings"
	"unicode"

	"github.com/rungs/rungs/internal/check"
)

const minTypoLength = 4

// A typoIndex finds the name that a word misses by one keystroke, in places
// where any word is valid. Two such names share a variant, so a search takes
// the same time among any number of names.
type typoIndex struct {
	names []string
	// byVariant is built by the first search.
	byVariant map[string][]string
	// stems holds the patterns that fit the first words of a name, once needed.
	stems *typoIndex
}

func newTypoIndex(names ...iter.Seq[string]) *typoIndex {
	var all []string
	for _, some := range names {
		all = slices.AppendSeq(all, some)
	}
	slices.Sort(all)
	return &typoIndex{names: slices.Compact(all)}
}

func (x *typoIndex) has(name string) bool {
	_, found := slices.BinarySearch(x.names, name)
	return found
}

// find returns a name that word is a typo for, or "". For a pattern such as
// delte_*, which no name fits, it may return a pattern that one does.
func (x *typoIndex) find(word string) string {
	prefix, isStem := strings.CutSuffix(word, "*")
	if !isStem || strings.Contains(prefix, "*") {
		return x.search(word)
	}
	if i, _ := slices.BinarySearch(x.names, prefix); i < len(x.names) && strings.HasPrefix(x.names[i], prefix) && x.names[i] != word {
		return ""
	}
	if x.stems == nil {
		x.stems = newTypoIndex(x.eachStem)
	}
	if stem := x.stems.search(word); stem != "" && check.Squash(stem) != check.Squash(word) {
		return stem
	}
	return x.search(word)
}

// findPattern returns a pattern such as send_* that the first words of a name,
// such as sned_mail, are a typo for, or "".
func (x *typoIndex) findPattern(name string) string {
	for i := range min(len(name), 80) {
		if !strings.ContainsRune("_-./:", rune(name[i])) {
			continue
		}
		if near := x.search(name[:i+1] + "*"); strings.HasSuffix(near, "*") {
			return near
		}
	}
	return ""
}

func (x *typoIndex) eachStem(yield func(string) bool) {
	for _, name := range x.names {
		for i := range min(len(name), 80) {
			if i >= minTypoLength && strings.ContainsRune("_-./:", rune(name[i])) && !yield(name[:i+1]+"*") {
				return
			}
		}
	}
}

func (x *typoIndex) search(word string) string {
	if len(x.names) == 0 {
		return ""
	}
	if x.byVariant == nil {
		x.byVariant = map[string][]string{}
		for _, name := range x.names {
			for _, variant := range variants(name) {
				x.byVariant[variant] = append(x.byVariant[variant], name)
			}
		}
	}
	for _, variant := range variants(word) {
		// A variant that very many names share marks a series, not a typo.
		similar := x.byVariant[variant]
		for _, name := range similar[:min(len(similar), 32)] {
			if isTypo(word, name) {
				return name
			}
		}
	}
	return ""
}

// variants lists a folded name, and the same without each character in turn.
// Digits and stars stay, since names differ in those on purpose.
func variants(name string) []string {
	if len(name) > 80 {
		return nil
	}
	name = check.Squash(name)
	all := []string{name}
	for i, r := range name {
		if !unicode.IsDigit(r) && r != '*' {
			all = append(all, name[:i]+strings.TrimPrefix(name[i:], string(r)))
		}
	}
	return all
}

// isTypo errs towards no, since a wrong yes keeps a policy from loading. Short
// names are no typos, nor are those like get_user and set_user.
func isTypo(word, name string) bool {
	if word == name || max(len(word), len(name)) < minTypoLength || check.Distance(check.Squash(word), check.Squash(name)) > 1 {
		return false
	}
	if len(word) != len(name) || strings.EqualFold(word, name) {
		return true
	}
	i := 0
	for word[i] == name[i] {
		i++
	}
	startsWord := i == 0 || !unicode.IsLetter(rune(word[i-1])) || unicode.IsUpper(rune(word[i]))
	return !startsWord || word[i+1:] != name[i+1:]
}
