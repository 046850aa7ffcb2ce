package typed

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A name that comes from an action is quoted and cut short unless it is plain,
// so that it stays text in a reason, a log or a terminal.

// Path joins a root and the name of a value under it.
func Path(root, name string) string {
	const longest = 48
	if isPlain(name, "_-", longest) {
		return root + "." + name
	}
	return root + "[" + strconv.Quote(Cut(name, longest)) + "]"
}

// Word returns a name, a kind or a resource as it stands in a sentence.
func Word(name string) string {
	const longest = 200
	if isPlain(name, "_-./:", longest) {
		return name
	}
	return strconv.Quote(Cut(name, longest))
}

// Cut shortens a name to at most so many bytes, and splits no character.
func Cut(name string, longest int) string {
	for longest > 0 && longest < len(name) && !utf8.RuneStart(name[longest]) {
		longest--
	}
	return name[:min(len(name), longest)]
}

func isPlain(name, punctuation string, longest int) bool {
	for _, r := range name[:min(len(name), longest)] {
		if !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune(punctuation, r) {
			return false
		}
	}
	return name != "" && len(name) <= longest
}
