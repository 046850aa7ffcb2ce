package store_test

import (
	"fmt"
	"runtime"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/rungs/rungs/ladder/store"
	"github.com/rungs/rungs/record"
)

var start = time.Date(2027, 1, 15, 9, 0, 0, 0, time.UTC)

func commit(t testing.TB, s store.Store, c store.Commit) {
	if err := s.Commit(t.Context(), "shop", c); err != nil {
		t.Fatal(err)
	}
}

func entry(n int) store.Commit {
	id := strconv.Itoa(n)
	return store.Commit{Entry: store.Entry{ID: id, Time: start.Add(time.Duration(n) * time.Second), Sealed: record.Sealed(id)}}
}

func wantRecords(t *testing.T, s store.Store, q store.Query, want ...record.Sealed) {
	t.Helper()
	page, err := s.Records(t.Context(), "shop", q)
	if err != nil || !slices.Equal(page.Records, want) {
		t.Errorf("Records(%+v) = %v, %v; want %v", q, page.Records, err, want)
	}
}

func TestMemoryKeepsTheLast10000Entries(t *testing.T) {
	m := store.NewMemory()
	for n := range 10_001 {
		commit(t, m, entry(n))
	}
	wantRecords(t, m, store.Query{ID: "0"})
	wantRecords(t, m, store.Query{ID: "1"}, "1")
	wantRecords(t, m, store.Query{Limit: 2}, "10000", "9999")
}

func TestMemoryRingSurvivesASweep(t *testing.T) {
	m := store.NewMemory(store.KeepEntries(3))
	for n := range 5 {
		commit(t, m, entry(n))
	}
	wantRecords(t, m, store.Query{}, "4", "3", "2")
	if err := m.Sweep(t.Context(), "shop", start, entry(3).Entry.Time); err != nil {
		t.Fatal(err)
	}
	wantRecords(t, m, store.Query{}, "4", "3")
	commit(t, m, entry(5))
	commit(t, m, entry(6))
	wantRecords(t, m, store.Query{}, "6", "5", "4")
}

func TestMemoryWithNoJournalKeepsState(t *testing.T) {
	m := store.NewMemory(store.KeepEntries(0))
	c := entry(1)
	c.Writes = []store.Write{{Key: "review/1", Value: "1"}}
	commit(t, m, c)
	wantRecords(t, m, store.Query{})
	if items, _ := m.Get(t.Context(), "shop", []string{"review/1"}); items[0].Value != "1" {
		t.Errorf("the item is %+v", items[0])
	}
}

// session is the commit of a decision in a new session, n seconds in.
func session(n int) store.Commit {
	c := entry(n)
	c.Now = c.Entry.Time
	c.Writes = []store.Write{{Key: "session/" + c.Entry.ID, Value: "{}", Expires: c.Now.Add(1000 * time.Second)}}
	return c
}

func TestMemorySweepsByItselfAndSparesLiveState(t *testing.T) {
	m := store.NewMemory(store.KeepEntries(10))
	commit(t, m, store.Commit{
		Writes: []store.Write{{Key: "override/1", Value: "1"}},
		Adds:   []store.Add{{Key: "budget/1", Amount: record.Amount{Whole: 1}, Expires: start.AddDate(1, 0, 0)}},
	})
	const sessions = 30_000
	for n := range sessions {
		commit(t, m, session(n))
	}
	items, _ := m.Scan(t.Context(), "shop", "", "", sessions)
	live := slices.DeleteFunc(slices.Clone(items), func(i store.Item) bool { return !i.Live(session(sessions - 1).Now) })
	if len(live) != 1002 || len(items) > 1500 {
		t.Errorf("%d items are kept and %d are live; want at most 1500, and 1002", len(items), len(live))
	}
}

func TestMemoryAppendsWithoutAllocating(t *testing.T) {
	m := store.NewMemory(store.KeepEntries(1))
	c := entry(1)
	if n := testing.AllocsPerRun(100, func() { commit(t, m, c) }); n != 0 {
		t.Errorf("a commit with only an entry allocates %v times", n)
	}
}

func BenchmarkMemoryEntry(b *testing.B) {
	m, c, ctx := store.NewMemory(), entry(1), b.Context()
	b.ReportAllocs()
	for b.Loop() {
		if err := m.Commit(ctx, "shop", c); err != nil {
			b.Fatal(err)
		}
	}
}

// The heap that is reported does not grow with -benchtime.
func BenchmarkMemoryNewSessions(b *testing.B) {
	m := store.NewMemory()
	for n := 0; b.Loop(); n++ {
		commit(b, m, session(n))
	}
	runtime.GC()
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	b.ReportMetric(float64(stats.HeapAlloc)/1e6, "heap-MB")
	runtime.KeepAlive(m)
}

// A page costs the same among few keys and many, while keys come and go.
func BenchmarkMemoryScan(b *testing.B) {
	for _, keys := range []int{1000, 100_000} {
		b.Run(fmt.Sprint("keys=", keys), func(b *testing.B) {
			m := store.NewMemory()
			for n := range keys {
				commit(b, m, store.Commit{Writes: []store.Write{{Key: "review/" + strconv.Itoa(n), Value: "{}"}}})
			}
			for n := 0; b.Loop(); n++ {
				commit(b, m, store.Commit{Writes: []store.Write{{Key: "review/new", Value: "{}", Delete: n%2 == 1}}})
				if items, _ := m.Scan(b.Context(), "shop", "review/", "review/5", 100); len(items) != 100 {
					b.Fatalf("found %d reviews", len(items))
				}
			}
		})
	}
}
