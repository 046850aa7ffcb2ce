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
		if r.needle != "" {
			fmt.Fprintf(&b, "%s if contains(input.text, %q)\n", effect, r.needle)
			continue
		}
		test := fmt.Sprintf("startswith(input.path, %q)", r.prefix)
		if r.prefix == "" {
			test = fmt.Sprintf("input.channel in {%s}", quoted(r.channels))
		}
		fmt.Fprintf(&b, "%s if { input.action == %q; input.region == %q; input.tier == %q; input.role == %q; input.amount > %d; %s }\n",
			effect, r.action, r.region, r.tier, r.role, r.above, test)
	}
	return b.String()
}

func loadOPA(source string) rego.PreparedEvalQuery {
	return must(rego.New(rego.Query("data.bench.allow"), rego.Module("bench.rego", source)).PrepareForEval(context.Background()))
}

func opaDecider(w workload) decider {
	ctx, query := context.Background(), loadOPA(opaSource(w))
	var options [][]rego.EvalOption
	for _, q := range w.requests {
		input := must(ast.InterfaceToValue(map[string]any{
			"action": q.action, "region": q.region, "tier": q.tier, "role": q.role,
			"amount": q.amount, "path": q.path, "channel": q.channel, "text": q.text,
		}))
		options = append(options, []rego.EvalOption{rego.EvalParsedInput(input), rego.EvalMetrics(metrics.NoOp())})
	}
	return func(i int) bool { return must(query.Eval(ctx, options[i]...)).Allowed() }
}
