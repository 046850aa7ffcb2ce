package record

import (
	"testing"
	"time"
)

func TestTimesAreWrittenAsEncodingJSONWritesThem(t *testing.T) {
	w, noon := new(writer), time.Date(2027, 1, 15, 12, 0, 0, 0, time.FixedZone("", 3600))
	for _, at := range []time.Time{
		time.Unix(0, 0), noon, noon.Add(1), noon.Add(120 * time.Millisecond), noon.Add(time.Second - 1), noon.Add(10 * time.Second),
		time.Unix(-1, 5), {}, time.Date(10000, 1, 1, 0, 0, 0, 0, time.UTC), time.Date(10000, 1, 1, 0, 0, 0, 1, time.UTC), noon,
	} {
		w.buf, w.err = nil, nil
		w.time("", at)
		if want, err := at.UTC().MarshalJSON(); (err == nil) != (w.err == nil) || err == nil && string(want) != string(w.buf) {
			t.Errorf("got %s and %v, want %s and %v", w.buf, w.err, want, err)
		}
	}
}
