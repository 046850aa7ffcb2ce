package inbox

import (
	"fmt"
	"html"
	"html/template"
	"strings"
	"time"
	"unicode"

	"github.com/dustin/go-humanize"

	"github.com/rungs/rungs/internal/printable"
)

// maxLine bounds a name or a summary. A review shows a longer one among its fields.
const maxLine = 400

// line is the HTML of a user's text that must stay on one line.
func line(text string) template.HTML { return visible(printable.Shorten(text, maxLine), "") }

// lines is the HTML of a user's text, whole, with its line breaks and tabs.
func lines(text string) template.HTML { return visible(text, "\n\t") }

// visible escapes text, and writes out each character that would not be seen, but
// for those in keep. The bdi element stops the text from reordering what is around it.
func visible(text, keep string) template.HTML {
	var out strings.Builder
	out.WriteString("<bdi>")
	for _, r := range html.EscapeString(text) {
		if invisible(r) && !strings.ContainsRune(keep, r) {
			fmt.Fprintf(&out, `<mark class="unseen">%U</mark>`, r)
		} else {
			out.WriteRune(r)
		}
	}
	out.WriteString("</bdi>")
	return template.HTML(out.String())
}

func invisible(r rune) bool {
	const brailleBlank, objectReplacement = '\u2800', '\ufffc'
	return !unicode.IsPrint(r) || r == brailleBlank || r == objectReplacement ||
		unicode.In(r, unicode.Other_Default_Ignorable_Code_Point, unicode.Variation_Selector)
}

// at is a time in UTC, which the page's script puts in the reader's own zone.
func at(t time.Time) template.HTML {
	return template.HTML(t.UTC().Format(`<time datetime="2006-01-02T15:04:05Z">2 Jan 2006, 15:04:05 UTC</time>`))
}

// ago does not count seconds, so that a live list seldom changes.
func ago(t time.Time) string {
	if time.Since(t) < time.Minute {
		return "just now"
	}
	return humanize.Time(t)
}

func number(n int) string { return humanize.Comma(int64(n)) }

func plural(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return number(n) + " " + noun
}
