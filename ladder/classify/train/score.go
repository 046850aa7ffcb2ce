package main

import (
	"slices"
	"strings"

	"github.com/rungs/rungs/ladder/classify/internal/model"
	"github.com/rungs/rungs/record"
)

// A trial is a tool, and the guesses made without its server in training.
type trial struct {
	mcpTool
	// whole saw everything; bare saw no description, as in a hook.
	whole, bare string
}

// crossValidate leaves out one server at a time. Every tool is tried once.
func crossValidate(data dataset) []trial {
	weights := map[string]model.Weights{}
	var trials []trial
	for _, tool := range data.tools {
		w, ok := weights[tool.Server]
		if !ok {
			w = train(data.without(tool.Server))
			weights[tool.Server] = w
		}
		bare := tool.action()
		bare.Description = ""
		trials = append(trials, trial{tool, w.Guess(tool.action()), w.Guess(bare)})
	}
	return trials
}

// plainVerbs is the yardstick: the first word of the name that is in a short
// list decides.
func plainVerbs(name string) string {
	lists := []struct{ kind, verbs string }{
		{record.Read, "get list read search find fetch show view describe query check count"},
		{record.Write, "create add update edit set put write send move start stop run"},
		{record.Delete, "delete remove drop clear destroy purge"},
	}
	for _, word := range model.NameWords(name) {
		for _, list := range lists {
			if slices.Contains(strings.Fields(list.verbs), word) {
				return list.kind
			}
		}
	}
	return ""
}

// A tally compares guesses with the authors' read-only hints.
type tally struct {
	tools, guesses, right int
	changing, calledRead  int
}

func count(trials []trial, guess func(trial) string) (t tally) {
	for _, trial := range trials {
		kind := guess(trial)
		t.tools++
		if kind != "" {
			t.guesses++
			if (kind == record.Read) == trial.ReadOnly {
				t.right++
			}
		}
		if !trial.ReadOnly {
			t.changing++
			if kind == record.Read {
				t.calledRead++
			}
		}
	}
	return t
}
