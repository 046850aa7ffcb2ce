package main

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/rungs/rungs/internal/printable"
	"github.com/rungs/rungs/ladder"
	"github.com/rungs/rungs/record"
)

var journalCommand = command{
	name: "journal", operands: "[ID]", summary: "list the latest decisions and events, or explain one",
	help: "Journal lists the latest entries of the policy's zone, oldest first. Given an id, it tells that entry in prose.",
	define: func(flags *flag.FlagSet) runFunc {
		var q ladder.Query
		flags.IntVar(&q.Limit, "n", 20, "how many of the latest entries to list")
		flags.StringVar((*string)(&q.Verdict), "verdict", "", "list only the decisions with this `verdict`: allowed, blocked or approval_required")
		asJSON := flags.Bool("json", false, "print each entry whole, as a line of JSON")
		return withExport(flags, onStore(flags, func(ctx context.Context, c *console, engine *ladder.Engine, ids []string) error {
			switch {
			case len(ids) > 1:
				return usageError("give at most one id")
			case q.Limit < 1:
				return usageError("-n must be at least 1")
			case q.Verdict != "" && strictness(q.Verdict) < 0:
				return usageError("-verdict must be allowed, blocked or approval_required")
			}
			q.ID = cmp.Or(ids...)
			return journal(ctx, c, engine, q, *asJSON)
		}))
	},
}

func journal(ctx context.Context, c *console, engine *ladder.Engine, q ladder.Query, asJSON bool) error {
	entries, err := latest(ctx, engine, q, q.Limit)
	if err != nil {
		return err
	}
	if q.ID != "" && len(entries) == 0 {
		return fmt.Errorf("the journal has no entry %s", q.ID)
	}
	var faults []error
	for _, entry := range slices.Backward(entries) {
		switch {
		case asJSON:
			c.line("%s", jsonText(entry))
		case q.ID != "":
			prose, err := record.Explain(entry)
			c.say("%s", strings.TrimRight(prose, "\n"))
			faults = append(faults, err)
		default:
			faults = append(faults, summarize(c, entry))
		}
	}
	return errors.Join(faults...)
}

func latest(ctx context.Context, engine *ladder.Engine, q ladder.Query, count int) (entries []record.Sealed, err error) {
	for {
		q.Limit = count - len(entries)
		page, err := engine.Journal(ctx, q)
		entries, q.Cursor = append(entries, page.Records...), page.Cursor
		if err != nil || q.Cursor == "" || len(entries) >= count {
			return entries, err
		}
	}
}

func summarize(c *console, entry record.Sealed) error {
	show := func(at time.Time, id string, words ...string) {
		words = slices.DeleteFunc(words, func(word string) bool { return word == "" })
		c.line("%s  %s  %s", at.Local().Format(time.DateTime), id, strings.Join(words, "  "))
	}
	if entry.Kind() != record.KindDecision {
		e, err := entry.Event()
		if err == nil {
			show(e.Time, e.ID, string(e.Kind), e.Result, e.Subject, e.By)
		}
		return err
	}
	r, err := entry.Open()
	if err != nil {
		return err
	}
	who := r.Principal
	if r.OnBehalfOf != "" {
		who += " for " + r.OnBehalfOf
	}
	show(r.Time, r.ID, string(r.Verdict), who, printable.Shorten(r.Action, lineSize), r.Rule, wouldOf(r.Would))
	if r.WholeAction != nil && len(r.WholeAction.Args) > 0 {
		label, text := "input", jsonText(r.WholeAction.Args)
		if command, ok := r.WholeAction.Args["command"].(string); ok {
			label, text = "command", command
		}
		c.line("    %s: %s", label, printable.Shorten(text, lineSize))
	}
	// Without an Observer, most actions have one effect of which nothing is known.
	if slices.ContainsFunc(r.Effects, func(e record.Touch) bool { return e != record.Touch{Opaque: true} }) {
		c.line("    effects: %s", effectsOf(r.Effects))
	}
	return nil
}

// lineSize bounds a value in the list. The entry itself has all of it.
const lineSize = 400

func wouldOf(would *record.Would) string {
	if would == nil {
		return ""
	}
	verb := "held"
	switch {
	case would.Ask:
		verb = "questioned"
	case would.Verdict == record.Blocked:
		verb = "blocked"
	}
	return fmt.Sprintf("(monitor: %s would have %s it)", cmp.Or(would.Rule, "the default"), verb)
}

// effectsOf puts harms first, so that none is lost among many files.
func effectsOf(effects []record.Touch) string {
	const most = 8
	var harms, rest []string
	for _, e := range effects {
		text := strings.TrimSpace(cmp.Or(e.Kind, "unknown") + " " + printable.Shorten(cmp.Or(e.Resource, e.Program), lineSize/2))
		if e.Opaque {
			text += " (partly unreadable)"
		}
		if e.Harm == "" {
			rest = append(rest, text)
		} else {
			harms = append(harms, text+" ["+strings.TrimSpace(e.Harm+" "+e.System)+"]")
		}
	}
	all := slices.Compact(append(harms, rest...))
	if len(all) > most {
		all = append(all[:most], fmt.Sprintf("and %d more", len(all)-most))
	}
	return strings.Join(all, ", ")
}
