package jsonvalue

import (
	"encoding/json"
	"errors"
	"reflect"
	"strings"
	"testing"
	"time"
)

type (
	object = map[string]any
	list   = []any
)

type panics struct{}

func (panics) MarshalJSON() ([]byte, error) { panic("hunter2") }

func TestNormalize(t *testing.T) {
	type order struct {
		ID uint64 `json:"id"`
	}
	for _, c := range []struct{ in, want any }{
		{object{"a": list{1, 2.5, nil, true}}, object{"a": list{1, 2.5, nil, true}}},
		{&order{1<<64 - 1}, object{"id": json.Number("18446744073709551615")}},
		{[]string{"a\xff"}, list{"a\xff"}},
		{map[string]string{"\xff": "b"}, object{"\xff": "b"}},
		{object(nil), object{}},
		{(*order)(nil), nil},
		{time.Unix(0, 0).UTC(), "1970-01-01T00:00:00Z"},
		{json.RawMessage(`[1.10]`), list{json.Number("1.10")}},
	} {
		if got, err := Normalize(c.in); err != nil || !reflect.DeepEqual(got, c.want) {
			t.Errorf("Normalize(%#v) = %#v, %v", c.in, got, err)
		}
	}
	for _, v := range []any{make(chan int), 1i, panics{}, json.Number("hunter2"), json.Number(""), json.RawMessage("hunter2")} {
		if _, err := Normalize(list{v}); err == nil || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("a %T gave %v", v, err)
		}
	}
}

func TestLimits(t *testing.T) {
	nested := func(depth int) json.RawMessage {
		return json.RawMessage(strings.Repeat("[", depth) + strings.Repeat("]", depth))
	}
	cycle := list{nil, nil}
	cycle[0], cycle[1] = cycle, cycle
	var doubled any = strings.Repeat("x", 1<<10)
	for range 60 {
		doubled = list{doubled, doubled}
	}
	large := strings.Repeat("x", MaxSize)
	for name, c := range map[string]struct {
		v    any
		want error
	}{
		"64 deep": {nested(64), nil}, "65 deep": {nested(65), ErrTooDeep}, "a cycle": {cycle, ErrTooDeep},
		"16 MiB": {large[2:], nil}, "a byte more": {large[1:], ErrTooLarge}, "a large key": {object{large: object{}}, ErrTooLarge},
		"one value, 2^60 times": {doubled, ErrTooLarge},
	} {
		if _, err := Normalize(c.v); !errors.Is(err, c.want) {
			t.Errorf("%s: got %v, want %v", name, err, c.want)
		}
	}
}

func TestCopiesShareNothing(t *testing.T) {
	build := func() object { return object{"a": list{object{"b": 1}, 2}, "c": 3} }
	original := build()
	normal, _ := Normalize(original)
	for _, copied := range []object{normal.(object), Clone(original)} {
		if !reflect.DeepEqual(copied, build()) {
			t.Fatalf("copied as %v", copied)
		}
		items := copied["a"].(list)
		copied["c"], items[1], items[0].(object)["b"] = 0, 0, 0
	}
	if !reflect.DeepEqual(original, build()) || Clone(nil) != nil {
		t.Errorf("the original became %v", original)
	}
}

func TestMapLeavesTheOriginalAsItWas(t *testing.T) {
	build := func() object { return object{"a": list{[]string{"b"}, 2}, "c": 3} }
	original := build()
	normal, err := new(Meter).Map(original)
	if err != nil || !reflect.DeepEqual(normal, object{"a": list{list{"b"}, 2}, "c": 3}) || !reflect.DeepEqual(original, build()) {
		t.Errorf("got %v, %v, and the original became %v", normal, err, original)
	}
}

func TestDecode(t *testing.T) {
	var v any
	if err := Decode([]byte(" 0.10000000000000000001\r\n"), &v); err != nil || v != json.Number("0.10000000000000000001") {
		t.Errorf("got %v, %v", v, err)
	}
	for _, text := range []string{"", "1 2", "{}]"} {
		if Decode([]byte(text), &v) == nil {
			t.Errorf("decoded %q", text)
		}
	}
}
