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

// merge joins the parts into one document, whose entries top leads back to their
// files. It also lists the patterns among the actions, as they were written.
func (l *loader) merge() (doc *Document, top *check.Place, patternOrder []string) {
	own, top := &l.parts[0].doc, l.parts[0].Top()
	policies := top.Key("policies")
	top.Keys = map[string]*check.Place{"policies": policies}
	doc = &Document{
		Zone: own.Zone, Default: own.Default, Mode: own.Mode, Ask: own.Ask,
		Scope:     join(l, top, "scope", func(d *Document) map[string][]string { return d.Scope }),
		Targets:   join(l, top, "targets", func(d *Document) map[string]severity.Target { return d.Targets }),
		Let:       join(l, top, "let", func(d *Document) map[string]string { return d.Let }),
		Facts:     join(l, top, "facts", func(d *Document) map[string]declare.Fact { return d.Facts }),
		Actions:   join(l, top, "actions", func(d *Document) map[string]guards.Action { return d.Actions }),
		Reusable:  join(l, top, "reusable", func(d *Document) map[string]guards.Reusable { return d.Reusable }),
		Playbooks: join(l, top, "playbooks", func(d *Document) map[string]guards.Playbook { return d.Playbooks }),
	}
	for i, p := range l.parts {
		if i > 0 {
			p.applySettings(doc.Reusable)
			l.lintDefault(p)
		}
		doc.Policies = append(doc.Policies, p.doc.Policies...)
		for j := range p.doc.Policies {
			policies.Items = append(policies.Items, p.Top().Key("policies").Item(j))
		}
		patternOrder = append(patternOrder, p.patterns()...)
	}
	return doc, top, patternOrder
}

// join unites one of the documents' maps. Of a repeated name it keeps the first.
func join[V any](l *loader, top *check.Place, key string, of func(*Document) map[string]V) map[string]V {
	var joined map[string]V
	section := top.Key(key)
	top.Keys[key], section.Keys = section, map[string]*check.Place{}
	for _, p := range l.parts {
		for name, value := range check.Sorted(of(&p.doc)) {
			if first := section.Keys[name]; first != nil {
				p.Top().Key(key).Name(name).Fault("%s is already declared in %s", check.Quote(name), first.File.Name)
				continue
			}
			if joined == nil {
				joined = map[string]V{}
			}
			joined[name], section.Keys[name] = value, p.Top().Key(key).Key(name)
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
