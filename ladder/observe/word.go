package observe

import (
	"cmp"
	"slices"
	"strings"
)

// Private-use runes stand in text for what only run time can tell. They pass
// through quoting and parsing, so the known part of `sh -c "cd $X; ls"` can
// still be read. Input that holds one itself only becomes less readable.
const (
	// hole is any text within one word.
	hole = "\uE000"
	// gap is any text that may also be split into several words, or none.
	gap = "\uE001"
	// like takes no room. It says that its word is a pattern for a value, as
	// "src/**/*.go" is for what find finds.
	like = "\uE002"
	// revision is a hole that git fills with a ref or a hash, so it is no flag.
	revision = "\uE003"

	holes = hole + gap + revision
)

// A word is an argument after expansion.
type word struct {
	text string
	// wildcard means that text has an unquoted *, ? or [...].
	wildcard bool
	// from lists the programs whose output went into text.
	from []string
	// pipe is what can be read from the file that a <(...) names.
	pipe *stream
	// secret is the system that a secret in it came from, if it holds one.
	secret string
}

func hasHole(text string) bool {
	return strings.Contains(text, hole) || strings.Contains(text, gap) || strings.Contains(text, revision)
}

// startsUnknown says whether nothing is known of how text starts.
func startsUnknown(text string) bool { return hasHole(text[:min(len(text), len(hole))]) }

func isKnown(text string) bool { return !hasHole(text) && !strings.Contains(text, like) }

func (w word) known() bool  { return isKnown(w.text) }
func (w word) splits() bool { return strings.Contains(w.text, gap) }

// isBlank says whether nothing at all is known of the word.
func (w word) isBlank() bool { return w.text == hole || w.text == gap }

// isMany says whether the word may stand for any number of words.
func (w word) isMany() bool { return w.splits() || w.wildcard }

// mayBeFlag says whether a word that is not plainly a flag could turn out to
// be one, or to hold one.
func (w word) mayBeFlag() bool { return w.splits() || strings.HasPrefix(w.text, hole) }

// with gives a word of the same origin with other text.
func (w word) with(text string) word {
	w.text = text
	return w
}

// asValue gives one of the words that w stands for, as a loop takes them.
func (w word) asValue() word {
	text := strings.ReplaceAll(w.text, gap, hole)
	if w.wildcard {
		text += like
	}
	return word{text: text, from: w.from}
}

func (w word) equal(other word) bool {
	return w.text == other.text && w.wildcard == other.wildcard
}

// joined gives words as one, with spaces between.
func joined(words []word) word {
	var all word
	texts := make([]string, len(words))
	for i, w := range words {
		texts[i] = w.text
		if w.wildcard {
			texts[i] += like
		}
		all.from, all.secret = union(all.from, w.from), cmp.Or(all.secret, w.secret)
	}
	return all.with(strings.Join(texts, " "))
}

// A stream is what flows through a pipe, as far as the command line shows.
type stream struct {
	// from lists the programs that feed it, however far upstream.
	from []string
	// text is what the command line spells out, as with echo.
	text []byte
	// names are patterns for the paths that it lists, as with find.
	names []word
	// unread means that it holds more than text and names.
	unread bool
	// terminal means that it is the input of the call itself, which may be typed later.
	terminal bool
	// leaks are the secrets that programs print to it, and secret is the system
	// that one in its text came from.
	leaks  []leak
	secret string
}

// items gives the words that xargs would make of the stream.
func (s *stream) items() []word {
	if s.unread || strings.ContainsAny(string(s.text), `'"\`+hole+gap) {
		return []word{{text: gap, from: s.from}}
	}
	items := slices.Clone(s.names)
	for field := range strings.FieldsSeq(string(s.text)) {
		items = append(items, word{text: field, wildcard: strings.ContainsAny(field, "*?[")})
	}
	return items
}

// union adds the members of b that a lacks. It changes neither.
func union(a, b []string) []string {
	if len(a) == 0 {
		return b
	}
	a = slices.Clip(a)
	for _, member := range b {
		if !slices.Contains(a, member) {
			a = append(a, member)
		}
	}
	return a
}

// among says whether name is in a list with spaces between its members.
func among(list, name string) bool {
	for list != "" {
		var member string
		if member, list, _ = strings.Cut(list, " "); member == name {
			return true
		}
	}
	return false
}
