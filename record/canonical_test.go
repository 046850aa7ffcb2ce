package record

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/gowebpki/jcs"
)

// A filler sets every field that reflection finds, so that a new field is
// tested without anyone remembering to.
type filler struct{ *rand.Rand }

var pieces = []string{
	"a", "B", "refund-cap", "a longer run of plain text", " ", `"`, `\`, "/", "\n", "\t", "\r", "\b", "\f", "\x00", "\x1f", "\x7f",
	"<&>", "é", "\u2028", "\ud7ff", "\ue000", "\uffff", "\ufffd", "😀", "\U0010ffff",
}

func (f filler) text(broken bool) string {
	var text strings.Builder
	for range f.IntN(4) {
		text.WriteString(pieces[f.IntN(len(pieces))])
	}
	if broken && f.IntN(8) == 0 {
		text.WriteString("\xff\xe2\x82")
	}
	return text.String()
}

func (f filler) value(depth int) any {
	switch f.IntN(9) {
	case 0:
		return nil
	case 1:
		return f.IntN(2) == 0
	case 2:
		return f.Int64N(1<<54) - 1<<53
	case 3:
		return f.NormFloat64() * math.Pow10(f.IntN(40)-26)
	case 4:
		return json.Number(fmt.Sprintf("%d.%d0e%d", f.IntN(200)-100, f.IntN(100), f.IntN(20)-12))
	case 5:
		return noon.Add(time.Duration(f.Int64()))
	case 6:
		var list []any
		f.fill(reflect.ValueOf(&list).Elem(), depth+1)
		return list
	case 7:
		var object map[string]any
		f.fill(reflect.ValueOf(&object).Elem(), depth+1)
		return object
	}
	return f.text(true)
}

func (f filler) fill(v reflect.Value, depth int) {
	size := f.IntN(max(1, 4-depth/2))
	switch v.Kind() {
	case reflect.String:
		v.SetString(f.text(true))
	case reflect.Bool:
		v.SetBool(f.IntN(2) == 0)
	case reflect.Int, reflect.Int64:
		v.SetInt(int64(f.IntN(200) - 2))
	case reflect.Interface:
		if value := f.value(depth); value != nil {
			v.Set(reflect.ValueOf(value))
		}
	case reflect.Pointer:
		if size > 0 {
			v.Set(reflect.New(v.Type().Elem()))
			f.fill(v.Elem(), depth+1)
		}
	case reflect.Slice:
		v.Set(reflect.MakeSlice(v.Type(), size, size))
		for i := range size {
			f.fill(v.Index(i), depth+1)
		}
	case reflect.Uint8:
		v.SetUint(uint64(f.IntN(256)))
	case reflect.Array:
		for i := range v.Len() {
			f.fill(v.Index(i), depth)
		}
	case reflect.Map:
		v.Set(reflect.MakeMap(v.Type()))
		for range 2 * size {
			item := reflect.New(v.Type().Elem()).Elem()
			f.fill(item, depth+1)
			v.SetMapIndex(reflect.ValueOf(f.text(false)), item)
		}
	case reflect.Struct:
		if t, ok := v.Addr().Interface().(*time.Time); ok {
			*t = noon.Add(time.Duration(f.Int64()))
			return
		}
		for _, field := range v.Fields() {
			f.fill(field, depth)
		}
	default:
		panic("teach the filler about " + v.Type().String())
	}
}

// plainForm is v by way of encoding/json and jcs, less the keys given.
func plainForm(v any, without ...string) string {
	var fields map[string]json.RawMessage
	if err := json.Unmarshal(must(json.Marshal(v)), &fields); err != nil {
		panic(err)
	}
	for _, key := range without {
		delete(fields, key)
	}
	return string(must(jcs.Transform(must(json.Marshal(fields)))))
}

func TestSealEqualsMarshalThenJCS(t *testing.T) {
	for seed := range uint64(120) {
		var r Record
		filler{rand.New(rand.NewPCG(seed, 1))}.fill(reflect.ValueOf(&r).Elem(), 0)
		sealed := must(r.Seal(nil, Call{}))

		body := plainForm(r, hashKey, signatureKey)
		want := fmt.Sprintf(`%s,"normative_hash":"sha256:%x","signed_verdict":""}`, body[:len(body)-1], sha256.Sum256([]byte(body)))
		if string(sealed) != want {
			t.Fatalf("seed %d:\n got %s\nwant %s", seed, sealed, want)
		}
		if seed%10 != 0 {
			continue
		}
		opened, err := sealed.Open()
		if err != nil {
			t.Fatalf("seed %d: %v", seed, err)
		}
		if got := plainForm(opened); got != plainForm(r) {
			t.Fatalf("seed %d: opened as\n%s\nwant\n%s", seed, got, plainForm(r))
		}
		if text := must(Explain(sealed)); strings.ContainsAny(text, "\x00\x1f\x7f\b\f\r\t\u2028") {
			t.Fatalf("seed %d: the prose has a control character: %q", seed, text)
		}
	}
}

func TestEventsKeepEveryField(t *testing.T) {
	for seed := range uint64(40) {
		var e Event
		filler{rand.New(rand.NewPCG(seed, 2))}.fill(reflect.ValueOf(&e).Elem(), 0)
		e.Kind = KindOverride
		opened, err := must(e.Seal()).Event()
		if err != nil || plainForm(opened) != plainForm(e) {
			t.Fatalf("seed %d: opened as %+v, %v; want %+v", seed, opened, err, e)
		}
		if want := fmt.Sprintf("sha256:%x", sha256.Sum256([]byte(plainForm(e, hashKey)))); e.NormativeHash != want {
			t.Fatalf("seed %d: hash %s, want %s", seed, e.NormativeHash, want)
		}
	}
}
