package expr

import (
	"encoding/json"
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/rungs/rungs/internal/typed"
	"github.com/rungs/rungs/record"
)

// grammar generates conditions of the shapes that the fast path handles, and of their neighbours.
var grammar = map[string][]string{
	"T": {
		"$N $O $N", "$S $O $S", "$P $O $P", "$P == true", "$P", "has($P)", "has($P.a)", "!($T)", "($T) && ($T)", "($T) || ($T)",
		"($T) == ($T)", `$S in ["a", "ab"]`, "$N in [1, 2.5]", `$P in [1, "a"]`, "$P in []", "$S in $W", "$S in $P", "flag",
		"$S.contains($S)", `$S.startsWith("a")`, "$S.endsWith($S)", `glob("a*", $S)`, `glob("**/a*", $S)`, `$S.matches("^a+b")`, `$S.matches("^A")`,
		"effect.recursive", "effect.opaque", "args.?a.orValue(false)", "$W.exists(w, w == $S)", "true", "false",
	},
	"O": {"==", "!=", "<", "<=", ">", ">="},
	"P": {"args.a", "args.b", "args.a.a", "args.b[0]", "facts.a", "facts.a.a", "facts.asked", "params.a", "principal.attrs.a", "alias"},
	"N": {
		"$P", "$P", "1", "2.5", "-1", "9007199254740993", "size($P)", "size($W)", "size($S)", "next",
		"($N + $N)", "($N / $N)", "($P % 2)", "args.?b.orValue(1)", "args.a.?a.orValue(2.5)",
	},
	"S": {
		"$P", "$P", `"a"`, `"ab"`, `"A"`, `""`, "action", "session", "cwd", "principal.id", "scope.a", "kind", "resource", "effect.program",
		"$W[0]", `$W[?1].orValue("a")`, `facts.?asked.orValue("a")`, `args.?a.a.orValue("a")`, `effect.?host.orValue("a")`, "word",
	},
	"W": {"effect.flags", "effect.operands", "principal.roles"},
}

func expand(t *rapid.T, template string) string {
	before, after, found := strings.Cut(template, "$")
	if !found {
		return template
	}
	return before + expand(t, rapid.SampledFrom(grammar[after[:1]]).Draw(t, "rule")) + expand(t, after[1:])
}

func drawInput(t *rapid.T) *Input {
	scalars := array{
		nil, "a", "ab", "A", "/a/../ab", "2026-03-02", "", "é", true, false, 0, 1, int64(-1), 2.5, float32(1), uint64(math.MaxUint64), math.NaN(), noon,
		json.Number("1.0"), json.Number("9007199254740993"), json.Number("1e30"), json.Number("1e999"), 9007199254740992.0,
	}
	scalar := func() any { return rapid.SampledFrom(scalars).Draw(t, "scalar") }
	value := func() any {
		return rapid.SampledFrom(array{scalar(), scalar(), object{"a": scalar()}, array{scalar(), "a"}, array{}}).Draw(t, "value")
	}
	texts := rapid.SampledFrom([]string{"", "a", "ab", "Ab"})
	text := func() string { return texts.Draw(t, "text") }
	words := func() []string { return rapid.SliceOfN(texts, 0, 3).Draw(t, "words") }
	in := &Input{
		Action: &record.Action{
			Name: text(), Session: text(), Cwd: text(), Scope: map[string]string{text(): text()},
			Principal: record.Principal{ID: text(), Roles: words(), Attrs: object{"a": value()}},
		},
		Args: object{"a": value(), "b": value()}, Facts: object{"a": value()}, Params: object{"a": value()},
		Effect: &Effect{Effect: record.Effect{
			Kind: text(), Resource: text(), Program: text(), Flags: words(), Operands: words(), PlacedOperands: 1,
			Recursive: rapid.Bool().Draw(t, "recursive"),
		}},
	}
	if rapid.Bool().Draw(t, "cached") {
		in.Cache = &ArgCache{}
	}
	if rapid.Bool().Draw(t, "declared") {
		in.ArgShapes = typed.Shapes{"a": {Type: rapid.SampledFrom([]record.Type{record.TypeEmail, record.TypePath}).Draw(t, "type")}}
		in.Args = in.ArgShapes.ForConditions(in.Args)
	}
	if rapid.Bool().Draw(t, "unusual") {
		in.Absent = factSource{}
		in.Effect.Unreadable = record.Fields(rapid.Uint16Max(uint16(record.AllFields)).Draw(t, "unreadable"))
		in.Effect.NoResource = rapid.SampledFrom([]*Doubt{nil, {Missing: []string{"args.db"}}}).Draw(t, "resource")
	}
	return in
}

func TestFastPathAgreesWithPlain(t *testing.T) {
	env := NewEnv(map[string]string{"flag": "args.a == args.b", "alias": "args.b", "next": "args.a + 1", "word": `args.?b.orValue("a")`})
	var inputs []*Input
	for seed := range 100 {
		inputs = append(inputs, rapid.Custom(drawInput).Example(seed))
	}
	sources := rapid.Custom(func(t *rapid.T) string { return expand(t, "$T") })
	answered := 0
	for seed := range 600 {
		x := condition(t, env, sources.Example(seed))
		if x.fast == nil {
			continue
		}
		for _, in := range inputs {
			if holds, ok := x.fast(in); ok {
				answered++
				if plain := x.plainTest(in); plain != (Result{True: holds}) {
					t.Fatalf("%s: fast %v, plain %s, on %+v and %+v", x.src, holds, outcome(plain), in, in.Effect)
				}
			}
		}
	}
	if answered < 10_000 {
		t.Errorf("the fast path answered only %d times", answered)
	}
	for _, src := range append([]string{"action", "session", "scope.a", "kind", "effect.flags[0]", "args"}, grammar["P"]...) {
		x, _ := env.Value(src, InRule)
		for _, in := range inputs {
			got, _ := x.Value(in)
			if want, _ := x.plainValue(in); !cmp.Equal(got, want) {
				t.Fatalf("%s: fast %#v, plain %#v", src, got, want)
			}
		}
	}
}

var commonConditions = []string{
	`args.text.contains("x17")`,
	`args.n > 5 && (args.text.startsWith("/a/7") || facts.tier in ["a", "gold"])`,
	`args.n + args.half <= params.ceiling || has(args.x) || size(args.words) > 2 || "c" in args.words`,
	`effect.program == "git" && effect.operands[?0].orValue("") == "push" && "-f" in effect.flags`,
	`glob("/etc/**", resource) || scope.region != "eu" || "lead" in principal.roles || large`,
}

func TestCommonConditionsDoNotAllocate(t *testing.T) {
	env, in := NewEnv(map[string]string{"large": "args.order.total > 100"}), sampleInput()
	for _, src := range commonConditions {
		x := condition(t, env, src)
		if allocations := testing.AllocsPerRun(10, func() { x.Test(in) }); allocations > 0 || x.plain.Load() != nil {
			t.Errorf("%s allocates %v times", src, allocations)
		}
	}
}

func BenchmarkTest(b *testing.B) {
	env, in := NewEnv(map[string]string{"large": "args.order.total > 100"}), sampleInput()
	for i, src := range commonConditions {
		x := condition(b, env, src)
		for name, test := range map[string]func(*Input) Result{"fast": x.Test, "plain": x.plainTest} {
			b.Run(fmt.Sprint(i, "/", name), func(b *testing.B) {
				for b.Loop() {
					test(in)
				}
			})
		}
	}
}
