package main

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"strings"

	"github.com/rungs/rungs/ladder"
)

func rungsSource(w workload) []byte {
	var b strings.Builder
	b.WriteString("zone: bench\nscope: {region: [region0, region1, region2, region3], tier: [tier0, tier1, tier2]}\ntargets:\n")
	for i := range roles {
		fmt.Fprintf(&b, "  role%d: {roles: [role%[1]d]}\n", i)
	}
	b.WriteString("policies:\n  - id: bench\n    rules:\n")
	for _, r := range w.rules {
		severity := "allow"
		if r.blocks {
			severity = "hard_block"
		}
		fmt.Fprintf(&b, "      - {id: %s, statement: The %[1]s applies to this request., severity: %s, ", r.id, severity)
		when := r.condition(dialect{"args.text.contains(%q)", "args.amount > %d && %s", "args.path.startsWith(%q)", "args.path.contains(%q)", "args.channel in [%s]"})
		fmt.Fprintf(&b, "actions: [%s], targets: [%s], scope: {region: %s, tier: %s}, when: '%s'}\n", r.action, r.role, r.region, r.tier, when)
	}
	return []byte(b.String())
}

func loadRungs(source []byte, options ...ladder.Option) *ladder.Engine {
	return must(ladder.New(must(ladder.Parse(source)), options...))
}

func rungsActions(w workload) (actions []ladder.Action) {
	for _, q := range w.requests {
		a := ladder.Action{
			Principal: ladder.Principal{ID: q.user, Roles: []string{q.role}},
			Name:      q.action,
			Scope:     map[string]string{"region": q.region, "tier": q.tier},
			Args:      map[string]any{"amount": q.amount, "path": q.path, "channel": q.channel},
		}
		if q.text != "" {
			a.Args = map[string]any{"text": q.text}
		}
		actions = append(actions, a)
	}
	return actions
}

// rungsDeciders returns Decide and Preview on one engine.
func rungsDeciders(w workload, options ...ladder.Option) (decide, preview decider) {
	ctx, engine, actions := context.Background(), loadRungs(rungsSource(w), options...), rungsActions(w)
	decide = func(i int) bool {
		d, err := engine.Decide(ctx, actions[i])
		return must(d.Verdict, err) == ladder.Allowed
	}
	preview = func(i int) bool {
		d, err := engine.Preview(ctx, actions[i])
		return must(d.Verdict, err) == ladder.Allowed
	}
	return decide, preview
}

// recordFloor is what no engine with this record can avoid, by the standard
// library alone: it copies the arguments, hashes the action and the record, and
// keeps the record. It decides nothing, and its bytes were written beforehand.
func recordFloor(w workload) func(int) {
	engine, actions := loadRungs(rungsSource(w)), rungsActions(w)
	var calls, records [][]byte
	for _, a := range actions {
		calls = append(calls, must(json.Marshal(a.Args)))
		records = append(records, []byte(must(engine.Decide(context.Background(), a)).Record))
	}
	const unhashed = len(`,"normative_hash":"sha256:","signed_verdict":""`) + 2*sha256.Size
	kept := make([]string, 10_000)
	return func(call int) {
		i := call % requestCount
		actions[i].Args = maps.Clone(actions[i].Args)
		sha256.Sum256(calls[i])
		sha256.Sum256(records[i][unhashed:])
		kept[call%len(kept)] = string(records[i])
	}
}
