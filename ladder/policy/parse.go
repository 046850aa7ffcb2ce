package policy

import (
	"cmp"
	"reflect"

	"go.yaml.in/yaml/v3"

	"github.com/rungs/rungs/internal/check"
	"github.com/rungs/rungs/internal/yamltree"
)

// read adds a file to the policy, as far as it can be read.
func (l *loader) read(name string, data []byte) *part {
	p := l.add(name)
	p.unreadable = true
	l.size += len(data)
	if !l.within(p.Top()) {
		return p
	}
	tree := yamltree.Parse(data, maxSize-l.aliased)
	p.text = tree.Text
	l.aliased += tree.Aliased
	for _, problem := range tree.Problems {
		textFault(problem, p)
	}
	switch root := tree.Root; {
	case root == nil:
	case yamltree.IsNull(root):
		p.Top().Fault("the document is empty; a policy needs at least the key zone")
	case root.Kind != yaml.MappingNode:
		at := p.Top()
		at.Position = &check.Position{Line: root.Line, Column: root.Column}
		at.Fault("a policy is a map with keys such as zone, but this is %s", yamltree.Describe(root))
	default:
		p.root, p.unreadable = root, false
		l.decode(reflect.ValueOf(&p.doc).Elem(), root, p.Top())
	}
	return p
}

func textFault(problem yamltree.Problem, p *part) {
	at := p.Top()
	for _, step := range cmp.Or(problem.At, at).Steps() {
		at = &check.Place{File: at.File, Up: at, Field: step.Field, Index: step.Index, IsItem: step.IsItem}
	}
	at.Position = &check.Position{Line: problem.Line, Column: problem.Column}
	switch problem.Kind {
	case yamltree.Tagged:
		at.Reject("%s", problem.Message)
	case yamltree.SecondDocument:
		at.Fault("%s, and include joins files", problem.Message)
	default:
		at.Fault("%s", problem.Message)
	}
}
