package main

import (
	"context"
	"flag"

	"github.com/rungs/rungs/internal/disk"
	"github.com/rungs/rungs/ladder"
	"github.com/rungs/rungs/ladder/laddertest"
)

var testCommand = command{
	name: "test", operands: "FILE...",
	summary: "run case files",
	help: `Test runs case files, and prints each failure with its file and line. It exits
with 1 if a case fails or a file is faulty. A case file looks like this, and
docs/tool.md has the rest:

  policy: shop.yaml
  cases:
    - name: a large refund is blocked
      steps:
        - decide: {name: refund, principal: {id: me}, args: {amount: 900}}
          want: {verdict: blocked, rule: refund-cap}`,
	define: func(flags *flag.FlagSet) runFunc {
		var t tester
		flags.BoolVar(&t.cover, "cover", false, "list the rules and guards that no case made true, and those that none made false")
		flags.BoolVar(&t.verbose, "v", false, "also list the cases that pass")
		return t.run
	},
}

type tester struct {
	cover, verbose bool
	passed, failed int
}

func (t *tester) run(ctx context.Context, c *console, files []string) error {
	if len(files) == 0 {
		return usageError("name a case file")
	}
	covered, warned := newCoverage(), map[string]bool{}
	watch := laddertest.OnDecision(func(p *ladder.Policy, d ladder.Decision) {
		for _, warning := range disk.Warnings(p) {
			if !warned[warning] {
				warned[warning] = true
				c.note("warning: %s", warning)
			}
		}
		if t.cover {
			covered.add(p, d)
		}
	})
	for _, file := range files {
		results, err := laddertest.Run(ctx, disk.FS{}, disk.Name(file), watch)
		if err != nil {
			t.failed++
			c.say("FAIL %s\n%s", file, disk.Shorten(err.Error()))
		}
		t.report(c, results)
	}
	if covered.err != nil {
		return covered.err
	}
	if t.cover {
		covered.report(c)
	}
	c.say("%d passed, %d failed", t.passed, t.failed)
	if t.failed > 0 {
		return errFound
	}
	return nil
}

func (t *tester) report(c *console, results []laddertest.Result) {
	// A policy that does not load fails each case with the same long message.
	const long = 200
	var last string
	for _, result := range results {
		if len(result.Failures) == 0 {
			t.passed++
			if t.verbose {
				c.say("ok   %s", oneLine(result.Name))
			}
			continue
		}
		t.failed++
		c.say("FAIL %s", oneLine(result.Name))
		for _, failure := range result.Failures {
			if failure.Message != last {
				last = failure.Message
			} else if len(last) > long {
				failure.Message = "as above"
			}
			c.say("%s", indent(disk.Shorten(failure.Error())))
		}
	}
}
