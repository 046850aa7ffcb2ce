package hook

import (
	"slices"
	"strings"

	"github.com/rungs/rungs/internal/jsonvalue"
	"github.com/rungs/rungs/ladder"
)

// mcpEnding takes a whole result of the protocol, or only its content.
func mcpEnding(response any) (ladder.Ending, any) {
	if fields, ok := response.(map[string]any); ok {
		content, isResult := fields["content"].([]any)
		switch {
		case fields["isError"] == true:
			return ladder.Failed, nil
		case fields["structuredContent"] != nil:
			return ladder.Done, fields["structuredContent"]
		case !isResult:
			return ladder.Done, fields
		}
		response = content
	}
	text := firstText(response)
	// Claude Code cuts the blocks short, and then says so in a block of its own.
	if blocks, _ := response.([]any); len(blocks) > 1 && cutShort(firstText(blocks[len(blocks)-1])) {
		return ladder.Done, nil
	}
	return ladder.Done, jsonOrText(text)
}

// firstText returns the first text block, less the tags that Gemini CLI adds.
func firstText(content any) string {
	switch content := content.(type) {
	case string:
		if inner, ok := strings.CutPrefix(content, "<untrusted_context>\n"); ok {
			return strings.TrimSuffix(inner, "\n</untrusted_context>")
		}
		return content
	case map[string]any:
		return firstText(content["text"])
	case []any:
		for _, block := range content {
			if fields, _ := block.(map[string]any); fields == nil || fields["text"] != nil {
				return firstText(block)
			}
		}
	}
	return ""
}

// jsonOrText takes a text that parses for whole, whatever words it holds.
func jsonOrText(text string) (value any) {
	if jsonvalue.Decode([]byte(text), &value) != nil {
		return ifWhole(text, text)
	}
	return value
}

// ifWhole returns no result for a text that was cut short, since the part that
// is missing may be the one that says FAIL.
func ifWhole(text string, result any) any {
	if cutShort(text) {
		return nil
	}
	return result
}

// cutShort looks for the notes that agents put in place of output.
func cutShort(text string) bool {
	return slices.ContainsFunc([]string{
		// Claude Code
		" lines truncated] ...", " characters truncated] ...", "[OUTPUT TRUNCATED - exceeded", ") exceeds maximum allowed tokens.", "<persisted-output>",
		// Codex CLI
		"Warning: truncated output (", " tokens truncated…", " chars truncated…",
		// Gemini CLI
		"[GEMINI_CLI_WARNING: Output truncated", "IMPORTANT: The file content has been truncated", "... [truncated]",
	}, func(note string) bool { return strings.Contains(text, note) })
}
