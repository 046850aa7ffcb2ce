package policy

import (
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/rungs/rungs/internal/jsonvalue"
)

// What aliases may add to a file: aliasFactor times its size or aliasFloor,
// whichever is more, and maxSize over all files. Each value counts as its text
// and nodeWeight, so that many empty ones are not free.
const (
	aliasFactor = 100
	aliasFloor  = 4 << 20
	nodeWeight  = 16
)

// maxNesting leaves room for the deepest param, and keeps paths short.
const maxNesting = 2 * jsonvalue.MaxDepth

const quoteNegation = "put a condition that starts with ! in quotes"

// A screener goes once through a file as written, before any alias is
// followed, and finds what only the text shows.
type screener struct {
	*loader
	cursor cursor
	// weights holds the expanded size of each anchor that has ended.
	weights map[*yaml.Node]int
	// allowance is what aliases may still add.
	allowance int
	depth     int
	// stopped means that the file is not safe to decode.
	stopped bool
}

// screen reports whether it is safe to follow the aliases under root.
func (l *loader) screen(p *part, root *yaml.Node) bool {
	allowance := min(max(aliasFloor, aliasFactor*len(p.text)), maxSize-l.aliased)
	s := screener{loader: l, cursor: newCursor(p.text), weights: map[*yaml.Node]int{}, allowance: allowance}
	s.walk(root, p.top())
	l.aliased += allowance - s.allowance
	return !s.stopped
}

func (s *screener) stop(at *place, format string, args ...any) {
	s.faults.add(at, format, args...)
	s.stopped = true
}

func (s *screener) walk(n *yaml.Node, at *place) (weight int) {
	switch {
	case s.stopped:
		return 0
	case n.Kind == yaml.AliasNode:
		return s.alias(n, at)
	case s.depth > maxNesting:
		s.stop(at.on(n), "the value is %v", jsonvalue.ErrTooDeep)
		return 0
	}
	if s.hasTag(n) {
		s.reject(at.on(n), "YAML reads the ! here as a tag, and would drop it; %s", quoteNegation)
	}
	weight = nodeWeight + len(n.Value)
	s.depth++
	if n.Kind == yaml.MappingNode {
		weight += s.mapping(n, at)
	} else {
		for i, item := range n.Content {
			weight += s.walk(item, at.item(i))
		}
	}
	if s.depth--; n.Anchor != "" {
		s.weights[n] = weight
	}
	return weight
}

func (s *screener) alias(n *yaml.Node, at *place) int {
	weight, ended := s.weights[n.Alias]
	switch {
	case !ended:
		s.stop(at.on(n), "the alias *%s is inside its own anchor", clip(n.Value, 80))
	case weight > s.allowance:
		s.stop(at.on(n), "aliases add more than the limit: 100 times the file's size or 4 MiB, and 32 MiB at most")
	default:
		s.allowance -= weight
	}
	return weight
}

func (s *screener) mapping(n *yaml.Node, at *place) (weight int) {
	lines := map[string]int{}
	for i := 0; i+1 < len(n.Content); i += 2 {
		written, value := n.Content[i], n.Content[i+1]
		key := resolve(written)
		if first, repeated := lines[key.Value]; key.Kind != yaml.ScalarNode {
			s.fault(at.on(written), "a key must be a name, but this is %s", describe(key))
		} else if repeated {
			s.fault(at.on(written), "the key %s is repeated; it is first on line %d", quote(key.Value), first)
		} else {
			lines[key.Value] = written.Line
		}
		if isMerge(key) {
			s.merge(value, at)
		}
		weight += s.walk(written, at) + s.walk(value, at.key(key.Value))
	}
	return weight
}

func (s *screener) merge(value *yaml.Node, at *place) {
	for _, source := range merged(value) {
		if resolve(source).Kind != yaml.MappingNode {
			s.fault(at.on(value), "<< merges maps, but this is %s", describe(resolve(source)))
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
	s.cursor.seek(n.Line, n.Column)
	rest := s.cursor.rest()
	if n.Anchor != "" {
		rest = strings.TrimLeft(strings.TrimPrefix(rest, "&"+n.Anchor), " \t"+lineBreaks)
		for strings.HasPrefix(rest, "#") && strings.ContainsAny(rest, lineBreaks) {
			rest = strings.TrimLeft(rest[strings.IndexAny(rest, lineBreaks):], " \t"+lineBreaks)
		}
	}
	return strings.HasPrefix(rest, "!")
}
