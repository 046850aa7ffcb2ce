package expr

import (
	"strings"
	"testing"

	"github.com/google/cel-go/cel"
	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/ext"
)

// Where no difference is documented, stock CEL is the reference.
func TestAgreesWithStockCEL(t *testing.T) {
	stock, err := cel.NewEnv(cel.OptionalTypes(), ext.Strings(), ext.Lists(), ext.Sets(), ext.Math(),
		ext.Bindings(), ext.TwoVarComprehensions(), ext.Regex(), ext.Network())
	if err != nil {
		t.Fatal(err)
	}
	env := NewEnv(nil)
	for src := range strings.Lines(strings.TrimSpace(agreed)) {
		checked, issues := stock.Compile(src)
		if issues.Err() != nil {
			t.Fatal(issues.Err())
		}
		program, err := stock.Program(checked)
		if err != nil {
			t.Fatal(err)
		}
		if want, _, err := program.Eval(cel.NoVars()); want != types.True {
			t.Errorf("in stock CEL, %s gives %v, %v", src, want, err)
		}
		expectOutcomes(t, env, &Input{}, strings.TrimSpace(src)+" => true")
	}
	for name := range stock.Functions() {
		if !strings.ContainsAny(name, "_@") && len(overloadsOf(name)) == 0 {
			t.Errorf("%s is lacking", name)
		}
	}
}

const agreed = `
1 + 2 * 3 - -4 == 11 && 7 % 4 == 3 && 8 / 2 == 4 && !(1 > 2) && "a" < "b" && false < true && b"a" < b"b"
"a" + "b" == "ab" && [1] + [2] == [1, 2] && b"a" + b"b" == b"ab" && {"a": [1]} == {"a": [1]} && {"a": 1} != {"b": 1}
size("né") == 2 && size(b"né") == 3 && [1].size() == 1 && size({"a": 1}) == 1
"abc".matches("b+") && matches("abc", "^a") && "abc".contains("") && "abc".endsWith("bc")
int("12") == 12 && int(2.9) == 2 && int(-2.9) == -2 && uint(3) == 3u && double("1.5") == 1.5 && double(".5") == 0.5 && bool("true")
string(1.5) == "1.5" && string(true) == "true" && string(b"a") == "a" && bytes("a") == b"a" && string(duration("1m")) == "60s"
type("") == string && type([]) == list && type({}) == map && type(true) == bool && type(type(1)) == type && dyn(1) == 1
string(timestamp(0)) == "1970-01-01T00:00:00Z" && int(timestamp("1970-01-01T00:01:00Z")) == 60 && duration("90m").getHours() == 1
timestamp("2026-03-02T12:00:00Z").getDayOfWeek() == 1 && timestamp(0).getFullYear("-01:00") == 1969 && timestamp(0).getMonth() == 0
duration("1h") + duration("1h") - duration("30m") == duration("90m") && duration("1s") + timestamp(0) == timestamp(1)
"héllo".charAt(1) == "é" && "hello".indexOf("l") == 2 && "hello".lastIndexOf("l", 2) == 2 && "hello".substring(1, 3) == "el"
"Ab".lowerAscii() == "ab" && "Ab".upperAscii() == "AB" && " a ".trim() == "a" && "né".reverse() == "én" && strings.quote("a") == '"a"'
"aaa".replace("a", "b", 2) == "bba" && "a,b,c".split(",", 2) == ["a", "b,c"] && "".split(",", 0) == [] && ["a", "b"].join("-") == "a-b"
"%s %d %.2f %s".format(["a", 1, 0.5, {"k": [true]}]) == "a 1 0.50 {k: [true]}" && ["a", "b"].join() == "ab"
[1, 2, 3].slice(1, 3) == [2, 3] && [1, 2].reverse() == [2, 1] && [2, 1, 2].distinct() == [2, 1] && lists.range(2) == [0, 1]
[[1], [2, 3]].flatten() == [1, 2, 3] && [[[1]], [[2]]].flatten(2) == [1, 2] && [[1], [1]].distinct() == [[1]]
["b", "a"].sort() == ["a", "b"] && [1, 3, 2].sortBy(x, -x) == [3, 2, 1]
[1, 2].exists_one(x, x > 1) && ![1, 2].exists_one(x, x > 0) && [1, 2].map(x, x > 1, x * 2) == [4] && {"a": 1}.map(k, k) == ["a"]
sets.contains([1, 2], [2]) && sets.contains([1], []) && !sets.contains([1], [1, 2]) && sets.contains([[1]], [[1]])
sets.intersects([1], [2, 1]) && !sets.intersects([1], []) && sets.equivalent([1, 1], [1]) && !sets.equivalent([1], [1, 2])
math.least(3, 1, 2) == 1 && math.greatest([1.5, 2.5]) == 2.5 && math.least(4) == 4 && math.abs(-1) == 1 && math.sign(-0.5) == -1.0
math.ceil(1.2) == 2.0 && math.floor(-1.2) == -2.0 && math.round(1.5) == 2.0 && math.trunc(-1.8) == -1.0 && math.isFinite(1.0)
math.bitOr(1, 2) == 3 && math.bitNot(0) == -1 && math.bitShiftLeft(1, 3) == 8 && math.bitXor(18446744073709551615u, 1u) == 18446744073709551614u
optional.of(1).value() == 1 && !optional.none().hasValue() && optional.none().or(optional.of(2)) == optional.of(2) && optional.of(1).or(optional.of(2)).value() == 1
!optional.ofNonZeroValue("").hasValue() && optional.ofNonZeroValue(1).hasValue() && [?optional.none(), ?optional.of(1)] == [1]
optional.of(1).optMap(x, x + 1).value() == 2 && !optional.of([1]).optFlatMap(x, x[?3]).hasValue() && !{"a": 1}.?b.optMap(x, x).hasValue()
[1, 2].first().value() == 1 && [1, 2].last().value() == 2 && ![].last().hasValue()
optional.unwrap([optional.of(1), optional.none()]) == [1] && [optional.of(1)].unwrapOpt() == [1] && has({"a": {"b": 1}}.?a.b)
cel.bind(a, 2, cel.bind(b, a + 1, a * b == 6)) && [5, 6].all(i, v, v == i + 5) && {"a": 1}.exists(k, v, k == "a" && v == 1)
[5, 6].transformList(i, v, i > 0, v + i) == [7] && {"a": 1}.transformMap(k, v, v + 1) == {"a": 2} && ["x"].transformMapEntry(i, v, {v: i}) == {"x": 0}
regex.extract("id-12", "id-(\\d+)") == optional.of("12") && !regex.extract("a", "(b)?").hasValue() && regex.extractAll("a1 b2", "\\d") == ["1", "2"]
regex.replace("foo bar", "(fo)o (ba)r", r"\2\\\1$1") == r"ba\fo$1" && regex.replace("banana", "a", "x", 2) == "bxnxna" && regex.replace("a", "a", "x", 0) == "a"
cidr("10.0.0.0/8").containsIP("10.1.2.3") && !cidr("10.0.0.0/8").containsIP(ip("::1")) && cidr("10.0.0.0/8").containsCIDR("10.1.0.0/16") && !isIP("a")
ip("127.0.0.1").isLoopback() && ip("::1").family() == 6 && ip.isCanonical("::1") && string(cidr("10.1.0.0/8").masked()) == "10.0.0.0/8"
cidr("10.1.0.0/8").ip() == ip("10.1.0.0") && type(ip("::1")) == net.IP && ["::1"].all(ip, ip.size() == 3)
`
