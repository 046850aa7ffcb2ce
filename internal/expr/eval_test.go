package expr

import (
	"encoding/json"
	"testing"

	"github.com/rungs/rungs/record"
)

func expectOfSample(t *testing.T, table string) {
	t.Helper()
	env := NewEnv(map[string]string{"order": "facts.order", "large": "args.amount > 100", "sum": "args.n + args.half"})
	expectOutcomes(t, env, sampleInput(), table)
}

func TestLogic(t *testing.T) {
	expectOfSample(t, `
		false && args.x => false
		args.x && false => false
		args.text && false => false
		args.x || true => true
		1 / 0 > 1 || true => true
		args.x && args.y || !args.z => missing args.x, args.y, args.z
		args.x + args.y > args.z => missing args.x, args.y, args.z
		args.x || args.text => error args.text is a string, where a bool is needed; missing args.x
		args.x > 1 / 0 => error 1 / 0 is a division by zero; missing args.x
		args.text * args.x > 1 => error * cannot be applied to args.text (a string) and args.x; missing args.x
		args.x ? true : true => missing args.x
		args.yes ? true : args.x => true
		args.n => error args.n is a number, where a bool is needed
		large || sum == 12.5 => true
		large && sum > 1 => missing args.amount
		args.x in [] => missing args.x`)
}

func TestLoops(t *testing.T) {
	expectOfSample(t, `
		args.items.all(i, i.qty < 3) => false
		args.items.all(i, i.qty < 9) => missing args.items[1].qty, args.items[3].qty
		args.items.exists(i, i.qty == 5) => true
		args.items.exists(i, i.qty == 6) => missing args.items[1].qty, args.items[3].qty
		args.items.exists_one(i, i.qty == 5) => missing args.items[1].qty, args.items[3].qty
		size(args.items.map(i, i.qty)) == 4 => missing args.items[1].qty, args.items[3].qty
		size(args.items.filter(i, i.qty > 9)) == 0 => missing args.items[1].qty, args.items[3].qty
		args.items.map(i, has(i.qty), i.qty) == [1, 5] => true
		args.items.filter(i, has(i.qty)).all(i, i.price > 0) => missing args.items[0].price, args.items[2].price
		args.items.reverse().slice(0, 1).all(i, i.qty > 0) => missing args.items[3].qty
		args.holed.all(x, x > 0) => missing args.holed[1]
		args.order.all(k, k == "total") => true
		args.words.all(a, args.words.exists(b, a == b && sum > 1)) => true
		args.text.all(c, true) => error args.text is a string, where a list or a map is needed`)
}

func TestAbsence(t *testing.T) {
	expectOfSample(t, `
		args.nothing == 1 => missing args.nothing
		has(args.nothing) || has(args.order.note) || "note" in args.order => false
		has(args.a.b.c) || has(order.status) => false
		has(args.order.total) && "total" in args.order && has(args.items[0]) => true
		has(args.keyed[args.x].n) => missing args.x
		"k" in args.x => missing args.x
		args.?nothing.orValue(1) == 1 && args.?a.b.c.orValue(2) == 2 => true
		args.holed[?1].hasValue() || args.words[?2].hasValue() => false
		args.?n.orValue(args.x) == 12 => true
		args.a.?b.orValue(1) == 1 => missing args.a
		args.?a.value() == 1 => missing args.a
		size(args.order) == 1 && args.order == {"total": 80} => true
		2 in args.holed => missing args.holed[1]
		3 in args.holed => true
		args.holed == [1, 2, 3] => missing args.holed[1]
		args.holed == [1, 2, 4] => false
		order.status == "paid" => missing facts.order
		args.order.status == "paid" => missing args.order.status
		args.words[2] == "c" => missing args.words[2]
		args.words[-1] == "b" => error -1 is not a position in a list, which is an integer from 0 up
		has(args.text.x) => error args.text is a string, where a map is needed
		args.words.?x.hasValue() => error args.words is a list, where a map is needed
		size(principal.attrs) == 0 && size(principal.roles) == 0 && !has(principal.on_behalf_of) => true
		principal.attrs.team == "ops" => missing principal.attrs.team
		principal.on_behalf_of.id == "kim" => missing principal.on_behalf_of
		session == cwd || scope.tenant == scope.region => missing session, cwd, scope.tenant`)
}

