package typed

import (
	"encoding/json"
	"math"
	"strings"
	"testing"
	"time"

	"github.com/rungs/rungs/record"
)

func TestFits(t *testing.T) {
	for kind, c := range map[record.Type]struct{ fit, misfit []any }{
		record.TypeString: {[]any{"", "a"}, []any{1, json.Number("1"), true}},
		record.TypeText:   {[]any{"a"}, []any{[]any{"a"}}},
		record.TypeInt:    {[]any{0, -3, 12.0, uint8(1), json.Number("1.2e1")}, []any{1.5, "1", json.Number("1.0000000000000000001"), math.Inf(1)}},
		record.TypeNumber: {[]any{1, 1.5, json.Number("1e3")}, []any{"1", true, math.NaN(), json.Number("one")}},
		record.TypeBool:   {[]any{true, false}, []any{"true", 1}},
		record.TypeList:   {[]any{[]any{}}, []any{map[string]any{}, "[]"}},
		record.TypeMap:    {[]any{map[string]any{}}, []any{[]any{}}},
		record.TypeDate:   {[]any{"2028-02-29"}, []any{"2027-02-29", "15/01/2027", "2027-01-15T10:00:00Z", ""}},
		record.TypePath:   {[]any{"/a", "../b"}, []any{"", "/a\x00.txt", 1}},
		record.TypeEmail:  {[]any{"kim@example.com"}, []any{"", "kim", "kim@", "Kim <kim@example.com>", "kim@example.com\n"}},
		record.TypePhone:  {[]any{"+33 6 12 34 56 78", "+1 (202) 555-0142"}, []any{"", "soon", "06 12 34 56 78", "(202) 555-0142", 33612345678}},
		record.TypeTimestamp: {
			[]any{"2027-01-15T10:00:00Z", "2027-01-15T10:00:00.5+01:00", "2027-01-15t10:00:00z"},
			[]any{"2027-01-15T10:00:00", "2027-01-15", 1800000000},
		},
	} {
		for _, v := range c.fit {
			if !(Shape{Type: kind}).Fits(v) {
				t.Errorf("%#v is not a %s", v, kind)
			}
		}
		for _, v := range append(c.misfit, nil) {
			if (Shape{Type: kind}).Fits(v) {
				t.Errorf("%#v is a %s", v, kind)
			}
		}
	}
}

func TestValuesAreComparedByMeaning(t *testing.T) {
	sizes := Shape{Type: record.TypeNumber, Values: []any{1, 2.5}}
	times := Shape{Type: record.TypeTimestamp, Values: []any{"2027-01-15T10:00:00Z"}}
	words := Shape{Type: record.TypeString, Values: times.Values}
	const sameInstant = "2027-01-15T11:00:00+01:00"
	if !sizes.Fits(json.Number("2.50")) || sizes.Fits(2) || !times.Fits(sameInstant) || times.Fits("2027-01-15T11:00:00Z") || words.Fits(sameInstant) {
		t.Error("a value was compared by its spelling, or a string as a time")
	}
}

func TestForConditions(t *testing.T) {
	if got := (Shape{Type: record.TypeDate}).ForConditions("2027-01-15"); got != time.Date(2027, 1, 15, 0, 0, 0, 0, time.UTC) {
		t.Errorf("a date is read as %v", got)
	}
	if got := (Shape{Type: record.TypeString}).ForConditions("2027-01-15"); got != "2027-01-15" {
		t.Errorf("a string is read as %v", got)
	}
}

func TestEmailIsLoweredWithoutChangingItsDomain(t *testing.T) {
	if got := (Shape{Type: record.TypeEmail}).ForConditions("Émile@Gİthub.Example"); got != "émile@gİthub.example" {
		t.Errorf("read as %v", got)
	}
}

func TestCuttingSplitsNoCharacter(t *testing.T) {
	name := "a" + strings.Repeat("é", 200)
	if got := Word(name) + Path("args", name); strings.Contains(got, `\x`) {
		t.Errorf("got %s", got)
	}
}

func TestRecordable(t *testing.T) {
	tiers := Shape{Type: record.TypeString, Values: []any{"gold"}}
	for _, c := range []struct {
		shape Shape
		value any
		want  bool
	}{
		{Shape{}, 12, true}, {Shape{}, false, true}, {Shape{}, time.Time{}, true},
		{Shape{}, "free text", false}, {Shape{}, "2027-01-15", false}, {Shape{}, []any{1}, false}, {Shape{}, json.Number("free text"), false},
		{Shape{Type: record.TypeDate}, "2027-01-15", true}, {Shape{Type: record.TypeDate}, "free text", false},
		{tiers, "gold", true}, {tiers, "free text", false},
	} {
		secret := c.shape
		secret.Sensitive = true
		if c.shape.Recordable(c.value) != c.want || secret.Recordable(c.value) {
			t.Errorf("%#v as %v: want %v, and never if sensitive", c.value, c.shape, c.want)
		}
	}
}

func TestString(t *testing.T) {
	for want, shape := range map[string]Shape{
		"a string, one of basic, gold": {Type: record.TypeString, Values: []any{"basic", "gold"}},
		"an int":                       {Type: record.TypeInt},
		"a date such as 2027-01-15":    {Type: record.TypeDate},
	} {
		if got := shape.String(); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
