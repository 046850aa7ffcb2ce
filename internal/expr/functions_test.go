package expr

import (
	"slices"
	"strings"
	"testing"
)

// Every function is called with every mix of awkward arguments.
func TestNoFunctionPanicsOrQuotesAValue(t *testing.T) {
	in := sampleInput()
	in.Args["percent"], in.Args["precision"], in.Args["empty"] = secret+"%", "%.", array{}
	in.Effect.Unreadable = effectFields["flags"].bit
	env := NewEnv(nil)
	var values []value
	for src := range strings.FieldsSeq(`args.x args.n args.min args.max args.wide args.half args.bad args.percent args.precision
		args.empty args.mixed args.holed args.keyed args.?x args.?text now duration("1h") b"\xff" effect effect.flags true
		ip("::1") cidr("::1/8") url("/a?b") [type(1)]`) {
		x, err := env.Value(src, InRule)
		if err != nil {
			t.Fatal(err)
		}
		values = append(values, x.start(in).eval(x.tree()))
	}
	var try func(n *node, o overload, args []value)
	try = func(n *node, o overload, args []value) {
		if len(args) < len(o.params) {
			for _, v := range values {
				if len(o.params) <= 2 || kindOf(v.v)&o.params[len(args)] != 0 {
					try(n, o, append(args, v))
				}
			}
			return
		}
		n.args = nil
		for _, arg := range args {
			n.args = append(n.args, arg.from.root())
		}
		result := (&run{in: in, maxCost: maxCost}).apply(n, args)
		if text := outcome(Result{Doubt: result.doubt()}); strings.Contains(text, secret) {
			t.Errorf("%s quotes a value: %s", n.name, text)
		}
		if result.doubt() == nil && kindOf(result.v) == nullKind {
			t.Errorf("%s gives a %T", n, result.v)
		}
	}
	for _, name := range slices.Compact(slices.Sorted(slices.Values(functionNames()))) {
		for _, o := range overloadsOf(name) {
			n := newNode(opCall, 0)
			n.name, n.method, n.overloads = name, o.method, overloadsOf(name)
			try(n, o, nil)
		}
	}
}
