package policy

import (
	"iter"
	"maps"
	"slices"

	"github.com/rungs/rungs/declare"
	"github.com/rungs/rungs/guards"
	"github.com/rungs/rungs/internal/check"
	"github.com/rungs/rungs/internal/star"
	"github.com/rungs/rungs/severity"
)

// merge joins the parts into one document, and returns with it the patterns
// among its actions, in the order in which they were written.
func (l *loader) merge() (doc *Document, patternOrder []string) {
	own := &l.parts[0].doc
	doc = &Document{
		Zone: own.Zone, Default: own.Default, Mode: own.Mode, Ask: own.Ask,
		Scope:     join(l, "scope", func(d *Document) map[string][]string { return d.Scope }),
		Targets:   join(l, "targets", func(d *Document) map[string]severity.Target { return d.Targets }),
		Let:       join(l, "let", func(d *Document) map[string]string { return d.Let }),
		Facts:     join(l, "facts", func(d *Document) map[string]declare.Fact { return d.Facts }),
		Actions:   join(l, "actions", func(d *Document) map[string]guards.Action { return d.Actions }),
		Reusable:  join(l, "reusable", func(d *Document) map[string]guards.Reusable { return d.Reusable }),
		Playbooks: join(l, "playbooks", func(d *Document) map[string]guards.Playbook { return d.Playbooks }),
	}
	for i, p := range l.parts {
		if i > 0 {
			p.stamp(doc.Reusable)
			l.lintDefault(p)
		}
		doc.Policies = append(doc.Policies, p.doc.Policies...)
		patternOrder = append(patternOrder, p.patterns()...)
	}
	return doc, patternOrder
}

// join unites one of the documents' maps. Of a repeated name it keeps the first.
func join[V any](l *loader, key string, of func(*Document) map[string]V) map[string]V {
	var joined map[string]V
	home := map[string]*part{}
	for _, p := range l.parts {
		for name, value := range sorted(of(&p.doc)) {
			if first := home[name]; first != nil {
				l.fault(p.top().key(key).name(name), "%s is already declared in %s", check.Quote(name), first.name)
				continue
			}
			if joined == nil {
				joined = map[string]V{}
			}
			joined[name], home[name] = value, p
		}
	}
	return joined
}

// guardLists yields each list of guards with the name or pattern that it guards.
func guardLists(doc *Document) iter.Seq2[string, []guards.Guard] {
	return func(yield func(string, []guards.Guard) bool) {
		for name, action := range doc.Actions {
			if !yield(name, action.Guards) {
				return
			}
		}
		for _, playbook := range doc.Playbooks {
			for _, task := range playbook.Tasks {
				if !yield(task.Action, task.Guards) {
					return
				}
			}
		}
	}
}

// patterns lists the patterns among the actions as written, or sorted for Go
// structs, whose maps have no order.
func (p *part) patterns() []string {
	var names []string
	if p.root == nil {
		names = slices.Sorted(maps.Keys(p.doc.Actions))
	} else if actions, ok := (nodeIndex{}).entry(p.root, "actions"); ok {
		for _, e := range entries(actions.Value) {
			names = append(names, e.Key.Value)
		}
	}
	return slices.DeleteFunc(names, func(name string) bool { return !star.IsPattern(name) })
}

// sorted ranges over m in the order of its keys, so that faults come out the
// same every time.
func sorted[V any](m map[string]V) iter.Seq2[string, V] {
	return func(yield func(string, V) bool) {
		if len(m) == 0 {
			return
		}
		for _, key := range slices.Sorted(maps.Keys(m)) {
			if !yield(key, m[key]) {
				return
			}
		}
	}
}
