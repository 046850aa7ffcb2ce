package main

import "testing"

func TestAllEnginesGiveTheSameVerdicts(t *testing.T) {
	for _, w := range []workload{scoped(10), scoped(100), scoped(1000), flat(100), paired(100)} {
		if _, err := deciders(t.Context(), w, requestCount); err != nil {
			t.Error(err)
		}
		allowed := 0
		for _, q := range w.requests {
			if w.allows(q) {
				allowed++
			}
		}
		if allowed < requestCount/4 || allowed > 3*requestCount/4 {
			t.Errorf("workload %s allows %d of %d, which says little", w.name, allowed, requestCount)
		}
	}
}

func TestADecisionAllocatesLittle(t *testing.T) {
	const maxAllocations = 20
	decide, _ := rungsDeciders(scoped(100))
	if got := allocations(decide); got > maxAllocations {
		t.Errorf("a decision makes %.1f allocations, want at most %d", got, maxAllocations)
	}
}

// BenchmarkRungs is for profiling; the program itself makes the comparisons.
func BenchmarkRungs(b *testing.B) {
	for _, w := range []workload{scoped(10), scoped(100), scoped(10_000), flat(100), paired(100)} {
		for _, call := range []string{"Decide", "Preview"} {
			b.Run(call+"/"+w.name, func(b *testing.B) {
				decide, preview := rungsDeciders(w)
				if call == "Preview" {
					decide = preview
				}
				b.ReportAllocs()
				for call := 0; b.Loop(); call++ {
					decide.inTurn(call)
				}
			})
		}
	}
}
