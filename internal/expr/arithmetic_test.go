package expr

import (
	"encoding/json"
	"fmt"
	"math/big"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"
)

func ratOf(t *testing.T, v any) *big.Rat {
	t.Helper()
	r, ok := new(big.Rat).SetString(fmt.Sprint(v)) // a float64 prints as its shortest decimal
	if !ok {
		t.Fatalf("%#v is no number", v)
	}
	return r
}

// randomNumber gives prices, long decimals, any floats, and integers near a power of two.
func randomNumber(random *rand.Rand) any {
	sign := []string{"", "-"}[random.IntN(2)]
	switch random.IntN(6) {
	case 0:
		return float64(random.IntN(200_000)-100_000) / 100
	case 1:
		return json.Number(fmt.Sprintf("%s%d.%02d", sign, random.IntN(1000), random.IntN(100)))
	case 2:
		return json.Number(fmt.Sprintf("%s%d.%de%d", sign, random.Uint64(), random.Uint64(), random.IntN(80)-50))
	case 3:
		f, _ := strconv.ParseFloat(fmt.Sprintf("%s%ve%d", sign, 1+random.Float64(), random.IntN(60)-30), 64)
		return f
	case 4:
		return random.IntN(21) - 10
	}
	edge := new(big.Int).Lsh(big.NewInt(1), []uint{32, 53, 63, 64}[random.IntN(4)])
	return json.Number(sign + edge.Add(edge, big.NewInt(random.Int64N(3)-1)).String())
}

func floorOf(r *big.Rat) *big.Rat { return new(big.Rat).SetInt(new(big.Int).Div(r.Num(), r.Denom())) }

// to34Digits rounds half to even.
func to34Digits(r *big.Rat) *big.Rat {
	size, scale, ten := new(big.Rat).Abs(r), big.NewRat(int64(r.Sign()), 1), big.NewRat(10, 1)
	least, _ := new(big.Rat).SetString("1e33")
	most := new(big.Rat).Mul(least, ten)
	for r.Sign() != 0 && size.Cmp(least) < 0 {
		size.Mul(size, ten)
		scale.Quo(scale, ten)
	}
	for size.Cmp(most) >= 0 {
		size.Quo(size, ten)
		scale.Mul(scale, ten)
	}
	whole := floorOf(size)
	if half := size.Sub(size, whole).Cmp(big.NewRat(1, 2)); half > 0 || half == 0 && whole.Num().Bit(0) == 1 {
		whole.Add(whole, big.NewRat(1, 1))
	}
	return whole.Mul(whole, scale)
}

func TestArithmeticAgreesWithMathBig(t *testing.T) {
	env, random := NewEnv(nil), rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		in := &Input{Args: object{"a": randomNumber(random), "b": randomNumber(random)}}
		a, b := ratOf(t, in.Args["a"]), ratOf(t, in.Args["b"])
		wants := map[string]*big.Rat{
			"args.a + args.b":        new(big.Rat).Add(a, b),
			"[args.a, args.b].sum()": new(big.Rat).Add(a, b),
			"args.a - args.b":        new(big.Rat).Sub(a, b),
			"args.a * args.b":        new(big.Rat).Mul(a, b),
			"math.abs(args.a)":       new(big.Rat).Abs(a),
			"math.floor(args.a)":     floorOf(a),
			"-math.ceil(-args.a)":    floorOf(a),
			"double(string(args.a))": a,
			"args.a < args.b ? -1 : args.a == args.b ? 0 : 1": big.NewRat(int64(a.Cmp(b)), 1),
		}
		if b.Sign() != 0 {
			wants["args.a / args.b"] = to34Digits(new(big.Rat).Quo(a, b))
		}
		for src, want := range wants {
			x, err := env.Value(src, InRule)
			if err != nil {
				t.Fatal(err)
			}
			got, doubt := x.Value(in)
			if doubt != nil || ratOf(t, got).Cmp(want) != 0 {
				t.Fatalf("%s with %v = %v, %v; want %s", src, in.Args, got, doubt, want.FloatString(60))
			}
			in.Args["result"] = got
			if r := condition(t, env, "("+src+") == args.result").Test(in); !r.True {
				t.Fatalf("%s with %v does not equal its own result: %s", src, in.Args, outcome(r))
			}
		}
	}
}

func TestDecimals(t *testing.T) {
	in := &Input{Now: noon, Args: object{"a": 64.1, "huge": json.Number("1e999999"), "tiny": json.Number("1e-999999"), "prices": array{0.1, 0.2}}}
	expectOutcomes(t, NewEnv(nil), in, strings.ReplaceAll(`
		args.a + 0.1 + 35.8 == 100 && 1.10 * 3 == 3.3 && args.prices.sum() == 0.3 && [].sum() == 0 => true
		0.1 < 0.10000000000000000001 && int(0.99999999999999999999) == 0 && math.round(-2.5) == -3 && math.ceil(0.001) == 1 => true
		string(2 / 3) == "0.6666666666666666666666666666666667" && math.sqrt(0.01) == 0.1 => true
		args.prices.max() == 0.2 && [now, now - duration("1h")].min() < now && [duration("1h"), duration("1h")].sum() == duration("2h") => true
		[1, "2"].sum() == 3 => error [1, "2"][1] is a string, where a number is needed
		args.huge + 1 > 0 => error args.huge is not a finite number, nor any other JSON value
		args.tiny > 0 => true
		args.tiny + 1 > 0 => error args.tiny + 1 RANGE
		1e300 * 1e300 > 0 => error 1e+300 * 1e+300 RANGE
		1e-300 * 1e-300 > 0 => error 1e-300 * 1e-300 RANGE`, "RANGE", outOfRange))
}

func TestTypesOfNumbers(t *testing.T) {
	expectOfSample(t, `
		type(1) != type(0.5) && type(1) == type(-2.0) && type(0.5) == type(1.5) && type(args.n) == type(args.max) => true
		math.bitNot(1u) == 18446744073709551614u && math.bitShiftLeft(uint(args.n), 60) == 13835058055282163712u => true
		math.bitNot(math.bitOr(1u, 2u)) == 18446744073709551612u && math.bitNot(1) == -2 => true`)
}
