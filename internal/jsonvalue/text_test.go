package jsonvalue

import (
	"encoding/json"
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/gowebpki/jcs"
)

func canonical(t *testing.T, v any) string {
	t.Helper()
	text, err := json.Marshal(list{v})
	if err == nil {
		text, err = jcs.Transform(text)
	}
	if err != nil {
		t.Fatal(err)
	}
	return string(text[1 : len(text)-1])
}

func TestEveryByteInEveryPlaceOfAString(t *testing.T) {
	for b := range 256 {
		for _, length := range []int{1, 3, 4, 7, 8, 11, 17} {
			for i := range length {
				text := []byte(strings.Repeat("a", length))
				text[i] = byte(b)
				if got, want := string(AppendString(nil, string(text))), canonical(t, string(text)); got != want {
					t.Fatalf("%q: got %s, want %s", text, got, want)
				}
			}
		}
	}
}

func TestDoublesAreWrittenAsInRFC8785(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	doubles := []float64{0, math.Copysign(0, -1), 1e-6, 1e-7, 1e20, 1e21, 5e-324, math.MaxFloat64}
	for range 2000 {
		doubles = append(doubles, random.NormFloat64()*math.Pow10(random.IntN(60)-30))
	}
	for _, n := range doubles {
		d, _ := DecimalOf(n)
		if got, want := string(AppendNumber(nil, n)), canonical(t, n); got != want || string(d.Append(nil)) != want {
			t.Fatalf("got %s and %s, want %s", got, d.Append(nil), want)
		}
	}
}

func TestNumeralsKeepEveryDigit(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	digits := func() string { return strings.Repeat("0", random.IntN(9)) + pick("0", "5", "120", "1234567890123456") }
	for range 5000 {
		n := json.Number(pick("", "-") + pick("0", "7", "1"+digits()) + pick("", "."+digits()) + pick("", "", fmt.Sprint("E", random.IntN(60)-30)))
		d, ok := DecimalOf(n)
		text := string(AppendNumber(nil, n))
		got, _ := new(big.Rat).SetString(text)
		want, _ := new(big.Rat).SetString(string(n))
		if !ok || got.Cmp(want) != 0 || text != string(d.Append(nil)) || d.IsInteger() != want.IsInt() {
			t.Fatalf("%s is written %s, and is %+v", n, text, d)
		}
		double, _ := want.Float64()
		if fits := math.Abs(double) <= 1<<53 && canonical(t, double) == text; FitsDouble(n) != fits {
			t.Fatalf("FitsDouble(%s) is not %v", n, fits)
		}
	}
}

func TestWhatIsNotANumber(t *testing.T) {
	others := []any{nil, "1", true, math.NaN(), math.Inf(1), float32(math.Inf(-1))}
	for _, text := range []string{"", "-", "+1", "01", "1.", ".5", "1e", "1e+", "0x10", "1_0", " 1", "--1", "NaN", "1e99999999"} {
		others = append(others, json.Number(text))
	}
	for _, v := range others {
		if _, ok := DecimalOf(v); ok || IsNumber(v) || FitsDouble(v) {
			t.Errorf("%#v is a number", v)
		}
	}
}
