package store_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/rungs/rungs/ladder/store"
	"github.com/rungs/rungs/ladder/store/internal/horizon"
	"github.com/rungs/rungs/record"
)

func has(t *testing.T, s store.Store, key string) bool {
	items, err := s.Get(t.Context(), "shop", []string{key})
	if err != nil {
		t.Fatal(err)
	}
	return items[0].Version != 0
}

func TestMemorySweepsAfterAJumpOnlyOnceItHasLasted(t *testing.T) {
	const month = 31 * 24 * 60 * 60
	m := store.NewMemory()
	commit(t, m, session(0))
	for range 3 {
		for n := range horizon.Patience - 1 {
			commit(t, m, session(month+n%50))
		}
		commit(t, m, session(1))
	}
	if !has(t, m, "session/0") {
		t.Fatal("a clock that jumped and came back swept a live item")
	}
	for n := range horizon.Patience + 100 {
		commit(t, m, session(month+n%50))
	}
	if has(t, m, "session/0") {
		t.Error("an item is kept long after it expired")
	}
}

func TestAFullMemoryRefusesNewWorkUntilSomeExpires(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		m, n := store.NewMemory(store.MaxBytes(10_000)), 0
		try := func(kind record.Kind) error {
			n++
			c := session(n)
			c.Now, c.Entry.Kind, c.Writes[0].Expires = time.Now(), kind, time.Now().Add(time.Hour)
			return m.Commit(t.Context(), "shop", c)
		}
		fill := func(kind record.Kind) (taken int) {
			for ; taken < 1000; taken++ {
				if err := try(kind); err != nil {
					if !errors.Is(err, store.ErrFull) || !strings.Contains(err.Error(), "10000 bytes") {
						t.Fatal(err)
					}
					break
				}
			}
			return taken
		}
		if decisions, reports := fill(record.KindDecision), fill(record.KindReport); decisions < 100 || decisions > 200 || reports < 100 || reports > 200 {
			t.Errorf("it took %d decisions and then %d reports, want 100 to 200 of each", decisions, reports)
		}
		wantRecords(t, m, store.Query{ID: fmt.Sprint(n)})
		commit(t, m, entry(0))
		commit(t, m, store.Commit{Now: time.Now(), Writes: []store.Write{{Key: "session/1", Value: "[]"}}})

		time.Sleep(2 * time.Hour)
		for refused := 0; try(record.KindDecision) != nil; refused++ {
			if refused == 100 {
				t.Fatal("it is still full, an hour after its state expired")
			}
		}
	})
}

func TestMemoryGivesBackValuesOfEverySize(t *testing.T) {
	m := store.NewMemory()
	for kind := range 40 {
		for _, size := range []int{200, 0, 95, 96, 5000, 16 << 10, 16<<10 + 1} {
			key, value := fmt.Sprint(kind, "/", size), strings.Repeat(fmt.Sprint("é", kind*size), size)[:size]
			commit(t, m, store.Commit{Writes: []store.Write{{Key: key, Value: value}}})
			if items, _ := m.Get(t.Context(), "shop", []string{key}); items[0].Value != value {
				t.Fatalf("%s came back as %.40q", key, items[0].Value)
			}
		}
	}
}