func TestAbsentFacts(t *testing.T) {
	expectOfSample(t, `
		facts.asked => question asked
		facts.asked.x || facts.other => missing facts.other; question asked
		has(facts.asked) || has(facts.asked.x) || "asked" in facts || facts.?asked.hasValue() || has(facts.other) => false
		has(facts.subjectless) => missing args.ticket
		"subjectless" in facts => missing args.ticket
		facts.?subjectless.orValue(true) => missing args.ticket
		facts.evidenced.ok && has(facts.evidenced.ok) && facts["evid" + "enced"].ok => true`)
}

func TestTypesNeverDifferInSilence(t *testing.T) {
	expectOfSample(t, `
		args.text == true => error args.text is a string, and is compared with a bool
		1 != args.text => error args.text is a string, and is compared with a number
		args.n < args.text => error args.n is a number, and is compared with args.text, which is a string
		args.n in ["12"] => error args.n is a number, and is compared with a string
		"a" in args.text => error in cannot be applied to "a" (a string) and args.text (a string)
		1 in args.order => error in cannot be applied to 1 (a number) and args.order (a map)
		1 in args.mixed => true
		"b" in args.mixed => error args.mixed[1] is a number, and is compared with a string
		args.words == ["z", 1] => error args.words[1] is a string, and is compared with a number
		args.order != {"total": "80"} => error args.order[*] is a number, and is compared with a string
		args.?n == optional.of("12") => error args.n is a number, and is compared with a string
		sets.contains(args.words, [1]) => error args.words[0] is a string, and is compared with a number
		sets.intersects(args.words, [1]) => error args.words[0] is a string, and is compared with a number
		sets.equivalent([args.n], ["12"]) => error args.n is a number, and is compared with a string
		size(args.mixed.distinct()) == 3 => error args.mixed[1] is a number, and is compared with args.mixed[0], which is a string
		args.mixed.sort() == [] => error args.mixed[1] is a number, and is compared with args.mixed[0], which is a string
		args.words.indexOf("a") == 0 => error indexOf cannot be applied to args.words (a list) and "a" (a string)
		args.words < args.words => error < cannot be applied to args.words (a list) and args.words (a list)`)
}

func TestNumbers(t *testing.T) {
	expectOfSample(t, `
		3 / 4 == 0.75 && 1 + 0.5 == 1.5 && size(args.words) == 2.0 && 2u - 3 == -1 => true
		args.odd == 9007199254740993 && args.odd != 9007199254740992 && args.odd > 9007199254740992.0 => true
		args.odd == 9007199254740993.0 && args.odd < 9007199254740993.5 && double(args.odd) == args.odd => true
		args.odd * 3 / 3 == args.odd && math.ceil(args.odd) == args.odd => true
		args.max == 18446744073709551615 && args.max - 1 < args.max && args.max < 1.8446744073709552e19 => true
		args.min == -9223372036854775808 && -args.min == 9223372036854775808 && args.min > -9223372036854775809 => true
		args.wide != args.wider && args.wide < args.wider && args.wide > args.max && args.wide == 18446744073709551617 => true
		string(args.wide) == "18446744073709551617" && args.wide / 1e18 > 18 => true
		args.tenth == 0.1 && 1e-999 > 0 && -7 % 2 == -1 => true
		type(args.n) == int && type(args.n) == double && type(args.half) != int => true
		args.wide + 1 == args.wider && math.abs(args.wide) != math.abs(args.wider) => true
		args.max + 2 == args.wide && args.min - 1 == -9223372036854775809 && args.max * 1.5 == 27670116110564327422.5 => true
		"%d".format([args.wide]) == "" => error args.wide overflows 64 bits
		args.half / 0.0 > 1 => error args.half / 0 is a division by zero
		args.n % 0 == 1 => error args.n % 0 is a division by zero
		args.half % 2 == 0 => error args.half % 2 needs two integers of at most 64 bits
		args.holed.slice(0, 1).all(x, 1 / (x - 1) > 0) => error 1 / (x - 1) is a division by zero
		args.nan > 1 => error args.nan is not a finite number, nor any other JSON value
		has(args.inf) => error args.inf is not a finite number, nor any other JSON value
		double("NaN") > 1 => error double("NaN") is given a value that is malformed or out of range
		math.sqrt(-1) > 1 => error math.sqrt(-1) is the root of a negative number`)
}

