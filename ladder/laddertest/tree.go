package laddertest

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/rungs/rungs/ladder/policy"
)

// The limits of a file. Its weight is its size once aliases are written out,
// and may be aliasFactor times its size or aliasFloor, whichever is more.
const (
	maxFileSize = 32 << 20
	aliasFactor = 50
	aliasFloor  = 8 << 20
	nodeWeight  = 16
	maxDepth    = 128
)

// A node is a YAML value with its aliases and merge keys resolved.
type node struct {
	place
	kind yaml.Kind
	// tag and text are a scalar's. Plain means that it stands without quotes.
	tag, text string
	plain     bool
	items     []*node
	fields    []field
	weight    int
}

type field struct{ key, value *node }

func (n *node) isNull() bool   { return n.tag == "!!null" }
func (n *node) isScalar() bool { return n.kind == yaml.ScalarNode }

func (n *node) describe() string {
	switch {
	case n.kind == yaml.MappingNode:
		return "a map"
	case n.kind == yaml.SequenceNode:
		return "a list"
	case n.isNull():
		return "empty"
	}
	return fmt.Sprintf("%.80q", n.text)
}

// overlay returns the map under with the keys of over in place of its own.
// Either may be nil.
func overlay(under, over *node) *node {
	if under == nil {
		return over
	}
	if over == nil {
		return under
	}
	replaced := map[string]bool{}
	for _, f := range over.fields {
		replaced[f.key.text] = true
	}
	kept := slices.DeleteFunc(slices.Clone(under.fields), func(f field) bool { return replaced[f.key.text] })
	return &node{place: over.place, kind: yaml.MappingNode, fields: append(kept, over.fields...)}
}

// readTree reads the one document of a YAML or JSON file.
func readTree(fsys fs.FS, name string) (*node, error) {
	text, err := readText(fsys, name)
	if err != nil {
		return nil, err
	}
	if json.Valid([]byte(text)) && utf8.ValidString(text) {
		text = jsonAsYAML(text)
	}
	var root *yaml.Node
	for decoder := yaml.NewDecoder(strings.NewReader(text)); ; {
		var document yaml.Node
		switch err := decoder.Decode(&document); {
		case errors.Is(err, io.EOF) && root == nil:
			return nil, fmt.Errorf("%s: the file is empty", name)
		case errors.Is(err, io.EOF):
			b := treeBuilder{file: name, anchors: map[*yaml.Node]*node{}, negations: loneNegations(text)}
			b.maxWeight = max(aliasFloor, aliasFactor*len(text))
			return b.build(root, 0)
		case err != nil:
			// The policy's reader meets the same error, and knows its place and usual causes.
			if _, explained := policy.ParseIn(nil, name, []byte(text)); explained != nil {
				return nil, explained
			}
			return nil, fmt.Errorf("%s: %w", name, err)
		case document.Content[0].Tag == "!!null":
		case root != nil:
			return nil, place{name, document.Line}.failure("a second document starts here; a file holds one")
		default:
			root = document.Content[0]
		}
	}
}

var jsonString = regexp.MustCompile(`"(?:[^"\\]|\\.)*"(?:\s*:)?`)

// jsonAsYAML respells, line for line, the valid JSON that the YAML parser
// refuses: tabs, surrogate escapes, and keys that are long or end their line.
func jsonAsYAML(text string) string {
	return jsonString.ReplaceAllStringFunc(strings.ReplaceAll(text, "\t", " "), func(match string) string {
		end := strings.LastIndexByte(match, '"') + 1
		var value string
		_ = json.Unmarshal([]byte(match[:end]), &value) // the text is valid
		if colon := match[end:]; colon != "" {
			return "? " + strconv.Quote(value) + colon + " "
		}
		return strconv.Quote(value)
	})
}

func readText(fsys fs.FS, name string) (string, error) {
	file, err := fsys.Open(name)
	if err != nil {
		return "", err
	}
	defer file.Close()
	text, err := io.ReadAll(io.LimitReader(transform.NewReader(file, unicode.BOMOverride(transform.Nop)), maxFileSize+1))
	if len(text) > maxFileSize {
		return "", fmt.Errorf("%s: the file is larger than the limit of 32 MiB", name)
	}
	return string(text), err
}

type position struct{ line, column int }

// loneNegations finds each "! ", which the parser drops without a trace where
// it starts a value.
func loneNegations(text string) map[position]bool {
	found, at := map[position]bool{}, position{1, 1}
	for i, r := range text {
		if strings.HasPrefix(text[i:], "! ") {
			found[at] = true
		}
		if at.column++; r == '\n' || r == '\r' && !strings.HasPrefix(text[i:], "\r\n") {
			at = position{at.line + 1, 1}
		}
	}
	return found
}

type treeBuilder struct {
	file      string
	anchors   map[*yaml.Node]*node
	negations map[position]bool
	maxWeight int
}

func (b *treeBuilder) build(y *yaml.Node, depth int) (*node, error) {
	n := &node{place: place{b.file, y.Line}, kind: y.Kind, weight: nodeWeight + len(y.Value)}
	switch {
	case y.Kind == yaml.AliasNode && b.anchors[y.Alias] == nil:
		return nil, n.failure("the alias *%s is inside its own anchor", y.Value)
	case y.Kind == yaml.AliasNode:
		return b.anchors[y.Alias], nil
	case depth > maxDepth:
		return nil, n.failure("the value is nested deeper than the limit of %d", maxDepth)
	case y.Style&yaml.TaggedStyle != 0 && y.Tag != "!!str" && y.Tag != "!!merge", b.negations[position{y.Line, y.Column}]:
		return nil, n.failure("YAML reads the ! here as a tag, and would drop it; put text that starts with ! in quotes")
	case y.Kind == yaml.ScalarNode:
		n.tag, n.text, n.plain = y.Tag, y.Value, y.Style == 0
	}
	for _, content := range y.Content {
		item, err := b.build(content, depth+1)
		if err != nil {
			return nil, err
		}
		if n.items, n.weight = append(n.items, item), n.weight+item.weight; n.weight > b.maxWeight {
			return nil, n.failure("aliases add more than the limit: 50 times the file's size, or 8 MiB")
		}
	}
	if y.Anchor != "" {
		b.anchors[y] = n
	}
	if y.Kind == yaml.MappingNode {
		return n, n.pair()
	}
	return n, nil
}

// pair turns a map's items into fields. Its own keys win over those of a merge
// key, among which the earlier win. A repeated name is kept, for whoever reads
// the map to refuse.
func (n *node) pair() error {
	seen := map[string]*node{}
	var sources []*node
	for pair := range slices.Chunk(n.items, 2) {
		key, value := pair[0], pair[1]
		switch first := seen[key.text]; {
		case !key.isScalar():
			return key.failure("a key must be a name, but this is %s", key.describe())
		case first != nil && (key.tag == "!!merge" || first.tag == "!!merge"):
			return key.failure("the key %s is repeated; it is first on line %d", key.describe(), first.line)
		case key.tag != "!!merge":
			n.fields = append(n.fields, field{key, value})
		case value.kind == yaml.SequenceNode:
			sources = value.items
		default:
			sources = []*node{value}
		}
		seen[key.text] = key
	}
	for _, source := range sources {
		if source.kind != yaml.MappingNode {
			return source.failure("<< merges maps, but this is %s", source.describe())
		}
		merged := slices.DeleteFunc(slices.Clone(source.fields), func(f field) bool { return seen[f.key.text] != nil })
		for _, f := range merged {
			seen[f.key.text], n.fields = f.key, append(n.fields, f)
		}
	}
	n.items = nil
	return nil
}
