package tickets

import (
	"errors"
	"testing"
	"time"

	"github.com/rungs/rungs/ladder/internal/state"
	"github.com/rungs/rungs/ladder/internal/state/statetest"
	"github.com/rungs/rungs/record"
)

func TestOnlyATicketlessIDOfTheNamespaceTellsItsTime(t *testing.T) {
	now := time.UnixMilli(1_800_000_000_123)
	id := NewID("z", now, true)
	if at, ok := Ticketless("z", id); !ok || !at.Equal(now) {
		t.Errorf("%s gives %s, %t", id, at, ok)
	}
	for _, other := range []string{NewID("y", now, true), "cns-f" + id[5:], id[:20], ""} {
		if _, ok := Ticketless("z", other); ok {
			t.Errorf("%q passes", other)
		}
	}
}

func TestAnIDFindsOnlyItsOwnPrincipalsDecision(t *testing.T) {
	w := statetest.New(t)
	name := func(principal, decision string) {
		w.Do(func(txn *state.Txn) {
			Name(txn, &record.Action{ID: "1", Principal: record.Principal{ID: principal}}, decision)
		})
	}
	find := func(principal, want string, wantErr error) {
		t.Helper()
		w.Do(func(txn *state.Txn) {
			if got, _, err := Find(txn, "", "1", principal); got != want || !errors.Is(err, wantErr) {
				t.Errorf("for %q it finds %q, %v; want %q, %v", principal, got, err, want, wantErr)
			}
		})
	}
	name("a", "cns-a")
	find("", "cns-a", nil)
	find("b", "", nil)
	name("b", "cns-b")
	find("a", "cns-a", nil)
	find("", "", ErrAmbiguous)
}

func TestARepeatEndsWithItsReportOrItsMinute(t *testing.T) {
	w, repeats := statetest.New(t), RepeatsOf(&record.Action{ID: "1"}, "digest", nil, nil)
	expect := func(want bool) {
		t.Helper()
		w.Do(func(txn *state.Txn) {
			if first := repeats.First(txn); (first != nil) != want {
				t.Errorf("the first decision is %+v", first)
			}
		})
	}
	w.Do(func(txn *state.Txn) { repeats.Keep(txn, First{ID: "cns-1"}) })
	expect(true)
	w.Do(func(txn *state.Txn) { Redeem(txn, "cns-1", w.Now.Add(Life)) })
	expect(false)
	w.Do(func(txn *state.Txn) { repeats.Keep(txn, First{ID: "cns-2"}) })
	expect(true)
	w.Now = w.Now.Add(repeatLife)
	expect(false)
}
