package budgets_test

import (
	"errors"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/rungs/rungs/internal/pipeline"
	"github.com/rungs/rungs/internal/window"
	"github.com/rungs/rungs/ladder/internal/budgets"
	"github.com/rungs/rungs/ladder/internal/state"
	"github.com/rungs/rungs/ladder/store"
	"github.com/rungs/rungs/record"
)

var friday = time.Date(2027, 1, 15, 10, 0, 0, 0, time.UTC)

// A bank is one budget in a store.
type bank struct {
	*testing.T
	store  store.Store
	charge pipeline.Charge
}

func open(t *testing.T, text string, limit int64) *bank {
	b := &bank{t, store.NewMemory(), pipeline.Charge{Budget: "b", Session: "s", Zone: time.UTC, Limit: record.Amount{Whole: limit}}}
	b.change(text)
	return b
}

func (b *bank) change(text string) {
	var err error
	b.charge.Window, err = window.Parse(text)
	if err != nil {
		b.Fatal(err)
	}
}

func (b *bank) account(now time.Time, amount int64) budgets.Account {
	txn, c := new(state.Txn), b.charge
	txn.Begin(b.Context(), b.store, "z", now)
	c.Amount.Whole = amount
	return budgets.Account{Txn: txn, Charge: &c}
}

// prepare decides, and returns what is left to commit, or nil for a refusal.
func (b *bank) prepare(now time.Time, amount int64) *state.Txn {
	a := b.account(now, amount)
	balance := a.Balance()
	if balance.Used.Add(a.Amount).Compare(a.Limit) > 0 {
		return nil
	}
	balance.Spend()
	return a.Txn
}

func (b *bank) spend(now time.Time, amount int64) bool {
	txn := b.prepare(now, amount)
	return txn != nil && txn.Commit() == nil
}

func (b *bank) used(now time.Time) int64 { return b.account(now, 0).Balance().Used.Whole }

type spending struct {
	at     time.Time
	amount int64
}

func sumBetween(all []spending, from, to time.Time) (sum int64) {
	for _, s := range all {
		if !s.at.Before(from) && !s.at.After(to) {
			sum += s.amount
		}
	}
	return sum
}

// Replicas whose clocks differ read first and commit later, in any order.
func TestNoSpanEverHoldsMoreThanTheLimit(t *testing.T) {
	const span, limit = 7 * time.Second, 10
	type pending struct {
		spending
		txn *state.Txn
	}
	b, random, now := open(t, span.String(), limit), rand.New(rand.NewPCG(1, 2)), friday
	var waiting []pending
	var spent []spending
	conflicts := 0
	for range 1000 {
		now = now.Add(time.Duration(random.Int64N(int64(span / 20))))
		s := spending{now.Add(time.Duration(random.Int64N(int64(span / 2)))), 1 + random.Int64N(4)}
		if txn := b.prepare(s.at, s.amount); txn != nil {
			waiting = append(waiting, pending{s, txn})
		}
		if len(waiting) == 0 || random.IntN(2) == 0 {
			continue
		}
		i := random.IntN(len(waiting))
		if waiting[i].txn.Commit() == nil {
			spent = append(spent, waiting[i].spending)
		} else {
			conflicts++
		}
		waiting = slices.Delete(waiting, i, i+1)
	}
	for _, s := range spent {
		if sum := sumBetween(spent, s.at, s.at.Add(span)); sum > limit {
			t.Fatalf("the span from %v holds %d", s.at, sum)
		}
	}
	if len(spent) < 50 || conflicts < 20 {
		t.Errorf("%d charges and %d conflicts say little", len(spent), conflicts)
	}
}

func TestAnAmountIsFreedAtMostASixtiethLate(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for _, span := range []time.Duration{time.Second, 7 * time.Second, time.Minute, 36 * time.Hour} {
		for range 10 {
			b, at := open(t, span.String(), 1), friday.Add(time.Duration(random.Int64N(int64(span))))
			b.spend(at, 1)
			until := b.account(at, 1).Balance().Until
			if !until.After(at.Add(span)) || until.After(at.Add(span+span/60+time.Microsecond)) || b.used(until.Add(-1)) != 1 || b.used(until) != 0 {
				t.Fatalf("charged at %v for %v, it is free from %v", at, span, until)
			}
		}
	}
}

