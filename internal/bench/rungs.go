package main

import (
	"context"
	"fmt"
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
		if r.needle != "" {
			fmt.Fprintf(&b, "when: 'args.text.contains(%q)'}\n", r.needle)
			continue
		}
		test := fmt.Sprintf("args.path.startsWith(%q)", r.prefix)
		if r.prefix == "" {
			test = fmt.Sprintf("args.channel in [%s]", quoted(r.channels))
		}
		fmt.Fprintf(&b, "actions: [%s], targets: [%s], scope: {region: %s, tier: %s}, when: 'args.amount > %d && %s'}\n",
			r.action, r.role, r.region, r.tier, r.above, test)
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

// rungsDecider takes an engine's Decide or Preview.
func rungsDecider(w workload, ask func(context.Context, ladder.Action) (ladder.Decision, error)) decider {
	ctx, actions := context.Background(), rungsActions(w)
	return func(i int) bool { return must(ask(ctx, actions[i])).Verdict == ladder.Allowed }
}
