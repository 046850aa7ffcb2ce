package laddertest

import (
	"errors"
	"fmt"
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
	// faults is what is wrong with the case as written. With any, it does not run.
	faults []Failure
}

// defaults is what a file gives its cases, and a case its steps.
type defaults struct {
	policy, action *node
	host           standIns
}

// readCases returns an error for the faults that lie outside any case.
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
	if len(r.faults) > 0 {
		var faults []error
		for _, f := range r.sortedFaults() {
			faults = append(faults, f)
		}
		return nil, errors.Join(faults...)
	}
	for _, n := range written {
		cases = append(cases, readCase(n, shared))
	}
	return cases, nil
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

// policyKeys leaves a repeated key to the policy's loader.
func (r *reader) policyKeys(n *node) *node {
	r.is(yaml.MappingNode, n, "a map")
	return n
}

// actionKeys checks each key of an action where it is written, since a later
// one may replace it.
func (r *reader) actionKeys(n *node) *node {
	for _, f := range r.mapping(n).fields {
		r.decode(&node{place: f.key.place, kind: yaml.MappingNode, fields: []field{f}}, new(ladder.Action))
	}
	return n
}

func readCase(n *node, d defaults) testCase {
	c := testCase{place: n.place, name: fmt.Sprintf("the case on line %d", n.line)}
	var (
		r     reader
		steps []*node
	)
	known := r.defaultKeys(&d)
	known["name"] = into(&c.name, r.text)
	known["with"] = into(&c.with, r.policyKeys)
	known["load_error"] = into(&c.loadError, r.texts)
	known["steps"] = into(&steps, r.list)
	r.object(n, "a case", known)
	c.policy, c.host = d.policy, d.host
	for _, written := range steps {
		c.steps = append(c.steps, r.step(written, d))
	}
	expects := slices.ContainsFunc(c.steps, func(s step) bool { return s.want.stated })
	switch {
	case len(r.faults) > 0: // what is lacking may be what was misspelt
	case c.policy == nil:
		r.fault(n, "neither the case nor the file has a policy")
	case c.loadError != nil && len(steps) > 0:
		r.fault(n, "the case has load_error, so its steps would never run")
	case c.loadError == nil && !expects:
		r.fault(n, "the case expects nothing: give a step a want that can fail, or the case a load_error")
	}
	c.faults = r.sortedFaults()
	return c
}
