package ladder_test

import (
	"context"
	"fmt"
	"testing"

	"github.com/rungs/rungs/ladder"
	"github.com/rungs/rungs/ladder/store"
)

// A frozen store takes no more commits once it is told, so that a session keeps its length.
type frozen struct {
	store.Store
	is bool
}

func (s *frozen) Commit(ctx context.Context, namespace string, c store.Commit) error {
	if s.is {
		return nil
	}
	return s.Store.Commit(ctx, namespace, c)
}

// Each action of the session gives the fact a value. Then one decision reads the
// fact, or one more action adds to it and is reported.
func BenchmarkSession(b *testing.B) {
	for _, fact := range []struct{ name, declaration, value, condition string }{
		{"latest", "type: int, keep: latest", "result.n", "facts.f >= 0"},
		{"first", "type: int, keep: first", "result.n", "facts.f >= 0"},
		{"sum", "type: int, keep: sum", "result.n", "facts.f >= 0"},
		{"all, from the first ten", "type: list, keep: all", "result.n < 10 ? [result.n] : []", "args.n in facts.f"},
		{"all", "type: list, keep: all", "result.n", "args.n in facts.f"},
	} {
		for _, actions := range []int{10, 10_000} {
			b.Run(fmt.Sprint(fact.name, "/", actions), func(b *testing.B) {
				state := &frozen{Store: store.NewMemory()}
				engine := newEngine(b, fmt.Sprintf(`
zone: z
default: allow
facts: {f: {%s, about: session, evidence: [{from: look, value: "%s"}]}}
actions: {buy: {guards: [{require: %s}]}}`, fact.declaration, fact.value, fact.condition), ladder.WithStore(state))
				report := func(decision string, n int) {
					succeed(b, engine.Report(b.Context(), ladder.Report{Decision: decision, Outcome: ladder.Done, Result: object{"n": n}}))
				}
				for n := range actions - 1 {
					report(decide(b, engine, action("look", nil), ladder.Run).ID, n)
				}
				buy := action("buy", object{"n": 5})
				b.Run("decide", func(b *testing.B) {
					for b.Loop() {
						decide(b, engine, buy, ladder.Run)
					}
				})
				last := decide(b, engine, action("look", nil), ladder.Run).ID
				state.is = true
				b.Run("report", func(b *testing.B) {
					for b.Loop() {
						report(last, actions-1)
					}
				})
			})
		}
	}
}
