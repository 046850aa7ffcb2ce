package jsonvalue

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"math"
	"strings"
	"testing"
	"time"
)

// classes holds values that are equal within a row, and in no two rows.
var classes = []list{
	{nil}, {true}, {false}, {""}, {"n"}, {"200"}, {"NaN"}, {"\xfe"}, {"\xff"}, {"\ufffd"},
	{200, 200.0, uint8(200), uint(200), float32(200), json.Number("200.0"), json.Number("2e2")},
	{0, math.Copysign(0, -1), json.Number("-0.0"), json.Number("0e9")},
	{0.1, float32(0.1), json.Number("0.10")}, {json.Number("0.10000000000000001")},
	{int64(1 << 53), float64(1 << 53)}, {int64(1<<53 + 1), json.Number("9007199254740993")},
	{uint64(math.MaxUint64), json.Number("18446744073709551615")}, {-1},
	{list{}, list(nil)}, {object{}, object(nil)}, {list{nil}}, {list{list{}}}, {object{"": nil}},
	{list{"a", "b"}}, {list{"ab"}}, {list{"as1:b"}}, {list{"b", "a"}}, {object{"a": "b"}}, {list{1, 2}}, {list{12}},
	{list{list{1}, 2}}, {list{list{1, 2}}}, {object{"a": 1, "b": 2}, object{"b": 2.0, "a": 1.0}},
}

func TestEqualAndSumAgree(t *testing.T) {
	for i, class := range classes {
		for j, other := range classes {
			for _, a := range class {
				for _, b := range other {
					if equal, same := Equal(a, b), Sum(nil, a) == Sum(nil, b); equal != (i == j) || same != equal {
						t.Errorf("%#v and %#v: Equal is %v, and the same Sum %v", a, b, equal, same)
					}
				}
			}
		}
	}
}

func TestSumOfOtherValues(t *testing.T) {
	instant := time.Date(2027, 1, 15, 11, 0, 0, 0, time.FixedZone("", 3600))
	typed := list{[]string{"a"}, map[string]string{"b": "c"}, instant, []int{1}}
	if Sum(nil, typed) != Sum(nil, list{list{"a"}, object{"b": "c"}, "2027-01-15T10:00:00Z", list{1}}) {
		t.Error("Go values differ from the JSON values that they stand for")
	}
	sums := []string{Sum([]byte("one"), nil), Sum([]byte("two"), nil)}
	for _, v := range (list{nil, "NaN", math.NaN(), math.Inf(1), math.Inf(-1), make(chan int)}) {
		sums = append(sums, Sum(nil, v))
	}
	seen := map[string]bool{}
	for i, sum := range sums {
		if seen[sum] || len(sum) != 32 {
			t.Errorf("sum %d is %s", i, sum)
		}
		seen[sum] = true
	}
}

func TestSumAcrossChunks(t *testing.T) {
	for _, length := range []int{hashChunk - 12, hashChunk - 8, hashChunk, 3*hashChunk + 1} {
		text := strings.Repeat("0123456789", length)[:length]
		form := fmt.Sprintf("l3:s%d:%sl%d:%ss%[1]d:%[2]s", length, text, length, strings.Repeat("n", length))
		if got, want := Sum(nil, list{text, make(list, length), text}), fmt.Sprintf("%.16x", sha256.Sum256([]byte(form))); got != want {
			t.Errorf("at %d bytes got %s, want %s", length, got, want)
		}
	}
}
