package main

import (
	"cmp"
	"context"
	"flag"
	"strings"

	"github.com/rungs/rungs/record"
)

var explainCommand = command{
	name: "explain", operands: "[FILE...]",
	summary: "tell records in prose",
	help: `Explain reads records, events or whole decisions, one a line or indented, from
the files or standard input, and tells each in English.

  rungs decide shop.yaml < actions.jsonl | rungs explain

It checks each hash but no signature, and exits with 1 if an entry is faulty.`,
	define: func(*flag.FlagSet) runFunc { return explain },
}

func explain(_ context.Context, c *console, files []string) error {
	var found error
	gap := ""
	err := eachEntry(c, files, func(e entry) {
		var prose string
		if e.err == nil {
			prose, e.err = record.Explain(e.sealed)
		}
		if e.err != nil {
			c.note("%s: %v", e.place, e.err)
			found = errFound
			return
		}
		c.say("%s%s", gap, strings.TrimRight(prose, "\n"))
		gap = "\n"
	})
	return cmp.Or(err, found)
}
