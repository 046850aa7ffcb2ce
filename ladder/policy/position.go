package policy

import (
	"cmp"
	"slices"
	"strconv"

	"go.yaml.in/yaml/v3"

	"github.com/rungs/rungs/internal/check"
	"github.com/rungs/rungs/internal/yamltree"
)

// locate gives each finding its position, and puts them in the files' order.
func (l *loader) locate(findings []check.Finding) Faults {
	type located struct {
		Fault
		at    *check.Place
		value string // the text that at.Offset counts in
	}
	var all []located
	index := nodeIndex{}
	for _, found := range findings {
		at, p := found.At, l.parts[found.At.File.Order]
		f := located{Fault: Fault{File: p.Name, Path: at.Path(), Message: found.Message}, at: at}
		if subject := p.subject(at); subject != "" {
			f.Message = subject + ": " + f.Message
		}
		if at.Position != nil {
			f.Line, f.Column = at.Position.Line, at.Position.Column
		} else if node, exact := p.find(at, index); node != nil {
			f.Line, f.Column = node.Line, node.Column
			if exact && at.InValue {
				f.value = node.Value
			}
		}
		all = append(all, f)
	}
	slices.SortStableFunc(all, func(a, b located) int {
		return cmp.Or(a.at.File.Order-b.at.File.Order, a.Line-b.Line, a.Column-b.Column, a.at.Offset-b.at.Offset)
	})

	var faults Faults
	var c yamltree.Cursor
	for i, f := range all {
		if i == 0 || f.at.File != all[i-1].at.File {
			c = yamltree.NewCursor(l.parts[f.at.File.Order].text)
		}
		if f.Line > 0 {
			c.Seek(f.Line, f.Column)
			exact := c.Into(f.value, f.at.Offset)
			f.before, f.after = exact.Excerpt()
			if f.Column > 0 {
				f.Line, f.Column = exact.Line, exact.Column
			}
		}
		if i == 0 || f.Fault != faults[len(faults)-1] {
			faults = append(faults, f.Fault)
		}
	}
	return faults
}

// subject names what a place belongs to, as in `rule "cap" of policy "refunds"`.
func (p *part) subject(at *check.Place) string {
	steps, doc := at.Steps(), &p.doc
	if len(steps) < 2 {
		return ""
	}
	section, entry := steps[0].Field, steps[1]
	deeper := func(key string, length int) bool {
		return len(steps) > 3 && steps[2].Field == key && steps[3].IsItem && steps[3].Index < length
	}
	if section == "policies" && entry.IsItem && entry.Index < len(doc.Policies) {
		policy := &doc.Policies[entry.Index]
		subject := called("policy", policy.ID, entry.Index)
		if deeper("rules", len(policy.Rules)) {
			return called("rule", policy.Rules[steps[3].Index].ID, steps[3].Index) + " of " + subject
		}
		return subject
	}
	if check.Noun(section) == "" || entry.IsItem {
		return ""
	}
	subject := check.Noun(section) + " " + check.Quote(entry.Field)
	if tasks := doc.Playbooks[entry.Field].Tasks; section == "playbooks" && deeper("tasks", len(tasks)) {
		return called("task", tasks[steps[3].Index].ID, steps[3].Index) + " of " + subject
	}
	if list := doc.Actions[entry.Field].Guards; section == "actions" && deeper("guards", len(list)) {
		return called("guard", list[steps[3].Index].Name, steps[3].Index) + " of " + subject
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

// find returns the node of a place or, for what the file leaves out, of the
// nearest thing above it. It returns nil for Go structs.
func (p *part) find(at *check.Place, index nodeIndex) (node *yaml.Node, exact bool) {
	if p.root == nil {
		return nil, false
	}
	value, shown := p.root, p.root
	for _, step := range at.Steps() {
		if step.IsItem {
			if value.Kind != yaml.SequenceNode || step.Index >= len(value.Content) {
				return value, false
			}
			value = yamltree.Resolve(value.Content[step.Index])
			shown = value
			continue
		}
		e, ok := index.entry(value, step.Field)
		if !ok {
			return shown, false
		}
		value, shown = e.Value, e.Key
	}
	if at.OnKey || value.Kind != yaml.ScalarNode || yamltree.IsNull(value) {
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
