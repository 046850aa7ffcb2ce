package store_test

import (
	"runtime"
	"strconv"
	"testing"
	"time"

	"github.com/rungs/rungs/ladder"
)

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
