package main

import (
	"fmt"
	"strings"

	"github.com/cedar-policy/cedar-go"
)

func cedarSource(w workload) []byte {
	var b strings.Builder
	for _, r := range w.rules {
		effect := "permit"
		if r.blocks {
			effect = "forbid"
		}
		when := r.condition(dialect{
			`context.text like "*%s*"`, "context.amount > %d && %s", `context.path like "%s*"`, `context.path like "*%s*"`, "[%s].contains(context.channel)",
		})
		fmt.Fprintf(&b, "%s(principal in Role::%q, action == Action::%q, resource) when { context.region == %q && context.tier == %q && %s };\n",
			effect, r.role, r.action, r.region, r.tier, when)
	}
	return []byte(b.String())
}

func cedarDecider(w workload) decider {
	policies := must(cedar.NewPolicySetFromBytes("bench.cedar", cedarSource(w)))
	entities := cedar.EntityMap{}
	var requests []cedar.Request
	for _, q := range w.requests {
		user := cedar.NewEntityUID("User", cedar.String(q.user+q.role))
		entities[user] = cedar.Entity{UID: user, Parents: cedar.NewEntityUIDSet(cedar.NewEntityUID("Role", cedar.String(q.role)))}
		requests = append(requests, cedar.Request{
			Principal: user, Action: cedar.NewEntityUID("Action", cedar.String(q.action)), Resource: cedar.NewEntityUID("Thing", "thing"),
			Context: cedar.NewRecord(cedar.RecordMap{
				"region": cedar.String(q.region), "tier": cedar.String(q.tier), "amount": cedar.Long(q.amount),
				"path": cedar.String(q.path), "channel": cedar.String(q.channel), "text": cedar.String(q.text),
			}),
		})
	}
	return func(i int) bool {
		decision, diagnostic := cedar.Authorize(policies, entities, requests[i])
		if len(diagnostic.Errors) > 0 {
			panic(diagnostic.Errors[0].String())
		}
		return decision == cedar.Allow
	}
}
