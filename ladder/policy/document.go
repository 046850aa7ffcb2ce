package policy

import (
	"github.com/rungs/rungs/declare"
	"github.com/rungs/rungs/guards"
	"github.com/rungs/rungs/severity"
)

// A Document describes a zone, as a policy file does.
type Document struct {
	// Zone names the zone, and by default its namespace in a store.
	Zone string `json:"zone" validate:"required"`
	// Include lists files, relative to this one, whose lists and maps are added.
	Include []Include `json:"include,omitempty" validate:"dive"`
	// Default is for what no rule covers. Omitted: block.
	Default severity.Default `json:"default,omitempty" validate:"omitempty,oneof=allow ask block"`
	// Mode is inherited by policies and guards. Omitted: enforce.
	Mode severity.Mode `json:"mode,omitempty" validate:"omitempty,oneof=enforce monitor"`
	// Ask says how a person is asked.
	Ask severity.Ask `json:"ask,omitzero"`

	// Scope lists the dimensions and their values. An empty list takes any string.
	Scope map[string][]string `json:"scope,omitempty" validate:"dive,dive,required"`
	// Targets names groups of principals, to which rules can be limited.
	Targets map[string]severity.Target `json:"targets,omitempty" validate:"dive"`
	// Let names expressions, which conditions then read by name.
	Let map[string]string `json:"let,omitempty" validate:"dive,required"`
	// Facts is all that conditions may read under facts.
	Facts map[string]declare.Fact `json:"facts,omitempty" validate:"dive"`
	// Policies holds the rules.
	Policies []severity.Policy `json:"policies,omitempty" validate:"dive"`
	// Actions is keyed by name. A key with * may hold only guards.
	Actions map[string]guards.Action `json:"actions,omitempty" validate:"dive"`
	// Reusable names conditions, budgets and models, which apply where a guard
	// names them.
	Reusable map[string]guards.Reusable `json:"reusable,omitempty" validate:"dive"`
	// Playbooks names sets of tasks that a session must do in order.
	Playbooks map[string]guards.Playbook `json:"playbooks,omitempty" validate:"dive"`
}

// An Include names a file to add. A policy file may give the name alone.
type Include struct {
	// File is a path, relative to the including file.
	File string `json:"file" validate:"required"`
	// Mode takes the place of the mode of that file, and of those it includes.
	Mode severity.Mode `json:"mode,omitempty" validate:"omitempty,oneof=enforce monitor"`
	// Delivery takes the place of their ask.delivery.
	Delivery severity.Delivery `json:"delivery,omitempty" validate:"omitempty,oneof=platform agent both"`
}
