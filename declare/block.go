package declare

import (
	"encoding/json"
	"errors"
	"io"
	"regexp"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/rungs/rungs/internal/jsonvalue"
)

// Tag follows the opening fence of a declaration block.
const Tag = "openlatch-declare"

// maxBlock is far more than any list of answers needs.
const maxBlock = 64 << 10

// An opening ends its line, or goes straight on with JSON. That keeps a mention
// of the tag in a sentence from counting as a block.
var opening = regexp.MustCompile("(?i)(```+|~~~+)[ \t]*" + Tag + `[ \t]*(\r\n|[\r\n{]|$)`)

// Read returns the content of the last declaration block in a reply. It is nil
// if there is none, or if the last one is cut short or cannot be read.
func Read(reply string) map[string]any {
	var document, second yaml.Node
	decoder := yaml.NewDecoder(strings.NewReader(lastBlock(reply)))
	if decoder.Decode(&document) != nil || len(document.Content) != 1 || !errors.Is(decoder.Decode(&second), io.EOF) {
		return nil
	}
	content, _ := valueOf(document.Content[0], 0).(map[string]any)
	return content
}

func lastBlock(reply string) string {
	var fence, rest string
	for at := opening.FindStringSubmatchIndex(reply); at != nil; at = opening.FindStringSubmatchIndex(rest) {
		fence, rest = reply[at[2]:at[3]], reply[at[4]:]
		reply = rest
	}
	body, _, closed := strings.Cut(rest, fence)
	if !closed || len(body) > maxBlock {
		return ""
	}
	return unindent(body)
}

// unindent removes the margin of a block that stands in a list or a quotation.
func unindent(body string) string {
	var out strings.Builder
	margin, found := "", false
	for _, line := range strings.FieldsFunc(body, func(r rune) bool { return r == '\r' || r == '\n' }) {
		text := strings.TrimLeft(line, " \t>")
		if text == "" {
			continue
		}
		if !found {
			margin, found = line[:len(line)-len(text)], true
		}
		out.WriteString(strings.TrimPrefix(line, margin) + "\n")
	}
	return out.String()
}

// valueOf converts what JSON could also say. Anything else, such as an alias,
// a tag or a key given twice, is nil.
func valueOf(node *yaml.Node, depth int) any {
	switch {
	case depth >= jsonvalue.MaxDepth || node.Style&yaml.TaggedStyle != 0:
		return nil
	case node.Kind == yaml.ScalarNode:
		return scalarOf(node)
	case node.Kind == yaml.SequenceNode:
		list := make([]any, len(node.Content))
		for i, item := range node.Content {
			list[i] = valueOf(item, depth+1)
		}
		return list
	case node.Kind == yaml.MappingNode:
		object := map[string]any{}
		for i := 0; i+1 < len(node.Content); i += 2 {
			key, value := node.Content[i].Value, valueOf(node.Content[i+1], depth+1)
			if earlier, twice := object[key]; twice && !jsonvalue.Equal(earlier, value) {
				value = nil
			}
			object[key] = value
		}
		return object
	}
	return nil
}

func scalarOf(node *yaml.Node) any {
	if node.Style != 0 {
		return node.Value
	}
	if _, ok := jsonvalue.DecimalOf(json.Number(node.Value)); ok {
		return json.Number(node.Value)
	}
	switch strings.ToLower(node.Value) {
	case "", "~", "null":
		return nil
	case "true":
		return true
	case "false":
		return false
	}
	return node.Value
}
