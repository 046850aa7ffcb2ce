package yamltree

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/rungs/rungs/internal/check"
)

// lineBreaks are the characters that end a line for the YAML parser.
const lineBreaks = "\n\r\u0085\u2028\u2029"

// A Cursor moves forward through a file, and so relates any number of
// positions to offsets in one pass, even if the file is a single line.
type Cursor struct {
	Line, Column int
	text         string
	offset       int
}

// NewCursor stands at the start of text.
func NewCursor(text string) Cursor { return Cursor{text: text, Line: 1, Column: 1} }

func (c *Cursor) rest() string { return c.text[c.offset:] }

// next steps over one character, and returns it.
func (c *Cursor) next() rune {
	r, size := utf8.DecodeRuneInString(c.rest())
	c.offset += size
	c.Column++
	if (r < ' ' || r > '~') && strings.ContainsRune(lineBreaks, r) && (r != '\r' || !strings.HasPrefix(c.rest(), "\n")) {
		c.Line, c.Column = c.Line+1, 1
	}
	return r
}

// Seek moves on to a position.
func (c *Cursor) Seek(line, column int) {
	for c.offset < len(c.text) && (c.Line < line || c.Line == line && c.Column < column) {
		c.next()
	}
}

func (c *Cursor) advance(offset int) {
	for c.offset < min(offset, len(c.text)) {
		c.next()
	}
}

// Into returns the position of a byte of value, a scalar that starts at the
// cursor. Quotes, escapes and folding add characters and change white space,
// so it looks for the other characters in turn. It returns the start if they
// are not there.
func (c Cursor) Into(value string, offset int) Cursor {
	const slack = 4
	start, found := c, c
	if strings.HasPrefix(c.rest(), "|") || strings.HasPrefix(c.rest(), ">") {
		c.Seek(c.Line+1, 1)
	}
	for i, want := range value {
		if unicode.IsSpace(want) {
			continue
		}
		for skipped := 0; ; {
			found = c
			if r := c.next(); r == want {
				break
			} else if !unicode.IsSpace(r) {
				skipped++
			}
			if skipped > slack {
				return start
			}
		}
		if i >= offset {
			break
		}
	}
	return found
}

// Excerpt returns the line on either side of the cursor, as much as fits.
func (c Cursor) Excerpt() (before, after string) {
	const reach = 100
	start := max(0, c.offset-reach)
	for start < c.offset && !utf8.RuneStart(c.text[start]) {
		start++
	}
	before, after = c.text[start:c.offset], check.Clip(c.rest(), reach)
	if at := strings.LastIndexAny(before, "\n\r"); at >= 0 {
		before = before[at+1:]
	} else if start > 0 && c.text[start-1] != '\n' {
		before = "..." + strings.TrimLeft(before, " ")
	}
	if at := strings.IndexAny(after, "\n\r"); at >= 0 {
		after = after[:at]
	}
	// Copies, so that a warning does not keep the whole file in memory.
	return strings.Clone(strings.TrimLeft(before, " \t")), strings.Clone(strings.TrimRight(after, " \t"))
}
