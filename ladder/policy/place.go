package policy

import (
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/rungs/rungs/internal/check"
	"github.com/rungs/rungs/internal/yamltree"
)

// A place is a path into one part of a policy. It is cheap to make, and is
// turned into a position only when there is something to report.
type place struct {
	part *part
	up   *place // nil at the top of the document

	field  string
	index  int
	isItem bool // the last step is index, not field

	// onKey points at the key rather than its value.
	onKey bool
	// offset is a byte within the value, if inValue.
	offset  int
	inValue bool
	// node, if not nil, is the exact place in the file.
	node *yaml.Node
}

// key steps to the value of a key.
func (p *place) key(field string) *place { return &place{part: p.part, up: p, field: field} }

// name steps to a key itself.
func (p *place) name(field string) *place {
	return &place{part: p.part, up: p, field: field, onKey: true}
}

// item steps into a list.
func (p *place) item(index int) *place {
	return &place{part: p.part, up: p, index: index, isItem: true}
}

// inside points at a byte of the value. A negative offset points at its start.
func (p *place) inside(offset int) *place {
	moved := *p
	moved.offset, moved.inValue = offset, offset >= 0
	return &moved
}

// on fixes the position, where the path alone would not find it.
func (p *place) on(node *yaml.Node) *place {
	moved := *p
	moved.node = node
	return &moved
}

// steps returns the path from the top down.
func (p *place) steps() []*place {
	var steps []*place
	for ; p.up != nil; p = p.up {
		steps = append(steps, p)
	}
	slices.Reverse(steps)
	return steps
}

func (p *place) path() string {
	var b strings.Builder
	for _, step := range p.steps() {
		switch {
		case step.isItem:
			b.WriteString("[" + strconv.Itoa(step.index) + "]")
		case step.field == "" || len(step.field) > 80 || strings.ContainsAny(step.field, `.[]" `):
			b.WriteString("[" + check.Quote(step.field) + "]")
		default:
			b.WriteString("." + step.field)
		}
	}
	return strings.TrimPrefix(b.String(), ".")
}

// subject names what the place belongs to, as in `rule "cap" of policy "refunds"`.
func (p *place) subject() string {
	steps, doc := p.steps(), &p.part.doc
	if len(steps) < 2 {
		return ""
	}
	section, entry := steps[0].field, steps[1]
	deeper := func(key string, length int) bool {
		return len(steps) > 3 && steps[2].field == key && steps[3].isItem && steps[3].index < length
	}
	if section == "policies" && entry.isItem && entry.index < len(doc.Policies) {
		policy := &doc.Policies[entry.index]
		subject := called("policy", policy.ID, entry.index)
		if deeper("rules", len(policy.Rules)) {
			return called("rule", policy.Rules[steps[3].index].ID, steps[3].index) + " of " + subject
		}
		return subject
	}
	if check.Noun(section) == "" || entry.isItem {
		return ""
	}
	subject := check.Noun(section) + " " + check.Quote(entry.field)
	if tasks := doc.Playbooks[entry.field].Tasks; section == "playbooks" && deeper("tasks", len(tasks)) {
		return called("task", tasks[steps[3].index].ID, steps[3].index) + " of " + subject
	}
	if list := doc.Actions[entry.field].Guards; section == "actions" && deeper("guards", len(list)) {
		return called("guard", list[steps[3].index].Name, steps[3].index) + " of " + subject
	}
	return subject
}

// called names an item by its id or, lacking one, by its number in the list.
func called(noun, id string, index int) string {
	if id == "" {
		return noun + " " + strconv.Itoa(index+1)
	}
	return noun + " " + check.Quote(id)
}

// find returns the node of the place or, for what the file leaves out, of the
// nearest thing above it. It returns nil for Go structs.
func (p *place) find(index nodeIndex) (node *yaml.Node, exact bool) {
	if p.node != nil || p.part.root == nil {
		return p.node, true
	}
	value, shown := p.part.root, p.part.root
	for _, step := range p.steps() {
		if step.isItem {
			if value.Kind != yaml.SequenceNode || step.index >= len(value.Content) {
				return value, false
			}
			value = yamltree.Resolve(value.Content[step.index])
			shown = value
			continue
		}
		e, ok := index.entry(value, step.field)
		if !ok {
			return shown, false
		}
		value, shown = e.Value, e.Key
	}
	if p.onKey || value.Kind != yaml.ScalarNode || yamltree.IsNull(value) {
		return shown, false
	}
	return value, true
}

// A nodeIndex finds keys in the mappings that it has met before.
type nodeIndex map[*yaml.Node]map[string]yamltree.Entry

func (x nodeIndex) entry(mapping *yaml.Node, key string) (yamltree.Entry, bool) {
	if x[mapping] == nil {
		x[mapping] = map[string]yamltree.Entry{}
		for _, e := range entries(mapping) {
			x[mapping][e.Key.Value] = e
		}
	}
	e, ok := x[mapping][key]
	return e, ok
}
