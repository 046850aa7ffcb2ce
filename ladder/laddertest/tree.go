package laddertest

import (
	"fmt"
	"io/fs"
	"slices"

	"go.yaml.in/yaml/v3"

	"github.com/rungs/rungs/internal/yamltree"
)

const maxFileSize = 32 << 20

// A node is a YAML value with its aliases and merge keys resolved.
type node struct {
	place
	kind yaml.Kind
	// tag and text are a scalar's. Plain means that it stands without quotes.
	tag, text string
	plain     bool
	items     []*node
	// fields keeps a repeated key, so that only the case that has it fails.
	fields []field
}

type field struct{ key, value *node }

func (n *node) isNull() bool   { return n.tag == "!!null" }
func (n *node) isScalar() bool { return n.kind == yaml.ScalarNode }

func (n *node) describe() string {
	return yamltree.Describe(&yaml.Node{Kind: n.kind, Tag: n.tag, Value: n.text})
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
	data, err := yamltree.ReadFile(fsys, name, maxFileSize)
	if err != nil {
		return nil, err
	}
	if len(data) > maxFileSize {
		return nil, fmt.Errorf("%s: the file is larger than the limit of 32 MiB", name)
	}
	file := yamltree.Parse(data, maxFileSize)
	for _, problem := range file.Problems {
		if problem.Kind != yamltree.Repeated {
			return nil, place{name, problem.Line}.failure("%s", problem.Message)
		}
	}
	if yamltree.IsNull(file.Root) {
		return nil, fmt.Errorf("%s: the file is empty", name)
	}
	return newNode(name, file.Root, map[*yaml.Node]*node{}), nil
}

// newNode gives an anchor and its aliases one node, so that cases which share
// a policy load it once.
func newNode(file string, y *yaml.Node, anchors map[*yaml.Node]*node) *node {
	if anchors[y] != nil {
		return anchors[y]
	}
	n := &node{place: place{file, y.Line}, kind: y.Kind}
	switch y.Kind {
	case yaml.MappingNode:
		for _, e := range yamltree.Entries(y) {
			n.fields = append(n.fields, field{newNode(file, e.Key, anchors), newNode(file, e.Value, anchors)})
		}
	case yaml.SequenceNode:
		for _, item := range y.Content {
			n.items = append(n.items, newNode(file, yamltree.Resolve(item), anchors))
		}
	default:
		n.tag, n.text, n.plain = y.Tag, y.Value, y.Style == 0
	}
	if y.Anchor != "" {
		anchors[y] = n
	}
	return n
}
