package star

import (
	"slices"
	"strings"
)

// A List is names and patterns, which match as they are written.
type List struct {
	names, patterns []string
	// all means that the list is empty, or has a pattern of stars alone.
	all bool
}

// ListOf returns the List of the entries. With none, it matches every name.
func ListOf(entries []string) List {
	l := List{all: len(entries) == 0}
	for _, entry := range entries {
		switch {
		case !IsPattern(entry):
			l.names = append(l.names, entry)
		case strings.Trim(entry, "*") == "":
			l.all = true
		default:
			l.patterns = append(l.patterns, entry)
		}
	}
	slices.Sort(l.names)
	return l
}

// Matches reports whether the list takes in the name.
func (l *List) Matches(name string) bool { return l.all || l.Names(name) }

// Names is Matches by more than a bare star, which names nothing.
func (l *List) Names(name string) bool {
	_, listed := slices.BinarySearch(l.names, name)
	return listed || slices.ContainsFunc(l.patterns, func(pattern string) bool { return Match(pattern, name) })
}
