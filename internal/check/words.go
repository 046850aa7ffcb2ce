package check

import (
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"github.com/rungs/rungs/internal/typed"
)

// Quote shows a name or a word from the policy, however long it is.
func Quote(name string) string { return strconv.Quote(Clip(name, 80)) }

// show writes a JSON value from the policy.
func show(value any) string {
	if text, ok := value.(string); ok {
		return Quote(text)
	}
	text, _ := json.Marshal(value) // it was read from JSON or YAML
	return Clip(string(text), 80)
}

// Clip cuts text down to about limit bytes.
func Clip(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	return typed.Cut(text, limit) + "..."
}

// Either joins words as in "a, b or c".
func Either(words []string) string { return series(words, " or ") }

// All joins words as in "a, b and c".
func All(words []string) string { return series(words, " and ") }

func series(words []string, conjunction string) string {
	if len(words) < 2 {
		return strings.Join(words, "")
	}
	last := len(words) - 1
	return strings.Join(words[:last], ", ") + conjunction + words[last]
}

// SuggestValue is Suggest for one of a list, which it shows if none is near.
func SuggestValue(word string, values []string, at *Place) string {
	if hint := at.File.Suggest(word, slices.Values(values)); hint != "" || len(values) > 12 {
		return hint
	}
	return "; use " + Either(values)
}
