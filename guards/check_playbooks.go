package guards

import (
	"maps"
	"strings"

	"github.com/rungs/rungs/internal/check"
	"github.com/rungs/rungs/internal/star"
)

func checkTasks(c *check.Checker, tasks []Task, at *check.Place) {
	order := taskOrder{tasks: tasks, at: at, ids: map[string]int{}, state: make([]visit, len(tasks)), depth: make([]int, len(tasks))}
	group := at.Source.File() + ":" + at.Path()
	for i, task := range tasks {
		c.UniqueID(group, task.ID, at.Item(i))
		if _, repeated := order.ids[task.ID]; !repeated && task.ID != "" {
			order.ids[task.ID] = i
		}
		check.Unpadded(task.Action, at.Item(i).Key("action"))
		if star.IsPattern(task.Action) {
			at.Item(i).Key("action").Fault("a task names one action, so %s cannot have *", check.Quote(task.Action))
		}
		checkGuards(c, task.Guards, task.Action, at.Item(i))
	}
	for i := range tasks {
		order.visit(i)
	}
}

// A taskOrder follows what each task comes after.
type taskOrder struct {
	tasks []Task
	at    *check.Place
	ids   map[string]int
	state []visit
	// trail is the tasks that are being visited, and depth where each is on it.
	trail, depth []int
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
		o.state[i], o.depth[i], o.trail = onTrail, len(o.trail), append(o.trail, i)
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
		if task, known := o.ids[id]; known {
			tasks = append(tasks, task)
		} else {
			o.at.Item(i).Key("after").Item(j).Fault("the playbook has no task %s%s", check.Quote(id), o.at.Source.Suggest(id, maps.Keys(o.ids)))
		}
	}
	return tasks
}

func (o *taskOrder) cycle(i int) {
	var ids []string
	for _, task := range o.trail[o.depth[i]:] {
		ids = append(ids, check.Quote(o.tasks[task].ID))
		if len(ids) == 10 {
			ids[9] = "..."
			break
		}
	}
	o.at.Item(i).Key("after").Fault("the tasks form a cycle: %s comes after %s",
		strings.Join(ids, " comes after "), ids[0])
}
