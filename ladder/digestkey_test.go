package ladder_test

import (
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/rungs/rungs/ladder"
	"github.com/rungs/rungs/ladder/store"
	"github.com/rungs/rungs/record"
)

func TestAStoreTakesOneDigestKeyUntilItIsChangedOnPurpose(t *testing.T) {
	now, a := start, action("read", nil)
	shared, clock := ladder.WithStore(store.NewMemory()), ladder.WithClock(ladder.ClockFunc(func() time.Time { return now }))
	old := newEngine(t, allowAll, shared, clock, ladder.WithDigestKey(digestKey))
	next := newEngine(t, allowAll, shared, clock, ladder.WithDigestKey([]byte("another key, as long as need be")))
	refused := func(engine *ladder.Engine) {
		t.Helper()
		d, deciding := engine.Decide(t.Context(), a)
		_, previewing := engine.Preview(t.Context(), a)
		reporting := engine.Report(t.Context(), ladder.Report{Decision: "cns-x", Outcome: ladder.Done})
		for _, err := range []error{deciding, previewing, reporting, engine.CheckDigestKey(t.Context())} {
			if !errors.Is(err, ladder.ErrDigestKey) || d.Proceed() {
				t.Errorf("got %v, want ErrDigestKey", err)
			}
		}
	}
	if _, err := next.Preview(t.Context(), a); err != nil {
		t.Fatal(err)
	}
	decide(t, old, a, ladder.Run)
	refused(next)
	refused(newEngine(t, allowAll, shared))
	decide(t, newEngine(t, allowAll, shared, ladder.WithNamespace("another")), a, ladder.Run)

	if err := next.ChangeDigestKey(t.Context(), "", "It leaked."); !errors.Is(err, ladder.ErrInvalid) {
		t.Errorf("a change by nobody returned %v", err)
	}
	for range 2 {
		if err := next.ChangeDigestKey(t.Context(), "ops", "It leaked."); err != nil {
			t.Fatal(err)
		}
	}
	decide(t, next, a, ladder.Run)
	now = now.Add(time.Minute)
	refused(old)

	page, err := next.Journal(t.Context(), ladder.Query{Kind: record.KindDigestKey})
	if err != nil || len(page.Records) != 1 {
		t.Fatalf("the changes on record are %v: %v", page.Records, err)
	}
	if prose, err := record.Explain(page.Records[0]); !strings.Contains(prose, "ops changed the digest key") {
		t.Errorf("%s%v", prose, err)
	}
}
