package sqlstore_test

import (
	"runtime"
	"runtime/metrics"
	"strconv"
	"testing"

	"github.com/rungs/rungs/internal/audit"
	"github.com/rungs/rungs/ladder"
)

// BenchmarkAudit audits a full store of signed records, and reports the most
// heap that was live meanwhile.
func BenchmarkAudit(b *testing.B) {
	for _, kind := range kinds {
		b.Run(kind.name, func(b *testing.B) {
			s := newSignedShop(b, kind.create(b))
			together(b, *stored, func(i int) error {
				a := action("get_orders", "count", i%100)
				a.Principal = ladder.Principal{ID: "agent-" + strconv.Itoa(i%1000)}
				_, err := s.Decide(b.Context(), a)
				return err
			})
			runtime.GC()
			live, most := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}, uint64(0)
			for b.Loop() {
				summary, err := audit.Store(b.Context(), s.store, zone, audit.Options{Verifier: s.verifier, Progress: func(int64, int64) {
					metrics.Read(live)
					most = max(most, live[0].Value.Uint64())
				}})
				if check(b, err); summary.Records != int64(*stored) {
					b.Fatalf("the audit says %+v", summary)
				}
			}
			b.ReportMetric(float64(most)/1e6, "heap-MB")
			b.ReportMetric(b.Elapsed().Seconds()/float64(b.N), "s/audit")
		})
	}
}
