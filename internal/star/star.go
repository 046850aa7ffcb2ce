// Package star matches action names against patterns in which * stands for
// any run of characters and nothing else is special.
package star

import "strings"

// IsPattern reports whether name has a star.
func IsPattern(name string) bool { return strings.Contains(name, "*") }

// Match reports whether name fits pattern.
func Match(pattern, name string) bool {
	prefix, rest, starred := strings.Cut(pattern, "*")
	if !starred {
		return pattern == name
	}
	name, ok := strings.CutPrefix(name, prefix)
	for ok {
		var part string
		part, rest, starred = strings.Cut(rest, "*")
		if !starred {
			return strings.HasSuffix(name, part)
		}
		_, name, ok = strings.Cut(name, part)
	}
	return false
}
