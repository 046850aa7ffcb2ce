package consent

import (
	"errors"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/rungs/rungs/ladder/internal/state"
	"github.com/rungs/rungs/ladder/internal/state/statetest"
	"github.com/rungs/rungs/record"
)

type object = map[string]any

var (
	hold    = Call{Ground: Ground{Rule: "big", Version: "v", Hold: true}, ToPlatform: true}
	confirm = Call{Ground: Ground{Rule: "own", Version: "v", Hold: true, Confirm: true, For: time.Minute}, ToPlatform: true}
	ask     = Call{Ground: Ground{Rule: "fair", Version: "v"}, ToPlatform: true, Ask: Ask{
		Rule: "fair", Version: "v", Similar: []string{"s"}, Format1: "old", Format1Similar: []string{"s"}, Waits: true,
	}}
)

type world struct{ *statetest.World }

func (w world) seek(facts object, calls ...Call) (result Result) {
	action := record.Action{Session: "s1", Name: "pay", Principal: record.Principal{ID: "agent", OnBehalfOf: &record.Principal{ID: "u1"}}}
	subject := &Subject{Action: &action, Facts: facts}
	w.Do(func(t *state.Txn) {
		l := Ledger{Txn: t}
		result = l.Seek(Request{
			Calls: calls, Can: Abilities{Wait: true}, Slots: l.Slots(subject),
			Subject: func() *Subject { return subject },
			Show:    func() (Shown, string) { return Shown{Action: state.Action(action)}, "cns-1" },
		})
	})
	return result
}

func (w world) want(next record.Next, facts object, calls ...Call) Result {
	w.T.Helper()
	result := w.seek(facts, calls...)
	if result.Next != next {
		w.T.Fatalf("the result is %+v, want %q", result, next)
	}
	return result
}

func (w world) answer(review, by string, a Answer) (err error) {
	a.By.ID = by
	w.Do(func(t *state.Txn) { _, err = (&Ledger{Txn: t}).Settle(review, a) })
	return err
}

func (w world) approve(review, by string) {
	w.T.Helper()
	if err := w.answer(review, by, Answer{Approve: true}); err != nil {
		w.T.Fatal(err)
	}
}

func TestAnApprovalIsForOneRunWithTheFactsThatWereShown(t *testing.T) {
	w := world{statetest.New(t)}
	w.approve(w.want(record.Wait, object{"total": 250, "none": nil}, hold).Review, "lead")
	if changed := w.want(record.Wait, object{"total": 90_000}, hold).Changed; !cmp.Equal(changed, []string{"facts.total"}) {
		t.Errorf("it names %q as changed", changed)
	}
	spent := w.want(record.Run, object{"total": 250.0}, hold).Spent
	w.want(record.Wait, object{"total": 250}, hold)
	w.Do(func(t *state.Txn) { (&Ledger{Txn: t}).GiveBack(*spent) })
	w.want(record.Run, object{"total": 250}, hold)
}

func TestARunThatNothingHoldsSpendsTheApproval(t *testing.T) {
	w := world{statetest.New(t)}
	w.approve(w.want(record.Wait, nil, hold).Review, "lead")
	if result := w.want(record.Run, nil); result.Spent == nil || result.Approved {
		t.Errorf("the result is %+v", result)
	}
	review := w.want(record.Wait, nil, hold).Review
	w.want(record.Run, nil)
	if err := w.answer(review, "lead", Answer{Approve: true}); !errors.Is(err, ErrClosed) {
		t.Errorf("answering after the run: %v", err)
	}
}

func TestAnApprovalOfSomeGroundsAsksForAllAgain(t *testing.T) {
	w := world{statetest.New(t)}
	w.approve(w.want(record.Wait, nil, hold).Review, "lead")
	w.approve(w.want(record.Wait, nil, hold, ask).Review, "lead")
	w.want(record.Run, nil, hold, ask)
	w.Do(func(txn *state.Txn) {
		if _, stands := (&Ledger{Txn: txn}).Standing(ask.Ask); stands {
			t.Error("the approval of a waiting action stands")
		}
	})
}

func TestAConfirmationBesideAHoldNeedsBothPeople(t *testing.T) {
	for _, order := range [][]string{{"u1", "lead"}, {"lead", "u1"}} {
		w := world{statetest.New(t)}
		review := w.want(record.Wait, nil, hold, confirm).Review
		w.approve(review, order[0])
		w.approve(review, order[0])
		w.want(record.Wait, nil, hold, confirm)
		w.approve(review, order[1])
		w.Now = w.Now.Add(59 * time.Second)
		w.want(record.Run, nil, hold, confirm)
	}
}

func TestNobodyAnswersForThemselves(t *testing.T) {
	w := world{statetest.New(t)}
	review := w.want(record.Wait, nil, hold).Review
	for _, by := range []string{"AGENT", " u 1\t", "ｕ１", "ag\u200bent"} {
		if err := w.answer(review, by, Answer{Approve: true}); !errors.Is(err, ErrOwnAction) {
			t.Errorf("an answer by %q: %v", by, err)
		}
	}
}

func TestRetractingAnApprovalOutlastsACancelledRun(t *testing.T) {
	w := world{statetest.New(t)}
	review := w.want(record.Wait, nil, hold).Review
	w.approve(review, "lead")
	spent := w.want(record.Run, nil, hold).Spent
	w.Do(func(txn *state.Txn) {
		l := Ledger{Txn: txn}
		if _, err := l.Retract(review, record.Principal{ID: "lead"}); err != nil {
			t.Error(err)
		}
		l.GiveBack(*spent)
	})
	w.want(record.Wait, nil, hold)
}

func TestADenialOfFormat1StandsAgainstAnApproval(t *testing.T) {
	w := world{statetest.New(t)}
	if err := w.answer(w.want(record.Wait, nil, ask).Review, "lead", Answer{Approve: true, Reach: Zone}); err != nil {
		t.Fatal(err)
	}
	w.Do(func(txn *state.Txn) {
		l := Ledger{Txn: txn}
		before, _ := l.Standing(ask.Ask)
		state.Put(txn, standingKey("old", "s"), record.Consent{Review: "rev-old"}, time.Time{})
		if after, stands := l.Standing(ask.Ask); !before.Approved || !stands || after.Approved {
			t.Errorf("what stands is %+v, and then %+v", before, after)
		}
	})
}
