package yamltree

import (
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/rungs/rungs/internal/check"
	"github.com/rungs/rungs/internal/jsonvalue"
)

// Aliases may add aliasFactor times a file's size or aliasFloor, whichever is
// more. Each value counts as its text and nodeWeight, so that many empty ones
// are not free.
const (
	aliasFactor = 100
	aliasFloor  = 4 << 20
	nodeWeight  = 16
)

// maxNesting leaves room for the deepest JSON value, and keeps paths short.
const maxNesting = 2 * jsonvalue.MaxDepth

const quoteNegation = "put a condition that starts with ! in quotes"

// A screener goes once through a file as written, before any alias is
// followed, and finds what only the text shows.
type screener struct {
	*File
	cursor Cursor
	// weights holds the expanded size of each anchor that has ended.
	weights    map[*yaml.Node]int
	maxAliased int
}

// screen takes away the root if it is not safe to follow the aliases under it.
func (f *File) screen(maxAliased int) {
	s := screener{File: f, cursor: NewCursor(f.Text), weights: map[*yaml.Node]int{}}
	s.maxAliased = min(max(aliasFloor, aliasFactor*len(f.Text)), maxAliased)
	s.walk(f.Root, &check.Place{}, 0)
}

func (s *screener) report(kind Kind, n *yaml.Node, at *check.Place, format string, args ...any) {
	s.add(Problem{Kind: kind, Line: n.Line, Column: n.Column, At: at}, format, args...)
}

func (s *screener) stop(n *yaml.Node, at *check.Place, format string, args ...any) {
	s.Root = nil
	s.report(Malformed, n, at, format, args...)
}

func (s *screener) walk(n *yaml.Node, at *check.Place, depth int) (weight int) {
	switch {
	case s.Root == nil:
		return 0
	case n.Kind == yaml.AliasNode:
		return s.alias(n, at)
	case depth > maxNesting:
		s.stop(n, at, "the value is %v", jsonvalue.ErrTooDeep)
		return 0
	case s.hasTag(n):
		s.report(Tagged, n, at, "YAML reads the ! here as a tag, and would drop it; %s", quoteNegation)
	}
	weight = nodeWeight + len(n.Value)
	if n.Kind == yaml.MappingNode {
		weight += s.mapping(n, at, depth+1)
	} else {
		for i, item := range n.Content {
			weight += s.walk(item, at.Item(i), depth+1)
		}
	}
	if n.Anchor != "" {
		s.weights[n] = weight
	}
	return weight
}

func (s *screener) alias(n *yaml.Node, at *check.Place) int {
	weight, ended := s.weights[n.Alias]
	switch {
	case !ended:
		s.stop(n, at, "the alias *%s is inside its own anchor", check.Clip(n.Value, 80))
	case s.Aliased+weight > s.maxAliased:
		s.stop(n, at, "aliases add more than the limit: 100 times the file's size or 4 MiB, and 32 MiB at most")
	default:
		s.Aliased += weight
	}
	return weight
}

func (s *screener) mapping(n *yaml.Node, at *check.Place, depth int) (weight int) {
	lines := map[string]int{}
	for i := 0; i+1 < len(n.Content) && s.Root != nil; i += 2 {
		written, value := n.Content[i], n.Content[i+1]
		key, repetition := Resolve(written), Repeated
		if isMerge(key) {
			repetition = Malformed // Entries does not show it
			s.merge(value, at)
		}
		if first, repeated := lines[key.Value]; key.Kind != yaml.ScalarNode {
			s.report(Malformed, written, at, "a key must be a name, but this is %s", Describe(key))
		} else if repeated {
			s.report(repetition, written, at, "the key %q is repeated; it is first on line %d", check.Clip(key.Value, 80), first)
		} else {
			lines[key.Value] = written.Line
		}
		weight += s.walk(written, at, depth) + s.walk(value, at.Key(key.Value), depth)
	}
	return weight
}

func (s *screener) merge(value *yaml.Node, at *check.Place) {
	for _, source := range merged(value) {
		if Resolve(source).Kind != yaml.MappingNode {
			s.report(Malformed, value, at, "<< merges maps, but this is %s", Describe(Resolve(source)))
			return
		}
	}
}

// hasTag reports whether n has a tag, which is how YAML reads an unquoted
// negation. Even the standard ones are refused, since !!x is a condition too;
// !!str and !!merge cannot be meant as one, and programs write them. The parser
// leaves no trace of a lone !, so the text itself is read.
func (s *screener) hasTag(n *yaml.Node) bool {
	if n.Style&yaml.TaggedStyle != 0 {
		return n.Tag != "!!str" && n.Tag != "!!merge"
	}
	if n.Kind == yaml.MappingNode && n.Style&yaml.FlowStyle == 0 {
		return false // its position is that of its first key
	}
	s.cursor.Seek(n.Line, n.Column)
	rest := s.cursor.rest()
	if n.Anchor != "" {
		rest = strings.TrimLeft(strings.TrimPrefix(rest, "&"+n.Anchor), " \t"+lineBreaks)
		for strings.HasPrefix(rest, "#") && strings.ContainsAny(rest, lineBreaks) {
			rest = strings.TrimLeft(rest[strings.IndexAny(rest, lineBreaks):], " \t"+lineBreaks)
		}
	}
	return strings.HasPrefix(rest, "!")
}
