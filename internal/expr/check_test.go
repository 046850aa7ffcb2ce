package expr

import (
	"errors"
	"fmt"
	"strings"
	"testing"
)

// marked puts a ^ before the place of each problem, and lists the messages.
func marked(src string, err error) string {
	var problems Problems
	if !errors.As(err, &problems) {
		return fmt.Sprint(src, " => ", err)
	}
	for i := len(problems) - 1; i >= 0; i-- {
		src = src[:problems[i].Offset] + "^" + src[problems[i].Offset:]
	}
	return src + " => " + problems.Error()
}

func expectProblems(t *testing.T, env *Env, at Place, table string) {
	t.Helper()
	for line := range strings.Lines(strings.TrimSpace(table)) {
		want := strings.TrimSpace(line)
		src, _, _ := strings.Cut(strings.ReplaceAll(want, "^", ""), " => ")
		_, err := env.Condition(src, at)
		if got := marked(src, err); got != want {
			t.Errorf("\n got %s\nwant %s", got, want)
		}
	}
}

func TestProblems(t *testing.T) {
	expectProblems(t, NewEnv(map[string]string{"large": "args.n > 1", "broken": "nope"}), InRule, `
		args.n >^ => syntax error: the expression ends too soon
		args.n ^= 1 => syntax error: unexpected "="; write ==
		args.a ^and args.b => syntax error: unexpected "and"; write &&
		args.a == ^"open => syntax error: this string is not closed, or has an unknown \ escape
		args.a == "é" ^"b" => syntax error: unexpected "\"b\""
		^args.n + 1 => a condition must be a bool, and this is a number
		^principal.id => a condition must be a bool, and this is a string
		^null => a condition must be a bool, and this is null
		^arg.n > 123456 && "é\n" != ^nwo => unknown name "arg"; did you mean "args"?; unknown name "nwo"; did you mean "now"?
		true && .^args.x => unknown name ".args"; did you mean "args"?
		^lage || ^True => unknown name "lage"; did you mean "large"?; unknown name "True"; did you mean "true"?
		args.s.^startswith("a") => unknown function "startswith"; did you mean "startsWith"?
		^math.abz(1) > 0 => unknown function "math.abz"; did you mean "math.abs"?
		^contains(args.s, "a") => contains is called as in a.contains(b)
		effect.^progam == "rm" => an effect has no field "progam"; did you mean "program"?
		"a" in principal.on_behalf_of.^role => a principal has no field "role"; did you mean "roles"?
		effects.filter(e, true).exists(e, e.^knd == "x") => an effect has no field "knd"; did you mean "kind"?
		args.x == ^null => null counts as absent, so nothing equals it; test with has(), as in has(args.x)
		args.x in [1, ^null] => null counts as absent, so nothing equals it; test with has(), as in has(args.x)
		action ^== 1 => action == 1 compares a string with a number
		principal.roles ^== "admin" => principal.roles == "admin" compares a list with a string
		1 ^in effect.flags => 1 in effect.flags compares a number with a string
		"a" ^in action => in cannot be applied to "a" (a string) and action (a string)
		args.?x ^== 1 => args.x == 1 compares an optional with a number
		^action && true => action is a string, where a bool is needed
		action^.x => action is a string, where a map is needed
		^has(args) => has() takes a field, as in has(args.x)
		args.l.^all(true) => all takes a name and an expression, as in items.all(x, ...)
		{^1: true}["1"] => 1 is a number, where a string is needed
		now > ^"soon" => "soon" is not a timestamp such as "2026-03-01T09:00:00Z" or "2026-03-01"
		now - duration(^"1d") > now => "1d" is not a duration such as "90s" or "36h"
		now.getHours(^"Mars/Base") > 1 => unknown time zone "Mars/Base"
		glob(^"/etc/[a", resource) => the pattern "/etc/[a" is faulty: a [ or { is not closed, or a \ escapes nothing
		action.matches(^"a(") => the pattern "a(" is faulty: error parsing regexp: missing closing ): `+"`a(`"+`
		^result.ok => result can be read only in evidence that has from
		^broken && broken => uses the let "broken", which is faulty`)
}

