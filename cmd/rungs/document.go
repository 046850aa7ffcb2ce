package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"iter"
	"maps"
	"slices"
	"strings"

	"github.com/rungs/rungs/declare"
	"github.com/rungs/rungs/guards"
	"github.com/rungs/rungs/ladder"
	"github.com/rungs/rungs/ladder/policy"
	"github.com/rungs/rungs/severity"
)

// A document is a policy's text, read back. It differs from policy.Document
// only in a guard's update, which encoding/json cannot read.
type document struct {
	policy.Document
	Actions   map[string]action   `json:"actions,omitempty"`
	Playbooks map[string]playbook `json:"playbooks,omitempty"`
}

type action struct {
	guards.Action
	Guards []guard `json:"guards,omitempty"`
}

type playbook struct {
	Tasks []task `json:"tasks"`
}

type task struct {
	guards.Task
	Guards []guard `json:"guards,omitempty"`
}

type guard struct {
	guards.Guard
	Update map[string]string `json:"update,omitempty"`
}

func readDocument(p *ladder.Policy) (*document, error) {
	decoder := json.NewDecoder(strings.NewReader(p.Text()))
	decoder.UseNumber()
	doc := new(document)
	return doc, decoder.Decode(doc)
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
func (d *document) guards() (places []string, found []*guard) {
	add := func(owner string, list []guard) {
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

func (g *guard) name() string {
	kind := "require"
	switch {
	case g.Permission != nil:
		kind = "permission"
	case g.Form != nil:
		kind = "form"
	case g.Approval != nil:
		kind = "approval"
	case g.Update != nil:
		kind = slices.Min(slices.Collect(maps.Values(g.Update)))
	}
	return cmp.Or(g.Name, g.Policy, g.Check, kind)
}

// drawsOnResults reports whether a fact has evidence from earlier actions.
func drawsOnResults(fact declare.Fact) bool {
	return slices.ContainsFunc(fact.Evidence, func(e declare.Evidence) bool { return e.From != "" })
}
