package policy

import "go.yaml.in/yaml/v3"

// An entry is a key of a mapping with its value, aliases resolved.
type entry struct{ key, value *yaml.Node }

func resolve(n *yaml.Node) *yaml.Node {
	if n.Kind == yaml.AliasNode {
		return n.Alias
	}
	return n
}

func isNull(n *yaml.Node) bool { return n.Kind == yaml.ScalarNode && n.Tag == "!!null" }

func isMerge(key *yaml.Node) bool { return key.Tag == "!!merge" }

// merged lists the mappings that the value of a << key names.
func merged(value *yaml.Node) []*yaml.Node {
	if value = resolve(value); value.Kind == yaml.SequenceNode {
		return value.Content
	}
	return []*yaml.Node{value}
}

// entries lists a mapping's entries, each key once. Its own come first and win
// over those of a merge key, among which the earlier win.
func entries(mapping *yaml.Node) []entry {
	return appendEntries(make([]entry, 0, len(mapping.Content)/2), mapping, map[string]bool{})
}

func appendEntries(list []entry, mapping *yaml.Node, seen map[string]bool) []entry {
	if mapping.Kind != yaml.MappingNode {
		return list
	}
	var sources []*yaml.Node
	for i := 0; i+1 < len(mapping.Content); i += 2 {
		key, value := resolve(mapping.Content[i]), resolve(mapping.Content[i+1])
		if isMerge(key) {
			sources = append(sources, merged(value)...)
		} else if key.Kind == yaml.ScalarNode && !seen[key.Value] {
			seen[key.Value] = true
			list = append(list, entry{key, value})
		}
	}
	for _, source := range sources {
		list = appendEntries(list, resolve(source), seen)
	}
	return list
}

// A nodeIndex finds keys in the mappings that it has met before.
type nodeIndex map[*yaml.Node]map[string]entry

func (x nodeIndex) entry(mapping *yaml.Node, key string) (entry, bool) {
	if x[mapping] == nil {
		x[mapping] = map[string]entry{}
		for _, e := range entries(mapping) {
			x[mapping][e.key.Value] = e
		}
	}
	e, ok := x[mapping][key]
	return e, ok
}
