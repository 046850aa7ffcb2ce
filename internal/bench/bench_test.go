package main

import "testing"

func TestAllEnginesGiveTheSameVerdicts(t *testing.T) {
	for _, w := range []workload{scoped(10), scoped(100), scoped(1000), flat(100)} {
		if _, err := deciders(w, requestCount); err != nil {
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
	w := scoped(100)
	if got := allocations(rungsDecider(w, loadRungs(rungsSource(w)).Decide)); got > maxAllocations {
		t.Errorf("a decision makes %.1f allocations, want at most %d", got, maxAllocations)
	}
}

// BenchmarkRungs is for profiling; the program itself makes the comparisons.
func BenchmarkRungs(b *testing.B) {
	for _, w := range []workload{scoped(10), scoped(100), scoped(10_000), flat(100)} {
		engine := loadRungs(rungsSource(w))
		for name, decide := range map[string]decider{"Decide": rungsDecider(w, engine.Decide), "Preview": rungsDecider(w, engine.Preview)} {
			b.Run(name+"/"+w.name, func(b *testing.B) {
				b.ReportAllocs()
				for call := 0; b.Loop(); call++ {
					decide.inTurn(call)
				}
			})
		}
	}
}
