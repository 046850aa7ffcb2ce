package record

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"
)

// prose is text for a terminal. All of it goes through line, so that nothing in
// a record can move the cursor, reorder text or forge a line.
type prose struct{ strings.Builder }

func (p *prose) line(format string, args ...any) {
	for _, r := range fmt.Sprintf(format, args...) {
		if unicode.IsGraphic(r) {
			p.WriteRune(r)
		} else {
			p.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		}
	}
	p.WriteByte('\n')
}

// quote writes text that may have several lines, and sets off the later ones.
func (p *prose) quote(lead, text string) {
	for line := range strings.Lines(strings.TrimSpace(text)) {
		p.line("%s%s", lead, strings.TrimRight(line, "\r\n"))
		lead = "      | "
	}
}

func section[T any](p *prose, title string, items []T, write func(*prose, T)) {
	if len(items) > 0 {
		p.line("")
		p.line("%s", title)
	}
	for _, item := range items {
		write(p, item)
	}
}

// phrase puts a word of the record into prose, or gives the word itself if it
// is a new one.
func phrase[W ~string](phrases map[W]string, word W) string {
	if text, ok := phrases[word]; ok {
		return text
	}
	return string(word)
}

func when(condition bool, text string) string {
	if condition {
		return text
	}
	return ""
}

// around returns text between before and after, or nothing if text is empty.
func around(before, text, after string) string { return when(text != "", before+text+after) }

func list(words []string) string {
	if last := len(words) - 1; last > 0 {
		return strings.Join(words[:last], ", ") + " and " + words[last]
	}
	return strings.Join(words, "")
}

func pairs(m map[string]string) string {
	var words []string
	for _, key := range slices.Sorted(maps.Keys(m)) {
		words = append(words, key+"="+m[key])
	}
	return list(words)
}

func instant(t time.Time) string { return t.UTC().Format(time.DateTime) + " UTC" }

func asJSON(v any) string {
	var w writer
	w.value(v)
	return string(w.buf)
}
