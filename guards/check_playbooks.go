package guards

import (
	"maps"
	"slices"
	"strings"

	"github.com/rungs/rungs/internal/check"
	"github.com/rungs/rungs/internal/star"
)

func (c checker) tasks(tasks []Task, at *check.Place) {
	ids := check.IDs{}
	for i, task := range tasks {
		ids.Add(task.ID, at.Item(i))
		check.Unpadded(task.Action, at.Item(i).Key("action"))
		if star.IsPattern(task.Action) {
			at.Item(i).Key("action").Fault("a task names one action, so %s cannot have *", check.Quote(task.Action))
		}
		c.guards(task.Guards, task.Action, at.Item(i))
	}
	checkOrder(tasks, ids, at)
}

// checkOrder follows what each task comes after, and reports the cycles.
func checkOrder(tasks []Task, ids check.IDs, at *check.Place) {
	// trail is the ids of the tasks that are being visited, and depth where each is on it.
	var trail []string
	depth, done := map[int]int{}, map[int]bool{}
	var visit func(i int)
	visit = func(i int) {
		if done[i] {
			return
		}
		if start, onTrail := depth[i]; onTrail {
			reportCycle(trail[start:], at.Item(i).Key("after"))
			return
		}
		depth[i], trail = len(trail), append(trail, check.Quote(tasks[i].ID))
		if tasks[i].After == nil && i > 0 {
			visit(i - 1)
		}
		for j, id := range tasks[i].After {
			if before := ids[id]; before != nil {
				visit(before.Index)
			} else {
				at.Item(i).Key("after").Item(j).Fault("the playbook has no task %s%s", check.Quote(id), at.File.Suggest(id, maps.Keys(ids)))
			}
		}
		done[i], trail = true, trail[:len(trail)-1]
	}
	for i := range tasks {
		visit(i)
	}
}

func reportCycle(ids []string, at *check.Place) {
	if len(ids) >= 10 {
		ids = append(slices.Clone(ids[:9]), "...")
	}
	at.Fault("the tasks form a cycle: %s comes after %s", strings.Join(ids, " comes after "), ids[0])
}
