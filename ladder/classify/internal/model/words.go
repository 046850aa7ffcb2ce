package model

import "strings"

// Bounds on what is read, in bytes.
const (
	maxName        = 256
	maxDescription = 300
	maxArgName     = 64
)

// Words splits snake, kebab, camel and dotted names, and prose, into
// lower-case words. Only ASCII has case here, so that no answer depends on a
// version of Unicode.
func Words(text string) []string {
	spaced := make([]byte, 0, len(text)+8)
	for i := range len(text) {
		switch c := text[i]; {
		case isUpper(c):
			if startsWord(text, i) {
				spaced = append(spaced, ' ')
			}
			spaced = append(spaced, c-'A'+'a')
		case isLower(c):
			spaced = append(spaced, c)
		default:
			spaced = append(spaced, ' ')
		}
	}
	return strings.Fields(string(spaced))
}

// startsWord reports whether the capital at i begins a word, as in getItem
// and HTTPGet, but not URLs.
func startsWord(text string, i int) bool {
	lowerAt := func(j int) bool { return 0 <= j && j < len(text) && isLower(text[j]) }
	return lowerAt(i-1) || lowerAt(i+1) && (text[i+1] != 's' || lowerAt(i+2))
}

func isUpper(c byte) bool { return 'A' <= c && c <= 'Z' }
func isLower(c byte) bool { return 'a' <= c && c <= 'z' }

// NameWords returns the words of a tool's name without its MCP server's: a
// server called search does not make its tools read.
func NameWords(name string) []string {
	if rest, ok := strings.CutPrefix(name, "mcp__"); ok {
		if _, tool, ok := strings.Cut(rest, "__"); ok {
			return Words(tool)
		}
	}
	if rest, ok := strings.CutPrefix(name, "mcp_"); ok {
		// Nothing marks the end of the server's name, and mcp_remove_list may
		// have none, so a word that may be a change stays.
		server, tool, ok := strings.Cut(rest, "_")
		if role := roleOf(server); ok && (role == "" || role.reading()) {
			return Words(tool)
		}
	}
	return Words(name)
}

// SummaryWords returns the words of a description's first sentence. The rest
// tends to speak of other tools. Commas and slashes are read as "or", for
// the sake of "List, create or close".
func SummaryWords(description string) []string {
	text := strings.TrimSpace(description[:min(len(description), maxDescription)])
	for _, end := range []string{". ", ".\n", ".\r", "\n\n", "\n\r\n"} {
		text, _, _ = strings.Cut(text, end)
	}
	return Words(strings.ReplaceAll(strings.ReplaceAll(text, ",", " or "), "/", " or "))
}

// A wordList holds words with a space on each side. Being a constant, it
// costs a short-lived process nothing at start.
type wordList string

func (l wordList) has(word string) bool {
	return strings.Contains(string(l), " "+word+" ")
}

func (l wordList) hasAny(words []string) bool {
	for _, word := range words {
		if l.has(word) {
			return true
		}
	}
	return false
}