func TestABusyBudgetConflictsOnlyWhenItRunsOut(t *testing.T) {
	for _, text := range []string{"60s", "hour", "forever"} {
		b := open(t, text, 64)
		var racing []*state.Txn
		for i := range 65 {
			racing = append(racing, b.prepare(friday.Add(time.Duration(i)*900*time.Millisecond), 1))
		}
		for i, txn := range racing {
			if err := txn.Commit(); errors.Is(err, store.ErrConflict) != (i == 64) {
				t.Errorf("%s: commit %d gives %v", text, i, err)
			}
		}
	}
}

func TestASlidingWindowTakesBoundedRoom(t *testing.T) {
	b, now := open(t, "60s", 1000), friday
	for range 600 {
		now = now.Add(700 * time.Millisecond)
		b.spend(now, 1)
	}
	items, err := b.store.Scan(t.Context(), "z", "budget/", "", 1000)
	if live := slices.DeleteFunc(items, func(item store.Item) bool { return !item.Live(now) }); err != nil || len(live) < 61 || len(live) >= 130 {
		t.Errorf("%d counters are live: %v", len(live), err)
	}
}

func TestNoChangeOfWindowGivesAFreshAllowance(t *testing.T) {
	all := []string{"minute", "hour", "day", "week", "month", "session", "forever", "90s", "36h"}
	for _, from := range all {
		for _, to := range all {
			b := open(t, from, 5)
			b.spend(friday, 3)
			b.change(to)
			later := friday.Add(time.Second)
			if b.spend(later, 3) || !b.spend(later, 2) || b.used(later) != 5 {
				t.Errorf("from %s to %s, %d is used", from, to, b.used(later))
			}
			b.change(from)
			if b.used(later) != 5 {
				t.Errorf("from %s to %s and back, %d is used", from, to, b.used(later))
			}
		}
	}
}

func TestWhatIsCarriedOverEndsWithTheNewWindow(t *testing.T) {
	for _, c := range []struct {
		from, to, zone string
		after          time.Duration
		want           int64
	}{
		{"month", "day", "UTC", 13 * time.Hour, 3},
		{"month", "day", "UTC", 14 * time.Hour, 0},
		{"day", "month", "UTC", 40 * time.Hour, 3},
		{"forever", "60s", "UTC", 62 * time.Second, 0},
		{"forever", "session", "UTC", 25 * time.Hour, 0},
		{"hour", "hour", "Asia/Kolkata", time.Minute, 3},
		{"day", "day", "Europe/Paris", time.Minute, 3},
		{"day", "day", "Pacific/Kiritimati", time.Minute, 3},
		{"60s", "1m", "Europe/Paris", time.Second, 3},
	} {
		b := open(t, c.from, 5)
		b.spend(friday, 3)
		b.change(c.to)
		b.charge.Zone, _ = time.LoadLocation(c.zone)
		if got := b.used(friday.Add(c.after)); got != c.want {
			t.Errorf("%+v: %d is used", c, got)
		}
	}
}

func TestCountersOfFormat1StillCount(t *testing.T) {
	for _, text := range []string{"day", "month", "1h"} {
		b := open(t, text, 5)
		old := func(per string) store.Add {
			key := state.Key("budget", nil, "b", per, "2027-01-15", "", false)
			return store.Add{Key: key, Amount: record.Amount{Whole: 2}, Expires: friday.Add(48 * time.Hour)}
		}
		if err := b.store.Commit(t.Context(), "z", store.Commit{Now: friday, Adds: []store.Add{old("ann@shop.example"), old("Ann@shop.example")}}); err != nil {
			t.Fatal(err)
		}
		b.charge.Per, b.charge.Aliases = "ann@shop.example", []any{"Ann@shop.example"}
		if b.spend(friday, 2) || !b.spend(friday, 1) || b.used(friday) != 5 {
			t.Errorf("under the window %s, %d is used", text, b.used(friday))
		}
	}
}

func BenchmarkSpend(b *testing.B) {
	for _, text := range []string{"hour", "60s"} {
		b.Run(text, func(b *testing.B) {
			w, _ := window.Parse(text)
			memory := store.NewMemory()
			for b.Loop() {
				a := budgets.Account{Txn: new(state.Txn), Charge: &pipeline.Charge{Window: w, Zone: time.UTC}}
				a.Txn.Begin(b.Context(), memory, "z", friday)
				a.Prefetch()
				a.Balance().Spend()
				if err := a.Txn.Commit(); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
