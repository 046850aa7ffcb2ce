package pipeline

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/rungs/rungs/internal/star"
	"github.com/rungs/rungs/internal/typed"
	"github.com/rungs/rungs/record"
)

// A Task is one step of a playbook.
type Task struct {
	ID, Action, Reason string
	// After lists the tasks that must be done first.
	After []string
	Steps []*Step

	plan *Plan
}

func (s *Set) planTasks() {
	// What a task's form calls sensitive is so even where that task does not apply.
	for _, tasks := range s.playbooks {
		for _, t := range tasks {
			folded := star.Fold(t.Action)
			base, respelt := *s.planOf(t.Action), *s.respeltPlan(folded)
			for _, step := range t.Steps {
				secrets := slices.DeleteFunc(slices.Clone(step.Form), func(f Field) bool { return !f.Sensitive })
				base.declare(secrets)
				respelt.declare(secrets)
			}
			s.plans[t.Action], s.respelt[folded] = &base, &respelt
		}
	}
	for _, tasks := range s.playbooks {
		for _, t := range tasks {
			t.plan = s.plans[t.Action].with(t.Steps)
			t.plan.Task = t.ID
		}
	}
}

// planInPlaybook picks the first task for this action that is open and not yet
// done, or else the last open one.
func (s *Set) planInPlaybook(a *record.Action, done []string) *Plan {
	tasks, known := s.playbooks[a.Playbook]
	var lastOpen, firstClosed *Task
	for _, t := range tasks {
		switch {
		case t.Action != a.Name:
		case len(t.awaits(done)) > 0:
			firstClosed = cmp.Or(firstClosed, t)
		case !slices.Contains(done, t.ID):
			return t.plan
		default:
			lastOpen = t
		}
	}
	if lastOpen != nil {
		return lastOpen.plan
	}
	p := *s.planOf(a.Name)
	switch {
	case !known:
		p.closed = fmt.Sprintf("There is no playbook %s.", typed.Word(a.Playbook))
	case firstClosed != nil:
		p.closed = cmp.Or(firstClosed.Reason, fmt.Sprintf("Task %s of playbook %s comes after %s.",
			firstClosed.ID, a.Playbook, list(firstClosed.awaits(done))))
	case p.Kind != record.Read:
		p.closed = fmt.Sprintf("Playbook %s has no task for %s.", a.Playbook, typed.Word(a.Name))
	}
	return &p
}

func (t *Task) awaits(done []string) []string {
	return slices.DeleteFunc(slices.Clone(t.After), func(id string) bool { return slices.Contains(done, id) })
}
