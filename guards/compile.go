package guards

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/rungs/rungs/internal/compiled"
	"github.com/rungs/rungs/internal/expr"
	"github.com/rungs/rungs/internal/jsonvalue"
	"github.com/rungs/rungs/internal/pipeline"
	"github.com/rungs/rungs/internal/standalone"
	"github.com/rungs/rungs/internal/typed"
	"github.com/rungs/rungs/severity"
)

type compiler struct {
	*compiled.Build
	spec  *Spec
	needs *pipeline.Needs
}

func (s *Spec) compile(b *compiled.Build) {
	z := pipeline.Zone{
		Default: string(cmp.Or(s.Default, severity.DefaultBlock)), Monitored: s.Mode == severity.Monitor,
		Playbooks: map[string][]*pipeline.Task{}, Spellings: b.Spellings,
		Needs: pipeline.Needs{IdentifierShapes: typed.Shapes{}},
	}
	c := &compiler{Build: b, spec: s, needs: &z.Needs}
	c.noteDefault("*", s.Default)
	listed := map[string]bool{}
	for _, name := range slices.Concat(s.PatternOrder, slices.Sorted(maps.Keys(s.Actions))) {
		if !listed[name] {
			listed[name] = true
			z.Actions = append(z.Actions, c.action(name))
		}
	}
	for _, name := range slices.Sorted(maps.Keys(s.Playbooks)) {
		z.Playbooks[name] = c.tasks(name)
	}
	if b.Standalone && c.needs.Effects {
		b.Fail("a guard", standalone.ErrEffects)
	}
	for _, list := range []*[]string{&c.needs.Checks, &c.needs.Updates, &c.needs.Models, &c.needs.Durable, &c.needs.Sensitive, &c.needs.Held} {
		slices.Sort(*list)
		*list = slices.Compact(*list)
	}
	b.Guards = pipeline.NewSet(z)
}

func (c *compiler) action(name string) pipeline.Action {
	a := c.spec.Actions[name]
	c.noteDefault(name, a.Default)
	if c.Standalone {
		a.Default = cmp.Or(a.Default, severity.DefaultAllow) // with no rules, it is its declaration that covers an action
		params, err := new(jsonvalue.Meter).Map(a.Params)
		c.Fail("the params of "+name, err)
		a.Params = jsonvalue.Clone(params)
	}
	return pipeline.Action{
		Name: name, Kind: a.Kind, Default: string(a.Default), Params: a.Params, Closed: a.Closed,
		Resource: c.Compile(c.Env.Value, a.Resource, expr.InResource, a.Resource),
		Args:     c.fields(a.Args), Steps: c.steps(a.Guards, name, "actions."+name),
	}
}

func (c *compiler) noteDefault(action string, d severity.Default) {
	if d == severity.DefaultAsk && c.spec.Mode != severity.Monitor {
		c.needs.Held = append(c.needs.Held, action)
	}
}

func (c *compiler) fields(args map[string]Arg) (fields []pipeline.Field) {
	for _, name := range slices.Sorted(maps.Keys(args)) {
		arg := args[name]
		fields = append(fields, pipeline.Field{
			Name: name, Required: arg.Required, Identifies: arg.Identifies, SetBy: arg.SetBy,
			Shape: typed.Shape{Type: arg.Type, Values: typed.Shape{Values: arg.Values}.Allowed(), Sensitive: arg.Sensitive, Volatile: arg.Volatile},
		})
		if arg.Sensitive {
			c.needs.Sensitive = append(c.needs.Sensitive, name)
		}
		if arg.Identifies {
			c.needs.Identifiers, c.needs.IdentifierShapes[name] = true, fields[len(fields)-1].Shape
		}
	}
	return fields
}

func (c *compiler) tasks(playbook string) (tasks []*pipeline.Task) {
	for i, written := range c.spec.Playbooks[playbook].Tasks {
		t := &pipeline.Task{
			ID: written.ID, Action: written.Action, After: slices.Clone(written.After), Reason: written.Reason,
			Steps: c.steps(written.Guards, written.Action, fmt.Sprintf("playbooks.%s.tasks[%d]", playbook, i)),
		}
		if t.After == nil && i > 0 {
			t.After = []string{tasks[i-1].ID}
		}
		tasks = append(tasks, t)
	}
	return tasks
}
