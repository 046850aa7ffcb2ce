package policy

import (
	"reflect"

	"go.yaml.in/yaml/v3"

	"github.com/rungs/rungs/internal/yamltree"
)

// read adds a file to the policy, as far as it can be read.
func (l *loader) read(name string, data []byte) *part {
	p := l.add(name)
	p.unreadable = true
	l.size += len(data)
	if !l.within(p.top()) {
		return p
	}
	tree := yamltree.Parse(data, maxSize-l.aliased)
	p.text = tree.Text
	l.aliased += tree.Aliased
	for _, problem := range tree.Problems {
		l.textFault(problem, p)
	}
	switch root := tree.Root; {
	case root == nil:
	case yamltree.IsNull(root):
		l.fault(p.top(), "the document is empty; a policy needs at least the key zone")
	case root.Kind != yaml.MappingNode:
		l.fault(p.top().on(root), "a policy is a map with keys such as zone, but this is %s", yamltree.Describe(root))
	default:
		p.root, p.unreadable = root, false
		l.decode(reflect.ValueOf(&p.doc).Elem(), root, p.top())
	}
	return p
}

func (l *loader) textFault(problem yamltree.Problem, p *part) {
	at := p.top()
	if problem.At != nil {
		at = file{part: p}.place(problem.At)
	}
	at = at.on(&yaml.Node{Line: problem.Line, Column: problem.Column})
	switch problem.Kind {
	case yamltree.Tagged:
		l.reject(at, "%s", problem.Message)
	case yamltree.SecondDocument:
		l.fault(at, "%s, and include joins files", problem.Message)
	default:
		l.fault(at, "%s", problem.Message)
	}
}
