package main

import (
	"fmt"
	"io"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf16"
)

// maxReason, in bytes, is inside the 10,000 characters of Claude Code and the
// 2,500 tokens of Codex, with room for the words that they add.
const maxReason = 8000

// fit returns a reason that ends in the whole of instructions. To make room it
// shortens the long lines of text, and then leaves out its middle.
func fit(text, instructions string) string {
	text, instructions = printableLines(text), printableLines(instructions)
	room := max(maxReason-len(instructions), 500)
	if len(text) > room {
		lines := strings.Split(text, "\n")
		for i, line := range lines {
			lines[i] = shorten(line, max(room/len(lines)-1, 200))
		}
		text = shorten(strings.Join(lines, "\n"), room)
	}
	return text + instructions
}

func shorten(text string, size int) string {
	const gap = " [...] "
	if len(text) <= size {
		return text
	}
	half := (size - len(gap)) / 2
	return strings.ToValidUTF8(text[:half]+gap+text[len(text)-half:], "")
}

// printable escapes what could move the cursor, reorder text or forge a line.
// The escapes are JSON's, so that one line of JSON keeps its meaning.
func printable(text string) string {
	var out strings.Builder
	for _, r := range text {
		if unicode.IsGraphic(r) || r == '\t' {
			out.WriteRune(r)
			continue
		}
		for _, unit := range utf16.AppendRune(nil, r) {
			fmt.Fprintf(&out, `\u%04x`, unit)
		}
	}
	return out.String()
}

func printableLines(text string) string {
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		lines[i] = printable(line)
	}
	return strings.Join(lines, "\n")
}

// shellCommand returns the command that runs this program with these arguments.
func shellCommand(args ...string) string {
	plain := regexp.MustCompile(`^[\w@%+:,./-]+$`)
	words := append([]string{executable()}, args...)
	for i, word := range words {
		if !plain.MatchString(word) {
			words[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
	}
	return strings.Join(words, " ")
}

// say writes one line for a person to read.
func say(out io.Writer, format string, args ...any) {
	fmt.Fprintln(out, printable(fmt.Sprintf(format, args...)))
}
