package expr

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"
)

func longList(length int, item any) *Input {
	return &Input{Args: object{"items": slices.Repeat(array{item}, length)}}
}

func TestLongListsFitTheLimit(t *testing.T) {
	x := condition(t, NewEnv(nil), `args.items.all(i, i.qty > 0 && i.sku in ["a", "b"])`)
	if r := x.Test(longList(100_000, object{"qty": 1, "sku": "b"})); !r.True {
		t.Error(outcome(r))
	}
	if r := x.Test(longList(100_000, object{})); r.Doubt.Cause() != Missing || len(r.Doubt.Missing) != maxPaths {
		t.Error(outcome(r))
	}
}

func TestCostLimit(t *testing.T) {
	lets := map[string]string{"text0": "args.text", "list0": "[args.n]"}
	for i := range 60 {
		lets[fmt.Sprint("text", i+1)] = fmt.Sprintf("text%d + text%[1]d", i)
		lets[fmt.Sprint("list", i+1)] = fmt.Sprintf("[list%d, list%[1]d]", i)
	}
	env := NewEnv(lets)
	env.maxCost /= 100
	in := longList(1000, "x")
	in.Args["text"], in.Args["n"] = strings.Repeat("a", 20_000), 1
	expectOutcomes(t, env, in, strings.ReplaceAll(`
		args.items.all(a, args.items.all(b, a == b)) => COSTLY
		args.items.exists(a, "y" in args.items) => COSTLY
		args.items.exists(a, args.text.contains(a)) => COSTLY
		size(lists.range(1e15)) > 0 => COSTLY
		args.text.replace("a", args.text) == "" => COSTLY
		args.items.join(args.text) == "" => COSTLY
		args.text.indexOf(args.text + "b") > 0 => COSTLY
		args.text.matches(args.text) || glob(args.text, args.text) => COSTLY
		size(args.text.findAll("a*b|a")) > 0 => COSTLY
		regex.replace(args.text, ".+", args.text.replace("a", r"\0")) == "" => COSTLY
		text60 == "" => COSTLY
		list60 == list60 => COSTLY
		size(list60.flatten(99)) > 0 => COSTLY
		"%s".format(list60) == "" => COSTLY
		text60 == "" || args.items.all(a, a == "x") => true
		size(lists.range(1000).distinct()) == 1000 && sets.contains(lists.range(1000), lists.range(1000)) => true`,
		"COSTLY", "error "+tooCostly.Error))
}

func TestExponentialGlobIsRefused(t *testing.T) {
	pattern := strings.Repeat("{a,a}", 40) + "b"
	if _, err := NewEnv(nil).Condition(`glob("`+pattern+`", action)`, InRule); err == nil {
		t.Error("loaded")
	}
	in := &Input{Args: object{"braces": pattern, "stars": strings.Repeat("*a", 40) + "b", "levels": strings.Repeat("**/a/", 40) + "b"}}
	in.Args["name"], in.Args["path"] = strings.Repeat("a", 200), strings.Repeat("a/", 200)
	expectOutcomes(t, NewEnv(nil), in, `
		glob(args.braces, args.name) => error args.braces is not a pattern that glob can use
		glob(args.stars, args.name) || glob(args.levels, args.path) => false`)
}

func TestCancelledContextStopsLongWork(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	in := longList(10_000, 1)
	in.Context = ctx
	expectOutcomes(t, NewEnv(nil), in, "args.items.all(i, i > 0) => error "+cancelled.Error)
}

func TestChainsOfLets(t *testing.T) {
	lets := map[string]string{"l0": "args.n > 0"}
	for i := range maxLetDepth + 10 {
		lets[fmt.Sprint("l", i+1)] = fmt.Sprintf("l%d && l%[1]d", i)
	}
	env := NewEnv(lets)
	expectOutcomes(t, env, &Input{Args: object{"n": 1}}, "l200 => true")
	expectOutcomes(t, env, &Input{}, "l200 => missing args.n")
	if lines := strings.Count(condition(t, env, "l200").Text(), "\n"); lines != 201 {
		t.Errorf("Text has %d lets", lines)
	}
	if err := env.CheckLet(fmt.Sprint("l", maxLetDepth)); err == nil || !strings.Contains(err.Error(), "limit") {
		t.Errorf("got %v", err)
	}
	err := NewEnv(lets).CheckLet(fmt.Sprint("l", maxLetDepth+10))
	if err == nil || !strings.Contains(err.Error(), "limit") {
		t.Errorf("from the far end, got %v", err)
	}
}
