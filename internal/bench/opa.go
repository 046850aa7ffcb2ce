package main

import (
	"context"
	"fmt"
	"strings"

	"github.com/open-policy-agent/opa/v1/ast"
	"github.com/open-policy-agent/opa/v1/metrics"
	"github.com/open-policy-agent/opa/v1/rego"
)

// opaSource compares fields of the input with constants, which is the form that
// OPA's rule index takes.
func opaSource(w workload) string {
	var b strings.Builder
	b.WriteString("package bench\n\ndefault allow := false\n\nallow if {\n\tpermit\n\tnot forbid\n}\n\n")
	for _, r := range w.rules {
		effect := "permit"
		if r.blocks {
			effect = "forbid"
		}
		when := r.condition(dialect{"contains(input.text, %q)", "input.amount > %d; %s", "startswith(input.path, %q)", "contains(input.path, %q)", "input.channel in {%s}"})
		fmt.Fprintf(&b, "%s if { input.action == %q; input.region == %q; input.tier == %q; input.role == %q; %s }\n",
			effect, r.action, r.region, r.tier, r.role, when)
	}
	return b.String()
}

func loadOPA(source string) rego.PreparedEvalQuery {
	return must(rego.New(rego.Query("data.bench.allow"), rego.Module("bench.rego", source)).PrepareForEval(context.Background()))
}

// opaDeciders returns the prepared query without OPA's metrics, and with them,
// which is its default.
func opaDeciders(w workload) (tuned, plain decider) {
	ctx, query := context.Background(), loadOPA(opaSource(w))
	var options [][]rego.EvalOption
	for _, q := range w.requests {
		input := must(ast.InterfaceToValue(opaInput(q)))
		options = append(options, []rego.EvalOption{rego.EvalParsedInput(input), rego.EvalMetrics(metrics.NoOp())})
	}
	return func(i int) bool { return must(query.Eval(ctx, options[i]...)).Allowed() },
		func(i int) bool { return must(query.Eval(ctx, options[i][:1]...)).Allowed() }
}

func opaInput(q request) map[string]any {
	return map[string]any{
		"action": q.action, "region": q.region, "tier": q.tier, "role": q.role,
		"amount": q.amount, "path": q.path, "channel": q.channel, "text": q.text,
	}
}
