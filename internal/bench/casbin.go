package main

import (
	"strconv"
	"strings"

	"github.com/casbin/casbin/v2"
	"github.com/casbin/casbin/v2/model"
)

// The conditions are columns and functions, which Casbin runs faster than eval().
const casbinModel = `
[request_definition]
r = act, region, tier, role, amount, path, channel, text
[policy_definition]
p = act, region, tier, role, above, prefix, part, channels, needle, eft
[policy_effect]
e = some(where (p.eft == allow)) && !some(where (p.eft == deny))
[matchers]
m = r.act == p.act && r.region == p.region && r.tier == p.tier && r.role == p.role && `

const (
	casbinScoped = "above(r.amount, p.above) && (p.prefix != '' && hasPrefix(r.path, p.prefix) || has(p.channels, r.channel))"
	casbinPaired = "above(r.amount, p.above) && has(r.path, p.part)"
	casbinFlat   = "has(r.text, p.needle)"
)

func casbinDecider(w workload) decider {
	matcher := casbinScoped
	if w.rules[0].needle != "" {
		matcher = casbinFlat
	} else if w.rules[0].part != "" {
		matcher = casbinPaired
	}
	enforcer := must(casbin.NewEnforcer(must(model.NewModelFromString(casbinModel + matcher))))
	for name, test := range map[string]func(a, b string) bool{
		"has": strings.Contains, "hasPrefix": strings.HasPrefix,
		"above": func(a, b string) bool { return must(strconv.Atoi(a)) > must(strconv.Atoi(b)) },
	} {
		enforcer.AddFunction(name, func(args ...any) (any, error) { return test(args[0].(string), args[1].(string)), nil })
	}
	for _, r := range w.rules {
		effect := "allow"
		if r.blocks {
			effect = "deny"
		}
		must(enforcer.AddPolicy(r.action, r.region, r.tier, r.role, strconv.Itoa(r.above), r.prefix, r.part, strings.Join(r.channels, " "), r.needle, effect))
	}
	var requests [][]any
	for _, q := range w.requests {
		requests = append(requests, []any{q.action, q.region, q.tier, q.role, strconv.Itoa(q.amount), q.path, q.channel, q.text})
	}
	return func(i int) bool { return must(enforcer.Enforce(requests[i]...)) }
}