func TestNumberMeansTheSameHoweverSpelt(t *testing.T) {
	env := NewEnv(nil)
	for _, n := range []any{
		12, int8(12), int64(12), uint(12), uint16(12), uint64(12), 12.0, float32(12),
		json.Number("12"), json.Number("12.0"), json.Number("1.2e1"), json.Number("1200E-2"),
	} {
		expectOutcomes(t, env, &Input{Args: object{"n": n}}, `
			args.n == 12 && args.n == 12.0 && args.n in [12.0] && [args.n] == [12] => true
			args.n % 5 == 2 && lists.range(13)[args.n] == 12 && string(args.n) == "12" => true
			"%d %.1f".format([args.n, args.n]) == "12 12.0" && math.bitAnd(args.n, 4) == 4 => true
			math.sqrt(args.n * 3) == 6 && "abcdefghijklm".charAt(args.n) == "m" => true`)
	}
}

func TestTimes(t *testing.T) {
	expectOfSample(t, `
		now == args.when && args.day == "2026-03-02" && "2026-03-01" < args.day && now in [args.when] => true
		timestamp(args.day) == timestamp("2026-03-02") && timestamp(args.when) - args.day == duration("12h") => true
		now.getHours() == 12 && timestamp(args.when).getHours() == 12 && now.getHours("+02:00") == 14 => true
		type(now) == google.protobuf.Timestamp && now - duration("1h") < now => true
		now > args.text => error now is a timestamp, and is compared with args.text, which is a string that is no time or date
		args.day == "soon" => error args.day is a timestamp, and is compared with a string that is no time or date`)
}

func TestGlob(t *testing.T) {
	expectOfSample(t, `
		glob("/etc/**", "/etc") && glob("/etc/**", "/etc/a/.b") && glob("**/.env", "/a/.env") && glob("*.{a,b}", ".x.b") => true
		glob("/etc/**", "/etcetera") || glob("/etc/*", "/etc/a/b") => false
		glob(args.text + "*", "zebras") => true`)
}

func TestRegularExpressions(t *testing.T) {
	expectOfSample(t, `
		"a12 b3".find("[0-9]+") == "12" && "a".find("b") == "" && "1 2 3".findAll("[0-9]", 2) == ["1", "2"] => true
		regex.replace(args.text, "z", r"\1") == "" => error regex.replace(args.text, "z", "\\1") is given a value that is malformed or out of range`)
}

func TestDoubtsHoldNoFreeText(t *testing.T) {
	expectOfSample(t, `
		args.order[args.text] > 1 => missing args.order[args.text]
		facts[args.text] => missing facts[args.text]
		args.keyed.all(k, args.keyed[k].x) => missing args.keyed[k].x
		args.keyed.all(k, k > dyn(1)) => error a key of args.keyed is a string, and is compared with a number
		args.keyed == {"zeb" + "ra": {"n": 1}} => error args.keyed[*][*] is a string, and is compared with a number
		{"a": 1}[args.text] == 1 => error {...}[args.text] does not exist
		{args.text: 1, args.text: 2} == {} => error args.text repeats a key of a map
		int(args.text) > 1 => error int(args.text) is given a value that is malformed or out of range
		[args.text].all(x, bool(x)) => error bool(x) is given a value that is malformed or out of range, with args.text
		timestamp(args.text) > now => error args.text is a string that is no time or date
		now.getHours(args.text) > 1 => error now.getHours(args.text) is given a value that is malformed or out of range
		"a".matches(args.bad) => error args.bad is not a pattern that matches can use
		glob(args.bad, "a") => error args.bad is not a pattern that glob can use
		args.text.substring(args.n) == "" => error args.text.substring(args.n) is given a value that is malformed or out of range`)
}

