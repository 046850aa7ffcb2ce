package expr

import (
	"encoding/json"
	"math"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/rungs/rungs/record"
)

type (
	object = map[string]any
	array  = []any
)

// secret stands for an action's free text, which no Doubt may hold.
const secret = "zebra"

var noon = time.Date(2026, 3, 2, 12, 0, 0, 0, time.UTC)

type factSource struct{}

func (factSource) Fact(name string) (any, *Doubt) {
	switch name {
	case "asked":
		return nil, &Doubt{Questions: []string{name}}
	case "subjectless":
		return nil, &Doubt{Missing: []string{"args.ticket"}}
	case "evidenced":
		return object{"ok": true}, nil
	}
	return nil, nil
}

func sampleInput() *Input {
	effects := []Effect{
		{Effect: record.Effect{Kind: "execute", Program: "git", Flags: []string{"-f"}, Operands: []string{"push", "origin"}}},
		{Effect: record.Effect{Kind: "write", Resource: "/etc/hosts"}},
	}
	return &Input{
		Action: &record.Action{Name: "pay", Principal: record.Principal{ID: "kim"}, Scope: map[string]string{"region": "eu"}},
		Args: object{
			"n": 12, "half": 0.5, "text": secret, "yes": true, "nothing": nil, "nan": math.NaN(), "inf": math.Inf(1),
			"words": array{"a", "b"}, "mixed": array{"a", 1, true}, "holed": array{1, nil, 3},
			"order": object{"total": 80, "note": nil}, "keyed": object{secret: object{"n": "1"}},
			"items": array{object{"qty": 1}, object{}, object{"qty": 5}, object{"qty": nil}},
			"day":   noon.Truncate(24 * time.Hour), "when": "2026-03-02T13:00:00+01:00", "bad": "(" + secret + "[",
			"odd": json.Number("9007199254740993"), "max": uint64(math.MaxUint64), "min": int64(math.MinInt64),
			"wide": json.Number("18446744073709551617"), "wider": json.Number("18446744073709551618"),
			"long": json.Number("0.12345678901234567890123"), "tenth": float32(0.1),
		},
		Params:  object{"ceiling": 500},
		Facts:   object{"tier": "gold"},
		Absent:  factSource{},
		Now:     noon.In(time.FixedZone("", 5*3600)),
		Effects: effects,
		Effect:  &effects[0],
	}
}

// outcome spells a Result with all of its causes.
func outcome(r Result) string {
	if r.Doubt == nil {
		return map[bool]string{true: "true", false: "false"}[r.True]
	}
	var parts []string
	add := func(cause string, details ...string) {
		if text := strings.Join(details, ", "); text != "" {
			parts = append(parts, cause+" "+text)
		}
	}
	add("error", r.Doubt.Error)
	add("missing", r.Doubt.Missing...)
	add("unreadable", r.Doubt.Unreadable...)
	add("question", r.Doubt.Questions...)
	if r.Doubt.NeedsKind {
		parts = append(parts, "needs kind")
	}
	return strings.Join(parts, "; ")
}

func condition(t testing.TB, env *Env, src string) *Expr {
	t.Helper()
	x, err := env.Condition(src, InRule)
	if err != nil {
		t.Fatalf("%s: %v", src, err)
	}
	return x
}

// expectOutcomes takes lines of "condition => outcome", and tries both paths.
func expectOutcomes(t *testing.T, env *Env, in *Input, table string) {
	t.Helper()
	for line := range strings.Lines(strings.TrimSpace(table)) {
		src, want, _ := strings.Cut(strings.TrimSpace(line), " => ")
		x, err := env.Condition(src, InRule)
		if err != nil {
			t.Errorf("%s: %v", src, err)
			continue
		}
		if got, plain := outcome(x.Test(in)), outcome(x.plainTest(in)); got != want || plain != want {
			t.Errorf("%s\n  got %s\nplain %s\n want %s", src, got, plain, want)
		}
	}
}

func TestValue(t *testing.T) {
	for src, want := range map[string]any{
		`args.n`:                         int64(12),
		`args.n / 8`:                     1.5,
		`args.n * 1.0`:                   int64(12),
		`args.max`:                       uint64(math.MaxUint64),
		`args.odd`:                       int64(9007199254740993),
		`args.wide`:                      json.Number("18446744073709551617"),
		`args.long`:                      json.Number("0.12345678901234567890123"),
		`args.tenth`:                     0.1,
		`principal.id + ":" + action`:    "kim:pay",
		`principal.id`:                   "kim",
		`args.holed`:                     array{int64(1), nil, int64(3)},
		`args.order`:                     object{"total": int64(80)},
		`principal`:                      object{"id": "kim", "roles": array{}, "attrs": object{}},
		`now`:                            noon,
		`[now]`:                          array{"2026-03-02T12:00:00Z"},
		`args.?n`:                        int64(12),
		`{"a": args.yes, ?"b": args.?x}`: object{"a": true},
	} {
		x, err := NewEnv(nil).Value(src, InGuard)
		if err != nil {
			t.Fatalf("%s: %v", src, err)
		}
		if got, doubt := x.Value(sampleInput()); doubt != nil || !cmp.Equal(got, want) {
			t.Errorf("%s = %#v, %v; want %#v", src, got, doubt, want)
		}
	}
}

