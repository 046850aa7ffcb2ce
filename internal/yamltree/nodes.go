package yamltree

import (
	"go.yaml.in/yaml/v3"

	"github.com/rungs/rungs/internal/check"
)

// An Entry is a key of a mapping with its value, aliases resolved.
type Entry struct {
	Key, Value *yaml.Node
	// Repeated means that the same mapping has the key before.
	Repeated bool
}

// Resolve follows an alias.
func Resolve(n *yaml.Node) *yaml.Node {
	if n.Kind == yaml.AliasNode {
		return n.Alias
	}
	return n
}

// IsNull reports whether n is null, or nothing at all.
func IsNull(n *yaml.Node) bool { return n.Kind == yaml.ScalarNode && n.Tag == "!!null" }

func isMerge(key *yaml.Node) bool { return key.Tag == "!!merge" }

// merged lists the mappings that the value of a << key names.
func merged(value *yaml.Node) []*yaml.Node {
	value = Resolve(value)
	if value.Kind == yaml.SequenceNode {
		return value.Content
	}
	return []*yaml.Node{value}
}

// Entries lists a mapping's entries. Its own come first and win over those of a
// merge key, among which the earlier win.
func Entries(mapping *yaml.Node) []Entry {
	return appendEntries(make([]Entry, 0, len(mapping.Content)/2), mapping, map[string]int{})
}

// appendEntries notes in taken how long the list was with each key.
func appendEntries(list []Entry, mapping *yaml.Node, taken map[string]int) []Entry {
	if mapping.Kind != yaml.MappingNode {
		return list
	}
	var sources []*yaml.Node
	start := len(list)
	for i := 0; i+1 < len(mapping.Content); i += 2 {
		key, value := Resolve(mapping.Content[i]), Resolve(mapping.Content[i+1])
		if isMerge(key) {
			sources = append(sources, merged(value)...)
		} else if at := taken[key.Value]; key.Kind == yaml.ScalarNode && (at == 0 || at > start) {
			list = append(list, Entry{key, value, at > 0})
			taken[key.Value] = len(list)
		}
	}
	for _, source := range sources {
		list = appendEntries(list, Resolve(source), taken)
	}
	return list
}

// Describe names a value in a message.
func Describe(n *yaml.Node) string {
	switch {
	case n.Kind == yaml.MappingNode:
		return "a map"
	case n.Kind == yaml.SequenceNode:
		return "a list"
	case IsNull(n):
		return "empty"
	}
	return check.Quote(n.Value)
}