func TestPlaces(t *testing.T) {
	env := NewEnv(map[string]string{"rm": `effect.program == "rm"`, "indirect": "rm"})
	expectProblems(t, env, InGuard, `
		kind == resource && size(effects) > 0 => <nil>
		^effect.opaque => effect can be read only in a rule
		true && ^indirect => the let "indirect" reads effect, which can be read only in a rule`)
	expectProblems(t, env, InResource, `
		kind == "read" => <nil>
		^resource == "" => resource can be read only once the resource is known
		size(^effects) > 0 => effects can be read only once the resource is known`)
	expectProblems(t, env, InEvidence, `result.id == resource => <nil>`)
}

func TestCheckLet(t *testing.T) {
	lets := map[string]string{
		"a": "b", "b": "c || nope", "c": "a", "self": "self", "user": "a", "args": "1", "my-let": "1", "in": "1",
		"empty": " ", "fine": "effect.opaque || result.ok", "list": "[1]", "math": "args.math",
	}
	env := NewEnv(lets)
	for _, c := range [][2]string{
		{"a", "lets form a cycle: a -> b -> c -> a"},
		{"b", `lets form a cycle: a -> b -> c -> a; unknown name "nope"; did you mean "now"?`},
		{"self", "lets form a cycle: self -> self"},
		{"user", `uses the let "a", which is faulty`},
		{"args", `"args" cannot name a let: it would shadow the variable of that name`},
		{"my-let", `"my-let" cannot name a let: an identifier is made of letters, digits and _, and does not start with a digit`},
		{"in", `"in" cannot name a let: it is a reserved word`},
		{"empty", "the expression is empty"},
		{"fine", "<nil>"},
	} {
		if got := fmt.Sprint(env.CheckLet(c[0])); got != c[1] {
			t.Errorf("%s:\n got %s\nwant %s", c[0], got, c[1])
		}
	}
	expectOutcomes(t, env, &Input{Args: object{"math": "x"}}, `math.abs(-1) in list && math.size() == 1 => true`)
}

func TestLiteralsAreReadAsCELReadsThem(t *testing.T) {
	expectOutcomes(t, NewEnv(nil), &Input{Args: object{"a-1": 1, "b2": 2}}, `
		0x1e+1 == 31 && 1e+1 == 10 && .5 == 0.5 && 7u == 007 && - 2 == -2 && --2 == 2 && 3-1 == 2 => true
		"a\"1" == 'a"1' && r"\n" == "\\n" && """a"1""" == 'a"1' && size(b"\x01") == 1 && "" == '' => true
		"// 1" != "" // it's 2 => true
		args.`+"`a-1`"+` == 1 && args.b2 == 2 && args . b2 == args.?b2.value() && args.? b2.hasValue () && !has(args.in) => true`)
}

func FuzzCondition(f *testing.F) {
	for _, src := range []string{
		`args.items.filter(i, has(i.qty)).sortBy(i, -i.qty)[?0].qty.orValue(1) > 2 ? true : {"a": [?args.?n]}.a == []`,
		`sets.contains(effect.flags, args.words + ["é"]) || "%s".format([args.text.split("e", 2)]).matches(args.bad)`,
		`math.greatest(args.n, 1u) % 2 in [1.5] && now - duration("1h") < timestamp(args.when) && glob("{a,b}/**", cwd)`,
	} {
		f.Add(src)
	}
	f.Fuzz(func(t *testing.T, src string) {
		env := NewEnv(nil)
		env.maxCost = 10_000 * stepCost
		x, err := env.Value(src, InRule)
		if err != nil {
			marked(src, err) // panics on an offset outside src
			return
		}
		_, doubt := x.Value(sampleInput())
		if text := outcome(x.Test(sampleInput())) + outcome(Result{Doubt: doubt}); strings.Contains(text, secret) && !strings.Contains(src, secret[1:3]) {
			t.Errorf("%s leaks: %s", src, text)
		}
	})
}
