// Package printable escapes what a terminal would act on or hide. The escapes
// are JSON's, so that a line of JSON keeps its meaning.
package printable

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf16"
)

// Text keeps line breaks and tabs.
func Text(text string) string {
	var safe strings.Builder
	safe.Grow(len(text))
	for _, r := range text {
		if r == '\n' || r == '\t' || unicode.IsGraphic(r) {
			safe.WriteRune(r)
			continue
		}
		for _, unit := range utf16.AppendRune(nil, r) {
			fmt.Fprintf(&safe, `\u%04x`, unit)
		}
	}
	return safe.String()
}

// Shorten leaves out the middle of a text that has more than size bytes.
func Shorten(text string, size int) string {
	const gap = " [...] "
	if len(text) <= size {
		return text
	}
	half := (size - len(gap)) / 2
	return strings.ToValidUTF8(text[:half]+gap+text[len(text)-half:], "")
}
