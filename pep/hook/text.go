package hook

import (
	"regexp"
	"strings"

	"github.com/rungs/rungs/internal/printable"
)

// maxReason, in bytes, is inside the 10,000 characters of Claude Code and the
// 2,500 tokens of Codex, with room for the words that they add.
const maxReason = 8000

// fit returns a reason that ends in the whole of instructions. To make room it
// shortens the long lines of text, and then leaves out its middle.
func fit(text, instructions string) string {
	text, instructions = printable.Text(text), printable.Text(instructions)
	room := max(maxReason-len(instructions), 500)
	if len(text) > room {
		lines := strings.Split(text, "\n")
		for i, line := range lines {
			lines[i] = printable.Shorten(line, max(room/len(lines)-1, 200))
		}
		text = printable.Shorten(strings.Join(lines, "\n"), room)
	}
	return text + instructions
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
