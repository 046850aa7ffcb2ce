package record

import (
	"encoding/json"
	"math"
	"math/big"
	"math/rand/v2"
	"testing"
)

func TestAmountOf(t *testing.T) {
	for number, want := range map[any]string{
		0: "0", 100: "100", 0.1: "0.1", float32(0.1): "0.1", json.Number("-0.0"): "0", json.Number("1.2e3"): "1200",
		1e-300:                               "0.000000000000000001",
		json.Number("0.9999999999999999991"): "1",
		json.Number("999999999999999999.999999999999999999"):  "999999999999999999.999999999999999999",
		json.Number("999999999999999999.9999999999999999991"): "is 10^18 or more",
		1e18: "is 10^18 or more", -0.5: "is negative", "12": "is not a number", nil: "is not a number", math.Inf(1): "is not a number",
	} {
		amount, err := AmountOf(number)
		got := amount.String()
		if err != nil {
			got = err.Error()
		}
		if got != want {
			t.Errorf("AmountOf(%v) = %s, want %s", number, got, want)
		}
	}
}

func exactly(a Amount) *big.Rat {
	return new(big.Rat).Add(big.NewRat(a.Whole, 1), big.NewRat(a.Frac, AmountScale))
}

func TestAmountsAgreeWithRationals(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 4))
	draw := func() Amount {
		return Amount{
			[]int64{0, -1, random.Int64N(2*AmountScale) - AmountScale}[random.IntN(3)],
			[]int64{0, 1, AmountScale - 1, random.Int64N(AmountScale)}[random.IntN(4)],
		}
	}
	for range 1000 {
		a, b := draw(), draw()
		difference := a.Add(b.Neg())
		printed, _ := new(big.Rat).SetString(difference.String())
		want := new(big.Rat).Sub(exactly(a), exactly(b))
		if printed.Cmp(want) != 0 || difference.Frac < 0 || difference.Frac >= AmountScale || a.Compare(b) != want.Sign() {
			t.Fatalf("%v - %v = %v, and they compare as %d", a, b, difference, a.Compare(b))
		}
	}
}

func TestASumNeverWrapsRound(t *testing.T) {
	large := must(AmountOf(9e17))
	var up, down Amount
	for range 30 {
		more, less := up.Add(large), down.Add(large.Neg())
		if more.Compare(up) < 0 || less.Compare(down) > 0 {
			t.Fatalf("%v went to %v, and %v to %v", up, more, down, less)
		}
		up, down = more, less
	}
	if got := (Amount{Whole: math.MinInt64}).String(); got != "-9223372036854775808" {
		t.Errorf("the least amount prints as %s", got)
	}
}
