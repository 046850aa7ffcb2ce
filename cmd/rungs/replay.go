package main

import (
	"cmp"
	"context"
	"flag"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/rungs/rungs/record"
)

var replayCommand = command{
	name: "replay", operands: "POLICY [FILE...]",
	summary: "list the recorded verdicts that a policy's rules would change",
	help: `Replay reads records or whole decisions from the files or standard input, judges
each action by the rules of POLICY at the record's own time, and lists the
verdicts that would change, by rule. Guards and facts are taken as recorded.

  rungs decide -whole old.yaml < actions.jsonl | rungs replay new.yaml

Records need their whole actions. Those that lack something are counted apart,
with the cause. It exits with 0 only if the rules are known to change nothing.`,
	define: func(flags *flag.FlagSet) runFunc {
		var b builtins
		b.define(flags)
		return func(ctx context.Context, c *console, operands []string) error { return replay(ctx, c, b, operands) }
	},
}

func replay(ctx context.Context, c *console, b builtins, operands []string) error {
	if len(operands) == 0 {
		return usageError("name a policy")
	}
	p, err := c.loadPolicy(ctx, operands[0])
	if err != nil {
		return err
	}
	j, err := newJudge(p, b)
	if err != nil {
		return err
	}
	changed, apart, unchanged := groups{}, groups{}, 0
	err = eachEntry(c, operands[1:], func(e entry) {
		if e.isEvent() {
			return
		}
		var old *record.Record
		if e.err == nil {
			old, e.err = e.sealed.Open()
		}
		if e.err != nil {
			apart.add("the entry cannot be read", fmt.Sprintf("%s: %v", e.place, e.err))
			return
		}
		j.guarded = j.guarded || len(old.Guards) > 0
		which := fmt.Sprintf("%s: %s %s %.80q", e.place, oneLine(old.ID), old.Time.Format(time.RFC3339), old.Action)
		switch now, lacks := j.rejudge(ctx, old); {
		case lacks != "":
			apart.add(lacks, which)
		case now.Verdict != old.Verdict:
			changed.add(change(old.Outcome, now), which)
		default:
			unchanged++
		}
	})
	if err != nil {
		return err
	}
	changed.print(c, "Would change:", len(changed.all()))
	apart.print(c, "Not replayed:", examplesShown)
	if j.guarded {
		c.say("Guards are not replayed: each is taken as recorded, and one that never ran may yet object.")
	}
	if j.facts.usedEvidence {
		c.say("Facts from earlier actions are taken as recorded, so a change to their evidence shows nothing.")
	}
	c.say("%d would change, %d unchanged, %d not replayed", len(changed.all()), unchanged, len(apart.all()))
	if len(changed)+len(apart) > 0 || unchanged == 0 {
		return errFound
	}
	return nil
}

const examplesShown = 5

// change names the rule behind the stricter of the two verdicts.
func change(old, now record.Outcome) string {
	text := fmt.Sprintf("%s -> %s", old.Verdict, now.Verdict)
	switch {
	case strictness(now.Verdict) < strictness(old.Verdict):
		return fmt.Sprintf("%s: %s, as it no longer applies", ground(old), text)
	case len(now.Questions) > 0:
		text += ", until the agent answers its question"
	case len(now.RequiredContext) > 0:
		text += ", for lack of " + now.RequiredContext[0].Path
	}
	return ground(now) + ": " + text
}

func ground(o record.Outcome) string {
	if o.Rule == "" && o.Phase == 1 {
		return "(the shape check)"
	}
	return cmp.Or(o.Rule, "(the default)")
}

func strictness(v record.Verdict) int {
	return slices.Index([]record.Verdict{record.Allowed, record.ApprovalRequired, record.Blocked}, v)
}

// groups holds records under their headings.
type groups map[string][]string

func (g groups) add(heading, item string) { g[heading] = append(g[heading], item) }

func (g groups) all() []string { return slices.Concat(slices.Collect(maps.Values(g))...) }

// print lists up to limit records of each group.
func (g groups) print(c *console, title string, limit int) {
	if len(g) > 0 {
		c.say("%s", title)
	}
	for _, heading := range slices.Sorted(maps.Keys(g)) {
		items := g[heading]
		c.say("  %s (%d)\n    %s", oneLine(heading), len(items), strings.Join(items[:min(limit, len(items))], "\n    "))
		if len(items) > limit {
			c.say("    and %d more", len(items)-limit)
		}
	}
}
