package expr

import (
	"slices"
	"strconv"
	"strings"
)

// A trail says where a value came from. It prints none of the action's text.
type trail struct {
	parent *trail
	node   *node  // what made the value; with a parent, its key
	index  int    // if there is no node: a position, someEntry or someKey
	key    string // the text of a key, which is never printed
}

const (
	someEntry = -1 - iota
	someKey
)

func (t *trail) at(index int) *trail { return &trail{parent: t, index: index} }

func (t *trail) String() string {
	switch {
	case t.parent == nil:
		return t.node.String()
	case t.node != nil:
		return t.parent.String() + t.node.asKey()
	case t.index == someEntry:
		return t.parent.String() + "[*]"
	case t.index == someKey:
		return "a key of " + t.parent.String()
	}
	return t.parent.String() + "[" + strconv.Itoa(t.index) + "]"
}

func (t *trail) root() *node {
	for t.parent != nil {
		t = t.parent
	}
	return t.node
}

func (t *trail) isVariable(name string) bool {
	return t.parent == nil && t.node.op == opVariable && t.node.name == name
}

// supplied reports whether the value is the caller's, who could supply more of it.
func (t *trail) supplied() bool {
	root := t.root()
	return root.op == opVariable && root.name != "effect" && root.name != "effects"
}

// sourcesOf names the paths behind the arguments of n that its text does not show.
func sourcesOf(n *node, args []value) string {
	var paths []string
	text := n.String()
	for _, arg := range args {
		if path := arg.from.String(); !strings.Contains(text, path) && !slices.Contains(paths, path) {
			paths = append(paths, path)
		}
	}
	if len(paths) == 0 {
		return ""
	}
	return ", with " + strings.Join(paths, " and ")
}
