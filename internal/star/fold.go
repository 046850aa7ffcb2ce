package star

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// Fold returns one spelling for all the names that differ only in letter case,
// as strings.EqualFold and Go's JSON decoder see it. It allocates nothing for a
// name in lower-case ASCII.
func Fold(name string) string {
	for i := range len(name) {
		if c := name[i]; c >= utf8.RuneSelf || 'A' <= c && c <= 'Z' {
			return strings.Map(foldRune, name)
		}
	}
	return name
}

func foldRune(r rune) rune {
	least := r
	for other := unicode.SimpleFold(r); other != r; other = unicode.SimpleFold(other) {
		least = min(least, other)
	}
	if least < utf8.RuneSelf {
		return unicode.ToLower(least)
	}
	return least
}
