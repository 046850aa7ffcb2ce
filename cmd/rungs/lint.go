package main

import (
	"context"
	"errors"
	"flag"
	"maps"
	"slices"
	"strings"

	"github.com/rungs/rungs/internal/compiled"
	"github.com/rungs/rungs/internal/disk"
	"github.com/rungs/rungs/ladder"
	"github.com/rungs/rungs/ladder/policy"
)

var lintCommand = command{
	name: "lint", operands: "POLICY...",
	summary: "report a policy's faults, and what it needs from its host",
	help: `Lint loads each policy and prints every fault with its place. For a policy that
loads, it warns of what can never apply, and lists what the host must give it.
It exits with 1 if a policy is faulty.`,
	define: func(flags *flag.FlagSet) runFunc {
		strict := flags.Bool("strict", false, "also exit with 1 if there is a warning")
		return func(ctx context.Context, c *console, files []string) error { return lint(ctx, c, files, *strict) }
	},
}

func lint(ctx context.Context, c *console, files []string, strict bool) error {
	if len(files) == 0 {
		return usageError("name a policy")
	}
	var found error
	for _, file := range files {
		p, err := disk.LoadPolicy(ctx, file)
		if faults, faulty := errors.AsType[policy.Faults](err); faulty {
			c.say("%s\n%s: %s", faults, file, count(len(faults), "fault"))
			found = errFound
			continue
		}
		if err == nil {
			err = describe(c, file, p)
		}
		if err != nil {
			return err
		}
		if strict && len(p.Warnings()) > 0 {
			found = errFound
		}
	}
	return found
}

func describe(c *console, file string, p *ladder.Policy) error {
	doc, err := readDocument(p)
	if err != nil {
		return err
	}
	for _, warning := range p.Warnings() {
		warning.Message = "warning: " + warning.Message
		c.say("%s", disk.Shorten(warning.String()))
	}
	places, _ := doc.guards()
	c.say("%s: ok: zone %s, %s, %s, %s", file, oneLine(p.Zone()),
		count(len(slices.Collect(doc.rules())), "rule"), count(len(places), "guard"), count(len(p.Warnings()), "warning"))
	if needs := hostNeeds(p, doc); len(needs) > 0 {
		c.say("It needs from its host:\n  %s", strings.Join(needs, "\n  "))
	}
	return nil
}

func hostNeeds(p *ladder.Policy, doc *document) (lines []string) {
	add := func(what string, names []string) {
		if len(names) > 0 {
			lines = append(lines, what+": "+oneLine(strings.Join(names, ", ")))
		}
	}
	var supplied, drawn []string
	for _, name := range slices.Sorted(maps.Keys(doc.Facts)) {
		if fact := doc.Facts[name]; drawsOnResults(fact) {
			drawn = append(drawn, name)
		} else if fact.Ask == "" && len(fact.Evidence) == 0 {
			supplied = append(supplied, name)
		}
	}
	needs := compiled.Of(p).Guards.Needs()
	add("WithCheck, for the functions", needs.Checks)
	add("WithUpdate, for the functions", needs.Updates)
	add("WithSmart, for the functions", needs.Models)
	add("WithStore, for the budgets", needs.Durable)
	add("WithDigestKey, for the sensitive arguments", needs.Sensitive)
	if ladder.Needs(p).Observer {
		lines = append(lines, "WithObserver, since it reads effects")
	}
	add("in each action, the scope", slices.Sorted(maps.Keys(doc.Scope)))
	add("in each action that they apply to, the facts", supplied)
	add("calls to Report, for the evidence of", drawn)
	add("calls to Report, for the playbooks", slices.Sorted(maps.Keys(doc.Playbooks)))
	return lines
}
