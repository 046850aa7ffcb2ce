package main

import (
	"context"
	"fmt"
	"runtime"
	"strings"
	"time"

	"github.com/rungs/rungs/ladder"
	"github.com/rungs/rungs/record"
)

// growth times, at two sizes, decisions whose cost could grow faster than their job.
func growth() {
	for _, job := range []struct {
		name         string
		small, large int
		prepare      func(n int) func(int)
	}{
		{"n holding rules on 1,000 effects", 100, 1000, holdsOnEffects},
		{"n overrides of a rule, all for others", 20, 2000, othersOverrides},
		{"a sensitive list beside another, of n items each", 1000, 10_000, twoLists},
	} {
		small, large := job.prepare(job.small), job.prepare(job.large)
		times := race(small, large)
		fmt.Printf("%s: %.0f µs and %.0f kB at %d; %.0f µs and %.0f kB at %d\n",
			job.name, times[0], allocated(small)/1e3, job.small, times[1], allocated(large)/1e3, job.large)
	}
}

// allocated returns the bytes that a call takes when no buffer is left from another.
func allocated(f func(int)) float64 {
	var before, after runtime.MemStats
	liveHeap()
	runtime.ReadMemStats(&before)
	f(0)
	runtime.ReadMemStats(&after)
	return float64(after.TotalAlloc - before.TotalAlloc)
}

func expecting(verdict record.Verdict, engine *ladder.Engine, args map[string]any) func(int) {
	action := ladder.Action{Principal: ladder.Principal{ID: "agent"}, Name: "act", Args: args}
	return func(int) {
		if d := must(engine.Decide(context.Background(), action)); d.Verdict != verdict {
			panic(d.Reason)
		}
	}
}

func holdsOnEffects(n int) func(int) {
	var seen ladder.Observation
	for i := range 1000 {
		seen.Effects = append(seen.Effects, ladder.Effect{Kind: "write", Resource: fmt.Sprint("/data/", i)})
	}
	var policy strings.Builder
	policy.WriteString("zone: bench\npolicies:\n  - id: p\n    rules:\n")
	for i := range n {
		fmt.Fprintf(&policy, "      - {id: r%d, statement: Rule %[1]d holds., severity: require_approval, kinds: [write]}\n", i)
	}
	observer := ladder.ObserverFunc(func(context.Context, ladder.Action) (ladder.Observation, error) { return seen, nil })
	return expecting(ladder.ApprovalRequired, loadRungs([]byte(policy.String()), ladder.WithObserver(observer)), nil)
}

func othersOverrides(n int) func(int) {
	engine := loadRungs([]byte("{zone: bench, policies: [{id: p, rules: [{id: r, statement: S., severity: hard_block, derogation_allowed: true}]}]}"))
	for i := range n {
		must(engine.Override(context.Background(), ladder.Override{Rules: []string{"r"}, Principal: fmt.Sprint("other-", i), For: time.Hour, By: "lead", Reason: "R."}))
	}
	return expecting(ladder.Blocked, engine, nil)
}

func twoLists(n int) func(int) {
	var cards, notes []any
	for i := range n {
		cards, notes = append(cards, fmt.Sprint("4111-", 1_000_000+i)), append(notes, fmt.Sprint("note number ", i))
	}
	engine := loadRungs([]byte("{zone: bench, default: allow, actions: {act: {args: {cards: {type: list, sensitive: true}}}}}"),
		ladder.WithDigestKey([]byte("sixteen bytes or more")), ladder.WithWholeActions())
	return expecting(ladder.Allowed, engine, map[string]any{"cards": cards, "notes": notes})
}
