package rules

import (
	"fmt"
	"maps"
	"slices"
	"testing"

	"github.com/rungs/rungs/internal/expr"
	"github.com/rungs/rungs/record"
)

// BenchmarkHolds has every rule hold every effect. Its time and memory should
// grow as the number of pairs does: by 16 from one size to the next.
func BenchmarkHolds(b *testing.B) {
	for _, size := range []int{250, 1000} {
		for _, kind := range []string{record.Write, ""} {
			var entries []*Entry
			for i := range size {
				e := &Entry{ID: fmt.Sprint("r", i), Level: RequireApproval, Kinds: []string{record.Write}}
				AddRow[[]string](e, nil, nil)
				entries = append(entries, e)
			}
			set := NewSet(entries, nil)
			in := &expr.Input{Action: &record.Action{Name: "a"}, Effects: slices.Repeat([]expr.Effect{{Effect: record.Effect{Kind: kind}}}, size)}
			b.Run(fmt.Sprintf("size=%d/kind=%s", size, kind), func(b *testing.B) {
				b.ReportAllocs()
				for b.Loop() {
					var e Evaluation
					set.Evaluate(in, nil, &e)
					lines := len(maps.Collect(e.Trace())) + len(slices.Collect(e.Undecided()))
					if held := len(e.Settle(size, DefaultAllow, nil).Held); held != size*size || lines != size {
						b.Fatalf("%d holds and %d lines", held, lines)
					}
				}
			})
		}
	}
}

// BenchmarkAllApply has rules that the index cannot rule out, and that are false.
func BenchmarkAllApply(b *testing.B) {
	env := expr.NewEnv(nil)
	var entries []*Entry
	for i := range 100 {
		when, err := env.Condition(fmt.Sprint("args.amount > ", 1000+i), expr.InRule)
		if err != nil {
			b.Fatal(err)
		}
		e := &Entry{ID: fmt.Sprint("r", i), Level: []Level{HardBlock, Allow}[i%2], Actions: []string{"pay"}}
		AddRow[[]string](e, nil, when)
		entries = append(entries, e)
	}
	set := NewSet(entries, nil)
	in := &expr.Input{Action: &record.Action{Name: "pay"}, Args: map[string]any{"amount": int64(5)}, Effects: make([]expr.Effect, 1)}
	var e Evaluation
	for b.Loop() {
		set.Evaluate(in, nil, &e)
	}
}
