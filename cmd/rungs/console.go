package main

import (
	"fmt"
	"io"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"
)

// A console is a command's streams. What it prints is safe on a terminal.
type console struct {
	stdin          io.Reader
	stdout, stderr io.Writer
	writeErr       error
}

// say writes a line of the result.
func (c *console) say(format string, args ...any) {
	if c.writeErr == nil {
		_, c.writeErr = fmt.Fprintln(c.stdout, printable(fmt.Sprintf(format, args...)))
	}
}

// note writes a line beside the result.
func (c *console) note(format string, args ...any) {
	fmt.Fprintln(c.stderr, "rungs:", printable(fmt.Sprintf(format, args...)))
}

// printable escapes what a terminal would act on or hide. It does so as JSON
// does, so that a line of JSON keeps its meaning.
func printable(text string) string {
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

// oneLine quotes a name that could pass for several lines of output.
func oneLine(name string) string {
	if strings.Contains(name, "\n") {
		return strconv.Quote(name)
	}
	return name
}

func indent(text string) string { return "  " + strings.ReplaceAll(text, "\n", "\n    ") }

func count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
