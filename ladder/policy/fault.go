package policy

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/width"

	"github.com/rungs/rungs/internal/check"
)

// A Fault is one thing that is wrong with a policy or, as a warning, one thing
// in it that is probably not meant.
type Fault struct {
	// File is empty for a policy that came from Parse or New.
	File string `json:"file,omitempty"`
	// Line and Column count from 1, the column in characters. They are 0 for
	// Go structs, and where the position is not known.
	Line   int `json:"line,omitempty"`
	Column int `json:"column,omitempty"`
	// Path leads through the document, as in policies[0].rules[2].when.
	Path string `json:"path,omitempty"`
	// Message names the ids involved and what is wrong.
	Message string `json:"message"`

	// before and after are the source line, cut at the column.
	before, after string
}

// String returns the position and the message, then the source line with a
// caret under the place. It is safe to print on a terminal.
func (f Fault) String() string {
	where := cmp.Or(f.File, f.Path)
	if f.Line > 0 {
		where = fmt.Sprintf("%s:%d", cmp.Or(f.File, "policy"), f.Line)
	}
	if f.Column > 0 {
		where += ":" + strconv.Itoa(f.Column)
	}
	text := printable(cmp.Or(where, "policy") + ": " + f.Message)
	if f.before+f.after == "" {
		return text
	}
	before := printable(f.before)
	text += "\n    " + before + printable(f.after)
	if f.Column > 0 {
		text += "\n    " + strings.Repeat(" ", displayWidth(before)) + "^"
	}
	return text
}

// Faults is the error for a policy that does not load. It lists every fault, up
// to a thousand, file by file and in the order of the lines.
type Faults []Fault

const maxPrinted = 100

// Error prints the first hundred faults.
func (f Faults) Error() string {
	var lines []string
	for _, fault := range f[:min(len(f), maxPrinted)] {
		lines = append(lines, fault.String())
	}
	if more := len(f) - maxPrinted; len(f) >= check.MaxFindings {
		lines = append(lines, fmt.Sprintf("and at least %d more", more))
	} else if more > 0 {
		lines = append(lines, fmt.Sprintf("and %d more", more))
	}
	return strings.Join(lines, "\n")
}

// printable escapes whatever a terminal might obey or hide.
func printable(text string) string {
	var b strings.Builder
	for _, r := range text {
		switch {
		case r == '\t':
			b.WriteByte(' ')
		case strconv.IsPrint(r):
			b.WriteRune(r)
		default:
			b.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		}
	}
	return b.String()
}

// displayWidth counts the terminal cells that text takes.
func displayWidth(text string) (cells int) {
	for _, r := range text {
		if kind := width.LookupRune(r).Kind(); kind == width.EastAsianWide || kind == width.EastAsianFullwidth {
			cells += 2
		} else if !unicode.Is(unicode.Mn, r) {
			cells++
		}
	}
	return cells
}
