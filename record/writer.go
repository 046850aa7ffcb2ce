package record

import (
	"bytes"
	"cmp"
	"maps"
	"slices"
	"strconv"
	"sync"
	"time"

	"github.com/rungs/rungs/internal/jsonvalue"
)

// A writer appends JSON in the form of RFC 8785. Its callers give the keys of
// an object in order, each with its punctuation, as in `,"zone":`.
type writer struct {
	buf []byte
	err error
	// second is the last time that was written, less its fraction, and clock is
	// that time's text without its zone.
	second int64
	clock  []byte
}

var writers = sync.Pool{New: func() any { return new(writer) }}

func newWriter() *writer {
	w := writers.Get().(*writer)
	w.buf, w.err = w.buf[:0], nil
	return w
}

func (w *writer) release() {
	if cap(w.buf) <= 256<<10 { // one huge record must not pin its buffer
		writers.Put(w)
	}
}

func (w *writer) raw(text string) { w.buf = append(w.buf, text...) }

// end closes the object that began at start. Every key comes with a comma
// before it, so the first one's becomes the opening brace.
func (w *writer) end(start int) {
	if len(w.buf) == start {
		w.raw("{")
	}
	w.buf[start] = '{'
	w.raw("}")
}

func (w *writer) text(key, text string) {
	w.buf = jsonvalue.AppendString(append(w.buf, key...), text)
}

func (w *writer) textIfAny(key, text string) {
	if text != "" {
		w.text(key, text)
	}
}

func (w *writer) int(key string, n int64) {
	w.buf = strconv.AppendInt(append(w.buf, key...), n, 10)
}

func (w *writer) flag(key string, set bool) {
	if set {
		w.raw(key)
		w.raw("true")
	}
}

// time writes what time.Time.MarshalText does. It works the calendar out once a second.
func (w *writer) time(key string, t time.Time) {
	if t.Unix() != w.second || len(w.clock) == 0 {
		text, err := time.Unix(t.Unix(), 0).UTC().AppendText(w.clock[:0])
		w.second, w.clock = t.Unix(), bytes.TrimSuffix(text, []byte("Z"))
		w.err = cmp.Or(err, w.err)
	}
	buf := append(append(append(w.buf, key...), '"'), w.clock...)
	if nanos := t.Nanosecond(); nanos > 0 {
		point := len(buf)
		buf = bytes.TrimRight(strconv.AppendInt(buf, int64(1e9+nanos), 10), "0")
		buf[point] = '.'
	}
	w.buf = buf
	w.raw(`Z"`)
}

func (w *writer) texts(key string, texts []string) {
	buf := append(append(w.buf, key...), '[')
	for i, text := range texts {
		if i > 0 {
			buf = append(buf, ',')
		}
		buf = jsonvalue.AppendString(buf, text)
	}
	buf = append(buf, ']')
	w.buf = buf
}

func (w *writer) textsIfAny(key string, texts []string) {
	if len(texts) > 0 {
		w.texts(key, texts)
	}
}

func writeList[T any](w *writer, key string, items []T, write func(*writer, T)) {
	w.raw(key)
	w.raw("[")
	for i := range items {
		if i > 0 {
			w.raw(",")
		}
		write(w, items[i])
	}
	w.raw("]")
}

func writeListIfAny[T any](w *writer, key string, items []T, write func(*writer, T)) {
	if len(items) > 0 {
		writeList(w, key, items, write)
	}
}

func writeWord[T ~string](w *writer, word T) { w.text("", string(word)) }

func writeMap[V any](w *writer, key string, m map[string]V, write func(*writer, V)) {
	var room [8]jsonvalue.Member[V]
	members := jsonvalue.Members(room[:], m)
	if slices.ContainsFunc(members, func(m jsonvalue.Member[V]) bool { return !jsonvalue.IsPlain(m.Key) }) {
		members = jsonvalue.Members(room[:], withValidKeys(m))
		slices.SortFunc(members, func(a, b jsonvalue.Member[V]) int { return compareUTF16(a.Key, b.Key) })
	}
	w.raw(key)
	start := len(w.buf)
	for _, member := range members {
		w.text(",", member.Key)
		w.raw(":")
		write(w, member.Value)
	}
	w.end(start)
}

func writeMapIfAny[V any](w *writer, key string, m map[string]V, write func(*writer, V)) {
	if len(m) > 0 {
		writeMap(w, key, m, write)
	}
}

// withValidKeys repairs keys before they are sorted, since two may become one.
func withValidKeys[V any](m map[string]V) map[string]V {
	out := make(map[string]V, len(m))
	for _, key := range slices.Sorted(maps.Keys(m)) {
		out[string([]rune(key))] = m[key]
	}
	return out
}

// compareUTF16 orders valid UTF-8 as RFC 8785 does. That is the order of bytes,
// except that U+E000 to U+FFFF, which start with EE or EF, come last.
func compareUTF16(a, b string) int {
	for i := range min(len(a), len(b)) {
		if x, y := a[i], b[i]; x != y {
			if x >= 0xEE && y >= 0xEE && (x >= 0xF0) != (y >= 0xF0) {
				return cmp.Compare(y, x)
			}
			return cmp.Compare(x, y)
		}
	}
	return cmp.Compare(len(a), len(b))
}

// value writes a JSON value or a time. A number that a double would change is
// written as a string, since RFC 8785 knows only doubles.
func (w *writer) value(v any) {
	switch t := v.(type) {
	case string:
		w.text("", t)
	case nil:
		w.raw("null")
	case bool:
		w.buf = strconv.AppendBool(w.buf, t)
	case time.Time:
		w.text("", t.UTC().Format(time.RFC3339Nano))
	case []any:
		writeList(w, "", t, (*writer).value)
	case map[string]any:
		writeMap(w, "", t, (*writer).value)
	case float64, float32:
		w.number(v)
	default:
		if jsonvalue.IsNumber(v) {
			w.number(v)
		} else if normal, err := jsonvalue.Normalize(v); err != nil {
			w.err = err
		} else {
			w.value(normal)
		}
	}
}

func (w *writer) number(n any) {
	if jsonvalue.FitsDouble(n) {
		w.buf = jsonvalue.AppendNumber(w.buf, n)
	} else {
		w.text("", string(jsonvalue.AppendNumber(nil, n)))
	}
}
