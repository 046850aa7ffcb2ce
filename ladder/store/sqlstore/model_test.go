package sqlstore_test

import (
	"errors"
	"math/rand/v2"
	"reflect"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/rungs/rungs/ladder/store"
	"github.com/rungs/rungs/record"
)

// dice makes calls from few values, so that they often meet.
type dice struct{ *rand.Rand }

func pick[T any](d dice, choices ...T) T { return choices[d.IntN(len(choices))] }

// time stays within a minute, in which no store sweeps by itself.
func (d dice) time() time.Time { return start.Add(time.Duration(d.IntN(20_000))) }

func (d dice) timeOrZero() time.Time { return pick(d, d.time(), time.Time{}) }

func (d dice) amount() record.Amount {
	return record.Amount{Whole: d.Int64N(4), Frac: pick[int64](d, 0, 1, record.AmountScale/2, record.AmountScale-1)}
}

func (d dice) commit(id int) store.Commit {
	c := store.Commit{Now: d.time(), Entry: entry(strconv.Itoa(id))}
	c.Entry.Time, c.Entry.Principal, c.Entry.Action = d.time(), pick(d, "a", "#a", "é"), pick(d, "x", "y")
	c.Entry.Flags = pick(d, nil, []record.Flag{"f"}, []record.Flag{"g", "f", "g"})
	c.Entry.Session, c.Entry.Resources = pick(d, "", "s", "é"), pick(d, nil, []string{"f"}, []string{"é", "", "f", "é"})
	if d.IntN(2) == 0 {
		return c
	}
	c.Expect = pick(d, nil, nil, []store.Expect{{Key: pick(d, "a/1", "a/2", "budget/1")}})
	c.Writes = []store.Write{{
		Key: pick(d, "a/1", "a/2", "b"), Value: strconv.Itoa(id), Expires: d.timeOrZero(),
		Delete: d.IntN(4) == 0, IfAbsent: d.IntN(4) == 0,
	}}
	c.Adds = []store.Add{{
		Key: pick(d, "budget/1", "budget/2"), Amount: pick(d, d.amount(), d.amount(), d.amount().Neg()),
		Limit: d.amount().Add(d.amount()), Limited: d.IntN(2) == 0, Expires: d.time(),
	}}
	return c
}

func (d dice) query() store.Query {
	return store.Query{
		Principal: pick(d, "", "", "a", "#a", "é"), Action: pick(d, "", "x"), Flag: pick[record.Flag](d, "", "f", "g"),
		Session: pick(d, "", "", "s", "é"), Resource: pick(d, "", "", "f", "é"),
		Since: d.timeOrZero(), Until: d.timeOrZero(), Limit: 5 + d.IntN(30),
	}
}

func TestTheSameCallsGiveWhatMemoryGives(t *testing.T) {
	slow(t)
	onBoth(t, func(t *testing.T, db database) {
		s, model, d := db.store(t), store.NewMemory(), dice{rand.New(rand.NewPCG(1, 2))}
		scan := func(s store.Store, prefix, after string) []store.Item {
			items, err := s.Scan(t.Context(), zone, prefix, after, 10)
			check(t, err)
			for i := range items {
				items[i].Version = 0
			}
			return items
		}
		for step := range 600 {
			c := d.commit(step)
			if got, want := s.Commit(t.Context(), zone, c), model.Commit(t.Context(), zone, c); !errors.Is(got, want) {
				t.Fatalf("step %d: Commit(%+v) = %v, want %v", step, c, got, want)
			}
			prefix, after := pick(d, "", "", "", "a/", "b", "a\x00", "\xff"), pick(d, "", "", "a/1", "a/1\x00", "a/\xff", "aé")
			if got, want := scan(s, prefix, after), scan(model, prefix, after); !reflect.DeepEqual(got, want) {
				t.Fatalf("step %d: Scan(%q, %q) = %+v, want %+v", step, prefix, after, got, want)
			}
			if step%10 == 0 {
				q := d.query()
				if got, want := records(t, s, q), records(t, model, q); !slices.Equal(got, want) {
					t.Fatalf("step %d: Records(%+v) = %v, want %v", step, q, got, want)
				}
			}
			if step%70 == 0 {
				now, before := d.time(), d.timeOrZero()
				check(t, errors.Join(s.Sweep(t.Context(), zone, now, before), model.Sweep(t.Context(), zone, now, before)))
			}
		}
	})
}
