package laddertest

import (
	"errors"
	"io/fs"
	"slices"

	"go.yaml.in/yaml/v3"

	"github.com/rungs/rungs/ladder"
)

// A testCase is one case of a file, with the file's defaults laid under it.
type testCase struct {
	place
	name string
	// policy is a path or a map. With replaces its top-level keys.
	policy, with *node
	host         standIns
	loadError    []string
	steps        []step
}

// defaults is what a file gives its cases, and a case its steps.
type defaults struct {
	policy, action *node
	host           standIns
}

// readCases reports every fault of a file, and then no case of it runs.
func readCases(fsys fs.FS, name string) ([]testCase, error) {
	root, err := readTree(fsys, name)
	if err != nil {
		return nil, err
	}
	var (
		r       reader
		shared  defaults
		written []*node
		cases   []testCase
	)
	known := r.defaultKeys(&shared)
	known["cases"] = into(&written, r.list)
	if r.object(root, "a case file", known); len(written) == 0 {
		r.fault(root, "the file has no cases")
	}
	for _, n := range written {
		cases = append(cases, r.testCase(n, shared))
	}
	slices.SortStableFunc(r.faults, func(a, b Failure) int { return a.Line - b.Line })
	var faults []error
	for _, f := range r.faults {
		faults = append(faults, f)
	}
	return cases, errors.Join(faults...)
}

func (r *reader) defaultKeys(d *defaults) keys {
	return keys{
		"policy": func(n *node) {
			if d.policy = n; n.kind != yaml.MappingNode {
				r.is(yaml.ScalarNode, n, "a path or a policy")
			}
		},
		"action": func(n *node) { d.action = overlay(d.action, r.actionKeys(n)) },
		"host":   func(n *node) { d.host = d.host.overlay(r.standIns(n)) },
	}
}

// actionKeys checks each key of an action where it is written, since a later
// one may replace it.
func (r *reader) actionKeys(n *node) *node {
	for _, f := range r.mapping(n).fields {
		r.decode(&node{place: f.key.place, kind: yaml.MappingNode, fields: []field{f}}, new(ladder.Action))
	}
	return n
}

func (r *reader) testCase(n *node, d defaults) testCase {
	c, before := testCase{place: n.place}, len(r.faults)
	var steps []*node
	known := r.defaultKeys(&d)
	known["name"] = into(&c.name, r.text)
	known["with"] = into(&c.with, r.mapping)
	known["load_error"] = into(&c.loadError, r.fragments)
	known["steps"] = into(&steps, r.list)
	r.object(n, "a case", known)
	c.policy, c.host = d.policy, d.host
	for _, written := range steps {
		c.steps = append(c.steps, r.step(written, d))
	}
	expects := slices.ContainsFunc(c.steps, func(s step) bool { return s.want.stated })
	switch {
	case len(r.faults) > before: // what is lacking may be what was misspelt
	case c.name == "":
		r.fault(n, "the case has no name")
	case c.policy == nil:
		r.fault(n, "neither the case nor the file has a policy")
	case c.loadError != nil && len(steps) > 0:
		r.fault(n, "the case has load_error, so its steps would never run")
	case c.loadError == nil && !expects:
		r.fault(n, "the case expects nothing: give a step a want, or the case a load_error")
	}
	return c
}
