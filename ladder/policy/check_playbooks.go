package policy

import (
	"maps"
	"slices"
	"strings"

	"github.com/rungs/rungs/guards"
	"github.com/rungs/rungs/internal/star"
)

func (c *checker) playbooks(p *part) {
	for at, playbook := range named(c, p.doc.Playbooks, p.top().key("playbooks")) {
		at, ids := at.key("tasks"), map[string]*place{}
		for i, task := range playbook.Tasks {
			c.uniqueID(task.ID, at.item(i), ids)
			c.unpadded(task.Action, at.item(i).key("action"))
			if star.IsPattern(task.Action) {
				c.fault(at.item(i).key("action"), "a task names one action, so %s cannot have *", quote(task.Action))
			}
			c.guards(task.Guards, task.Action, at.item(i))
		}
		order := taskOrder{checker: c, tasks: playbook.Tasks, at: at, ids: ids, state: make([]visit, len(playbook.Tasks))}
		for i := range playbook.Tasks {
			order.visit(i)
		}
	}
}

// A taskOrder follows what each task comes after.
type taskOrder struct {
	*checker
	tasks []guards.Task
	at    *place
	ids   map[string]*place
	state []visit
	trail []int
}

type visit uint8

const (
	unvisited visit = iota
	onTrail
	visited
)

func (o *taskOrder) visit(i int) {
	switch o.state[i] {
	case onTrail:
		o.cycle(i)
	case unvisited:
		o.state[i], o.trail = onTrail, append(o.trail, i)
		for _, before := range o.before(i) {
			o.visit(before)
		}
		o.state[i], o.trail = visited, o.trail[:len(o.trail)-1]
	}
}

func (o *taskOrder) before(i int) (tasks []int) {
	if o.tasks[i].After == nil && i > 0 {
		return []int{i - 1}
	}
	for j, id := range o.tasks[i].After {
		if task := o.ids[id]; task != nil {
			tasks = append(tasks, task.index)
		} else {
			o.fault(o.at.item(i).key("after").item(j), "the playbook has no task %s%s", quote(id), o.suggest(id, maps.Keys(o.ids)))
		}
	}
	return tasks
}

func (o *taskOrder) cycle(i int) {
	if o.faults.full() {
		return
	}
	var ids []string
	for _, task := range o.trail[slices.Index(o.trail, i):] {
		ids = append(ids, quote(o.tasks[task].ID))
		if len(ids) == 10 {
			ids[9] = "..."
			break
		}
	}
	o.fault(o.at.item(i).key("after"), "the tasks form a cycle: %s comes after %s",
		strings.Join(ids, " comes after "), ids[0])
}
