// Package guards runs the ordered checks that stand before an action:
// permissions, playbooks, forms, conditions, budgets, the host's own functions
// and approvals. Most programs use package ladder, which adds rules, state and records.
package guards

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/rungs/rungs/internal/expr"
	"github.com/rungs/rungs/internal/handle"
	"github.com/rungs/rungs/internal/load"
	"github.com/rungs/rungs/internal/pipeline"
	"github.com/rungs/rungs/internal/typed"
	"github.com/rungs/rungs/severity"
)

type (
	// loading carries what package policy shares among the parts of a document.
	loading = handle.To[*load.Context]
	plans   = handle.To[*pipeline.Set]
)

// A Set is compiled actions and playbooks. It is safe for concurrent use.
type Set struct{ plans }

// A compiler gathers errors, so that its methods can return values alone.
type compiler struct {
	spec  Spec
	env   *expr.Env
	needs *pipeline.Needs
	err   error
}

// New compiles a Spec.
func New(spec Spec) (*Set, error) {
	z := pipeline.Zone{
		Default: string(cmp.Or(spec.Default, severity.DefaultBlock)), Monitored: spec.Mode == severity.Monitor,
		Playbooks: map[string][]*pipeline.Task{},
	}
	shared := handle.Get(&spec)
	if shared == nil {
		shared = load.New(expr.NewEnv(nil))
	}
	c := &compiler{spec: spec, env: shared.Env, needs: &z.Needs}
	c.noteDefault(spec.Default)
	listed := map[string]bool{}
	for _, name := range slices.Concat(spec.PatternOrder, slices.Sorted(maps.Keys(spec.Actions))) {
		if !listed[name] {
			listed[name] = true
			z.Actions = append(z.Actions, c.action(name))
		}
	}
	for _, name := range slices.Sorted(maps.Keys(spec.Playbooks)) {
		z.Playbooks[name] = c.tasks(name)
	}
	if c.err != nil {
		return nil, c.err
	}
	for _, list := range []*[]string{&c.needs.Checks, &c.needs.Updates, &c.needs.Models, &c.needs.Durable, &c.needs.Sensitive} {
		slices.Sort(*list)
		*list = slices.Compact(*list)
	}
	z.Spellings = shared.Spellings
	s := new(Set)
	handle.Set(s, pipeline.NewSet(z))
	return s, nil
}

func (c *compiler) action(name string) pipeline.Action {
	a := c.spec.Actions[name]
	c.noteDefault(a.Default)
	return pipeline.Action{
		Name: name, Kind: a.Kind, Default: string(a.Default), Params: a.Params, Closed: a.Closed,
		Resource: c.expression(c.env.Value, a.Resource, expr.InResource),
		Args:     c.fields(a.Args), Steps: c.steps(a.Guards, "actions."+name),
	}
}

func (c *compiler) noteDefault(d severity.Default) {
	c.needs.Holds = c.needs.Holds || d == severity.DefaultAsk && c.spec.Mode != severity.Monitor
}

func (c *compiler) fields(args map[string]Arg) (fields []pipeline.Field) {
	for _, name := range slices.Sorted(maps.Keys(args)) {
		arg := args[name]
		fields = append(fields, pipeline.Field{
			Name: name, Required: arg.Required, Identifies: arg.Identifies, SetBy: arg.SetBy,
			Shape: typed.Shape{Type: arg.Type, Values: arg.Values, Sensitive: arg.Sensitive, Volatile: arg.Volatile},
		})
		if arg.Sensitive {
			c.needs.Sensitive = append(c.needs.Sensitive, name)
		}
		c.needs.Identifiers = c.needs.Identifiers || arg.Identifies
	}
	return fields
}

func (c *compiler) tasks(playbook string) (tasks []*pipeline.Task) {
	for i, written := range c.spec.Playbooks[playbook].Tasks {
		t := &pipeline.Task{
			ID: written.ID, Action: written.Action, After: written.After, Reason: written.Reason,
			Steps: c.steps(written.Guards, fmt.Sprintf("playbooks.%s.tasks[%d]", playbook, i)),
		}
		if t.After == nil && i > 0 {
			t.After = []string{tasks[i-1].ID}
		}
		tasks = append(tasks, t)
	}
	return tasks
}

// expression returns nil for an empty source.
func (c *compiler) expression(as func(string, expr.Place) (*expr.Expr, error), source string, at expr.Place) *expr.Expr {
	if source == "" {
		return nil
	}
	x, err := as(source, at)
	if err != nil {
		c.fail(source, err)
		return nil
	}
	return x
}

func (c *compiler) fail(where string, err error) {
	if err != nil {
		c.err = errors.Join(c.err, fmt.Errorf("%s: %w", where, err))
	}
}
