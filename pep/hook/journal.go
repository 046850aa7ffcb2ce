package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/rungs/rungs/ladder"
	"github.com/rungs/rungs/record"
)

func journal(ctx context.Context, line *commandLine, out io.Writer) error {
	var q ladder.Query
	count := line.Int("n", 20, "how many of the latest entries to list")
	line.StringVar((*string)(&q.Verdict), "verdict", "", "list only the decisions with this `verdict`: allowed, blocked or approval_required")
	asJSON := line.Bool("json", false, "print each entry whole, as a line of JSON")
	operands, err := line.parse(1)
	switch {
	case err != nil:
		return err
	case *count < 1:
		return errors.New("-n must be at least 1")
	case !slices.Contains([]record.Verdict{"", ladder.Allowed, ladder.Blocked, ladder.ApprovalRequired}, q.Verdict):
		return errors.New("-verdict must be allowed, blocked or approval_required")
	}
	q.ID = cmp.Or(operands...)
	h, err := openExisting(ctx, line)
	if err != nil {
		return err
	}
	defer h.store.Close()
	entries, err := latest(ctx, h.engine, q, *count)
	if err != nil {
		return err
	}
	if q.ID != "" && len(entries) == 0 {
		return fmt.Errorf("the journal has no entry %s", q.ID)
	}
	var faults []error
	for _, entry := range slices.Backward(entries) {
		switch {
		case *asJSON:
			say(out, "%s", jsonText(entry))
		case q.ID != "":
			prose, err := record.Explain(entry)
			fmt.Fprint(out, prose)
			faults = append(faults, err)
		default:
			faults = append(faults, summarize(out, entry))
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

func summarize(out io.Writer, entry record.Sealed) error {
	show := func(at time.Time, id string, words ...string) {
		words = slices.DeleteFunc(words, func(word string) bool { return word == "" })
		say(out, "%s  %s  %s", at.Local().Format(time.DateTime), id, strings.Join(words, "  "))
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
	var touched []string
	for _, effect := range r.Effects {
		touched = append(touched, cmp.Or(effect.Resource, effect.Program))
	}
	what := shorten(strings.TrimSpace(r.Action+" "+strings.Join(slices.Compact(touched), " ")), 100)
	show(r.Time, r.ID, string(r.Verdict), r.Principal, what, r.Rule)
	return nil
}
