package store_test

import (
	"errors"
	"runtime"
	"strconv"
	"testing"
	"time"

	"github.com/rungs/rungs/ladder"
	"github.com/rungs/rungs/ladder/store"
)

func TestADecisionCanBeReportedForADayAfterItsRecordIsDropped(t *testing.T) {
	policy, err := ladder.Parse([]byte("zone: shop\ndefault: allow\nactions: {pay: {guards: [{policy: two}]}}\nreusable: {two: {budget: {limit: 2, window: month}}}"))
	if err != nil {
		t.Fatal(err)
	}
	now := start
	engine, err := ladder.New(policy, ladder.WithStore(store.NewMemory(store.KeepEntries(1))), ladder.WithClock(ladder.ClockFunc(func() time.Time { return now })))
	if err != nil {
		t.Fatal(err)
	}
	decide := func(name, id string, want bool) string {
		d, err := engine.Decide(t.Context(), ladder.Action{ID: id, Session: "s", Principal: ladder.Principal{ID: "a"}, Name: name})
		if err != nil || d.Proceed() != want {
			t.Fatalf("%s: %s: %v", name, d.Reason, err)
		}
		return d.ID
	}
	cancel := func(r ladder.Report, want error) {
		r.Outcome = ladder.Cancelled
		if err := engine.Report(t.Context(), r); !errors.Is(err, want) {
			t.Errorf("Report(%+v) = %v, want %v", r, err, want)
		}
	}
	plain, late, paid := decide("read", "", true), decide("read", "", true), decide("pay", "", true)
	decide("pay", "call-1", true)
	refused := decide("pay", "", false)
	decide("read", "call-2", true)

	now = start.Add(24*time.Hour - time.Second)
	for _, r := range []ladder.Report{{Decision: plain}, {Decision: paid}, {Session: "s", ID: "call-1"}, {Session: "s", ID: "call-2"}} {
		cancel(r, nil)
	}
	cancel(ladder.Report{Decision: refused}, ladder.ErrNotFound)
	decide("pay", "", true)
	decide("pay", "", true)
	now = start.Add(24 * time.Hour)
	cancel(ladder.Report{Decision: late}, ladder.ErrNotFound)
}

// BenchmarkActionsWithIDs reports the heap that an engine holds after so many
// actions as -benchtime gives, all of which can still be reported.
func BenchmarkActionsWithIDs(b *testing.B) {
	for name, step := range map[string]time.Duration{"over a day": 80 * time.Millisecond, "at once": 0} {
		b.Run(name, func(b *testing.B) {
			policy, err := ladder.Parse([]byte("zone: shop\ndefault: allow\n"))
			if err != nil {
				b.Fatal(err)
			}
			now := start
			engine, err := ladder.New(policy, ladder.WithClock(ladder.ClockFunc(func() time.Time { return now })))
			for n := 0; err == nil && b.Loop(); n++ {
				now = now.Add(step)
				_, err = engine.Decide(b.Context(), ladder.Action{ID: strconv.Itoa(n), Session: "s", Principal: ladder.Principal{ID: "a"}, Name: "read"})
			}
			if err != nil {
				b.Fatal(err)
			}
			runtime.GC()
			var stats runtime.MemStats
			runtime.ReadMemStats(&stats)
			b.ReportMetric(float64(stats.HeapAlloc)/1e6, "heap-MB")
			if err := engine.Report(b.Context(), ladder.Report{Session: "s", ID: "0", Outcome: ladder.Done}); err != nil {
				b.Fatal(err)
			}
		})
	}
}
