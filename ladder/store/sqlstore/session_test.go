package sqlstore_test

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/rungs/rungs/ladder"
	"github.com/rungs/rungs/ladder/store"
)

// conflictCounter counts a store's commits, and those that conflict.
type conflictCounter struct {
	store.Store
	commits, conflicts atomic.Int64
}

func (s *conflictCounter) Commit(ctx context.Context, namespace string, c store.Commit) error {
	err := s.Store.Commit(ctx, namespace, c)
	s.commits.Add(1)
	if errors.Is(err, store.ErrConflict) {
		s.conflicts.Add(1)
	}
	return err
}

func TestNoneOf64CallersInOneSessionGivesUp(t *testing.T) {
	slow(t)
	const callers, each = 64, 4
	stores := map[string]func(*testing.T) store.Store{
		"memory": func(*testing.T) store.Store { return store.NewMemory() },
		"sqlite": func(t *testing.T) store.Store { return newSQLite(t).store(t) },
	}
	// Each policy's audit passes only if no caller's contribution was lost.
	for name, policy := range map[string]string{
		"identifiers": `
actions:
  call: {guards: [{form: {contact: {type: email, required: true, identifies: true}}}]}
  audit: {guards: [{require: identifiers.contact == "u1@shop.example"}]}`,
		"sum at start": `
facts: {calls: {type: int, about: session, keep: sum, evidence: [{from: call, at: start, value: "1"}]}}
actions: {call: {guards: [{require: facts.calls < 1000}]}, audit: {guards: [{require: facts.calls == args.calls}]}}`,
		"latest of results": `
facts: {last: {type: int, about: session, evidence: [{from: call, value: result}]}}
actions: {audit: {guards: [{require: facts.last == args.calls - 1}]}}`,
		"all of results": `
facts: {seen: {type: list, about: session, keep: all, evidence: [{from: call, value: result}]}}
actions: {audit: {guards: [{require: size(facts.seen) == args.calls}]}}`,
	} {
		for kind, open := range stores {
			t.Run(name+"/"+kind, func(t *testing.T) {
				counter := &conflictCounter{Store: open(t)}
				engine := engineIn(t, "zone: z\ndefault: allow"+policy, counter)
				call := func(n int) {
					a := action("call", "contact", "u1@shop.example")
					a.Session, a.SetBy = "shared", map[string]ladder.Source{"contact": ladder.ByPerson}
					if _, err := engine.Do(t.Context(), a, func(context.Context, map[string]any) (any, error) { return n, nil }); err != nil {
						t.Error(err)
					}
				}
				var wg sync.WaitGroup
				for caller := range callers {
					wg.Go(func() {
						for i := range each {
							call(caller*each + i)
						}
					})
				}
				wg.Wait()
				conflicts, commits := counter.conflicts.Load(), counter.commits.Load()
				t.Logf("%d of %d commits conflicted", conflicts, commits)
				if conflicts > commits/2 {
					t.Error("the callers do not take turns")
				}

				call(callers * each)
				audit := action("audit", "calls", callers*each+1)
				audit.Session = "shared"
				decide(t, engine, audit, ladder.Run)
			})
		}
	}
}
