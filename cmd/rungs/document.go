package main

import (
	"fmt"
	"iter"
	"maps"
	"slices"

	"github.com/rungs/rungs/declare"
	"github.com/rungs/rungs/guards"
	"github.com/rungs/rungs/internal/jsonvalue"
	"github.com/rungs/rungs/ladder"
	"github.com/rungs/rungs/ladder/policy"
	"github.com/rungs/rungs/severity"
)

// A document is a policy's text, read back.
type document struct{ policy.Document }

func readDocument(p *ladder.Policy) (*document, error) {
	doc := new(document)
	return doc, jsonvalue.Decode([]byte(p.Text()), doc)
}

// rules yields the rules that are not disabled.
func (d *document) rules() iter.Seq[severity.Rule] {
	return func(yield func(severity.Rule) bool) {
		for _, p := range d.Policies {
			for _, rule := range p.Rules {
				if p.Mode != severity.Disabled && !yield(rule) {
					return
				}
			}
		}
	}
}

// guards returns the guards that are not disabled, by their place.
func (d *document) guards() (places []string, found []*guards.Guard) {
	add := func(owner string, list []guards.Guard) {
		for i := range list {
			if list[i].Mode != severity.Disabled {
				places, found = append(places, fmt.Sprintf("%s.guards[%d]", owner, i)), append(found, &list[i])
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(d.Actions)) {
		add("actions."+name, d.Actions[name].Guards)
	}
	for _, name := range slices.Sorted(maps.Keys(d.Playbooks)) {
		for i, t := range d.Playbooks[name].Tasks {
			add(fmt.Sprintf("playbooks.%s.tasks[%d]", name, i), t.Guards)
		}
	}
	return places, found
}

// drawsOnResults reports whether a fact has evidence from earlier actions.
func drawsOnResults(fact declare.Fact) bool {
	return slices.ContainsFunc(fact.Evidence, func(e declare.Evidence) bool { return e.From != "" })
}