func TestValueInDoubt(t *testing.T) {
	for src, want := range map[string]string{
		`args.nothing`:             "missing args.nothing",
		`args.?x`:                  "missing args.x",
		`args.yes ? null : 1`:      "missing null",
		`result.id`:                "missing result",
		`args.nan`:                 "error args.nan is not a finite number, nor any other JSON value",
		`now - args.day`:           "error now - args.day is a duration, where a bool or a number or a string or a timestamp or a list or a map is needed",
		`[args.a, args.n, args.b]`: "missing args.a, args.b",
	} {
		x, err := NewEnv(nil).Value(src, InEvidence)
		if err != nil {
			t.Fatalf("%s: %v", src, err)
		}
		if v, doubt := x.Value(sampleInput()); v != nil || outcome(Result{Doubt: doubt}) != want {
			t.Errorf("%s = %v, %s; want %s", src, v, outcome(Result{Doubt: doubt}), want)
		}
	}
}

func TestPaths(t *testing.T) {
	env := NewEnv(map[string]string{"order": "facts.order", "large": "args.amount > params.ceiling", "all": "args"})
	for src, want := range map[string]string{
		`args.a.b > 1 && args.a.b < 5 && has(args.c)`:   "args.a.b args.c",
		`args.items[0].qty > args["unit price"]`:        `args.items[0].qty args["unit price"]`,
		`args.prices[args.sku].net > 1`:                 "args.prices args.sku",
		`large && order.status == "paid" && all.x`:      "args.amount params.ceiling facts.order.status args.x",
		`args.?a.b.orValue(true) || "c" in facts`:       "args.a.b facts.c",
		`args.items.all(args, args.qty > size(facts))`:  "args.items facts",
		`kind == effect.kind && effects[0].host == cwd`: "kind effect.kind effects[0].host cwd",
	} {
		var got []string
		for _, p := range condition(t, env, src).Paths() {
			got = append(got, p.Text)
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s reads %q, want %s", src, got, want)
		}
	}
	a := condition(t, env, `args.order.total > 1`).Paths()[0]
	env.Trim()
	if b := condition(t, env, `args["order"].total < 1`).Paths()[0]; a != b || a.Root != "args" || a.Name != "order" {
		t.Errorf("paths %+v and %+v should be one", a, b)
	}
}

func TestReads(t *testing.T) {
	x := condition(t, NewEnv(nil), `args.fee > 1 && facts[args.key] && resource == ""`)
	for _, c := range []struct {
		root, name string
		want       bool
	}{
		{"args", "fee", true}, {"args", "other", false}, {"args", "", true}, {"facts", "any", true},
		{"resource", "", true}, {"effect", "", false}, {"kind", "", false},
	} {
		if got := x.Reads(c.root, c.name); got != c.want {
			t.Errorf("Reads(%q, %q) = %v", c.root, c.name, got)
		}
	}
}

func TestLookup(t *testing.T) {
	in := sampleInput()
	for src, want := range map[string]any{
		"args.items[2].qty": 5, "facts.tier": "gold", "facts.evidenced.ok": true,
		"args.items[9].qty": nil, "args.nothing": nil, "args.n.x": nil, "facts.asked": nil, "principal.id": nil,
	} {
		x, _ := NewEnv(nil).Value(src, InRule)
		if got, ok := x.Paths()[0].Lookup(in); got != want || ok != (want != nil) {
			t.Errorf("%s = %v, %v", src, got, ok)
		}
	}
	p := condition(t, NewEnv(nil), "args.items[2].qty").Paths()[0]
	if allocations := testing.AllocsPerRun(10, func() { p.Lookup(in) }); allocations > 0 {
		t.Errorf("Lookup allocates %v times", allocations)
	}
}

func TestTextChangesWithLets(t *testing.T) {
	env := NewEnv(map[string]string{"a": "b && b", "b": "args.x", "unused": "1"})
	if got, want := condition(t, env, "a || b").Text(), "a || b\nlet a = b && b\nlet b = args.x"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestCompilingIsCached(t *testing.T) {
	env := NewEnv(nil)
	x := condition(t, env, "effect.opaque")
	if condition(t, env, "effect.opaque") != x {
		t.Error("compiled twice")
	}
	if _, err := env.Condition("effect.opaque", InGuard); err == nil {
		t.Error("the cache let a guard read effect")
	}
	if _, err := env.Value("1", InRule); err != nil {
		t.Fatal(err)
	}
	if _, err := env.Condition("1", InRule); err == nil {
		t.Error("the cache made a condition of a number")
	}
}

func TestConcurrentFirstUse(t *testing.T) {
	env := NewEnv(map[string]string{"big": "args.items.exists(i, i.qty > 4)"})
	x, in := condition(t, env, `big && args.text.upperAscii() != ""`), sampleInput()
	env.Trim()
	results := make(chan Result)
	for range 8 {
		go func() { results <- x.Test(in) }()
	}
	for range 8 {
		if r := <-results; !r.True {
			t.Error(outcome(r))
		}
	}
}

func TestZeroInput(t *testing.T) {
	expectOutcomes(t, NewEnv(nil), &Input{}, `
		principal.id == "" && size(effects) == 0 && size(args) == 0 => true
		kind == "read" => unreadable effect.kind; needs kind
		facts.x || scope.y == "" => missing facts.x, scope.y`)
}