func TestEffects(t *testing.T) {
	expectOfSample(t, `
		kind == "execute" && resource == "" && effect.program == "git" && !effect.opaque => true
		effect.operands[?0].orValue("") == "push" && effect.operands[?2].orValue("") == "" && "-f" in effect.flags => true
		has(effect.program) && !has(effect.host) && effect.?host.orValue("none") == "none" => true
		effect.operands[2] == "x" => error effect.operands[2] does not exist
		effects.exists(e, e.kind == "write" && glob("/etc/**", e.resource)) => true`)
}

func TestUnreadableEffects(t *testing.T) {
	input := func(e Effect) *Input { return &Input{Effect: &e, Effects: []Effect{e}} }
	env := NewEnv(nil)
	expectOutcomes(t, env, input(Effect{Effect: record.Effect{
		Kind: "execute", Operands: []string{"push", "main"}, PlacedOperands: 1, PipedFrom: []string{"curl"},
		Unreadable: record.FieldProgram | record.FieldOperands | record.FieldPipedFrom | record.FieldRecursive,
	}}), `
		effect.opaque && size(effect.flags) == 0 => true
		effect.program == "git" || effect.recursive => unreadable effect.program, effect.recursive
		has(effect.program) => unreadable effect.program
		"main" in effect.operands && "curl" in effect.piped_from => true
		"x" in effect.operands => unreadable effect.operands
		effect.operands[0] == "push" && effect.operands[?0].orValue("") == "push" && effect.operands.first().hasValue() => true
		effect.operands[1] == "main" => unreadable effect.operands
		effect.operands[?5].orValue("") == "" => unreadable effect.operands
		effect.piped_from[0] == "curl" => unreadable effect.piped_from
		effect.operands.exists(o, o == "main") && !effect.operands.all(o, o == "push") => true
		effect.operands.exists(o, o == "x") => unreadable effect.operands
		effect.operands.all(o, o != "x") => unreadable effect.operands
		effect.operands.exists(i, o, i == 1 && o == "main") => unreadable effect.operands
		effect.operands.exists_one(o, o == "main") => unreadable effect.operands
		size(effect.operands) == 2 => unreadable effect.operands
		effect.operands == ["push", "main"] => unreadable effect.operands
		effect.operands.join(" ") == "" || effect.operands.last().hasValue() => unreadable effect.operands
		sets.contains(effect.operands, ["main"]) && sets.intersects(["x", "main"], effect.operands) => true
		sets.contains(effect.operands, ["x"]) => unreadable effect.operands
		sets.intersects(effect.operands, ["x"]) => unreadable effect.operands
		sets.contains(["push", "main"], effect.operands) => unreadable effect.operands
		sets.contains(["push"], effect.operands) => false
		effects.exists(e, "main" in e.operands) => true
		effects.exists(e, e.program == "rm" || "x" in e.operands) => unreadable effect.program, effect.operands`)
	expectOutcomes(t, env, input(Effect{
		Effect: record.Effect{Unreadable: record.FieldProgram}, Unobserved: true, NoResource: &Doubt{Missing: []string{"args.db"}},
	}), `
		kind == "read" => unreadable effect.kind; needs kind
		effects.all(e, e.kind == "read") => unreadable effect.kind; needs kind
		effect.program == "rm" => unreadable effect.program; needs kind
		resource == "prod" || effect.resource == "prod" => missing args.db`)
}
