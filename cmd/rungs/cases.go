package main

import (
	"context"
	"flag"

	"github.com/rungs/rungs/ladder/laddertest"
)

var testCommand = command{
	name: "test", operands: "[-cover] [-v] FILE...",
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
	var options []laddertest.Option
	covered := newCoverage()
	if t.cover {
		options = append(options, laddertest.OnDecision(covered.add))
	}
	for _, file := range files {
		results, err := laddertest.Run(ctx, disk{}, onDisk(file), options...)
		if err != nil {
			t.failed++
			c.say("FAIL %s\n%s", file, shorten(err.Error()))
		}
		t.report(c, results)
	}
	if covered.err != nil {
		return covered.err
	}
	if t.cover {
		covered.report(c)
	}
	if c.say("%d passed, %d failed", t.passed, t.failed); t.failed > 0 {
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
			if t.passed++; t.verbose {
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
			c.say("%s", indent(shorten(failure.Error())))
		}
	}
}
