package laddertest

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/rungs/rungs/ladder/store"
	"github.com/rungs/rungs/record"
)

func (k *storeKit) namespaces() {
	suffixes := []string{"", "a", "A", "/item", "%", "\x00", "\xff", strings.Repeat("n", 5000)}
	for i, suffix := range suffixes {
		n := k.in(suffix)
		n.lacks("in a new namespace", "item/a")
		n.commit("using keys that another namespace has", store.Commit{
			Expect: []store.Expect{{Key: "item/a"}},
			Writes: []store.Write{{Key: "item/a", Value: strconv.Itoa(i), Expires: k.at(time.Hour)}},
			Adds:   []store.Add{k.add("count/a", 1, 1)},
			Entry:  k.entry(strconv.Itoa(i), 0),
		})
	}
	k.write(store.Write{Key: "item/a", Delete: true})
	k.sweep(k.at(time.Hour), k.at(time.Hour))
	for i := 1; i < len(suffixes); i++ {
		n := k.in(suffixes[i])
		n.holds("after another namespace was emptied", store.Item{Key: "item/a", Value: strconv.Itoa(i), Expires: k.at(time.Hour)})
		n.scans("", "", 10, "count/a", "item/a")
		n.finds(store.Query{}, k.entry(strconv.Itoa(i), 0))
		k.finds(store.Query{ID: strconv.Itoa(i)})
	}
}

func (k *storeKit) ownership() {
	c := store.Commit{
		Writes: []store.Write{{Key: "item/a", Value: "1"}},
		Adds:   []store.Add{k.add("count/b", 1, 1), k.add("count/a", 1, 1)},
		Entry:  k.entry("e", 0),
	}
	c.Entry.Flags = []record.Flag{record.FlagWarning, record.FlagReview}
	k.commit("a commit", c)
	if c.Adds[0].Key != "count/b" || c.Entry.Flags[0] != record.FlagWarning {
		k.failf("Commit reordered a slice of the caller's")
	}
	clear(c.Writes)
	clear(c.Entry.Flags)
	clear(k.getAll("item/a"))
	clear(k.scan("", "", 10))
	clear(k.page(store.Query{}).Records)
	k.holds("after the caller reused its slices", store.Item{Key: "item/a", Value: "1"})
	k.scans("", "", 10, "count/a", "count/b", "item/a")
	k.finds(store.Query{Flag: record.FlagWarning}, c.Entry)
}

func (k *storeKit) cancellation() {
	ctx, cancel := context.WithCancel(k.ctx)
	cancel()
	stopped := func(call string, err error) {
		if !errors.Is(err, context.Canceled) {
			k.failf("with a cancelled context, %s gave the error %q", call, fmt.Sprint(err))
		}
	}
	_, err := k.store.Get(ctx, k.namespace, []string{"item/a"})
	stopped("Get", err)
	_, err = k.store.Scan(ctx, k.namespace, "", "", 1)
	stopped("Scan", err)
	_, err = k.store.Records(ctx, k.namespace, store.Query{})
	stopped("Records", err)
	stopped("Sweep", k.store.Sweep(ctx, k.namespace, k.at(0), time.Time{}))
	stopped("Commit", k.store.Commit(ctx, k.namespace, store.Commit{Entry: k.entry("e", 0)}))
	stopped("Commit", k.store.Commit(ctx, k.namespace, store.Commit{Writes: []store.Write{{Key: "item/a", Value: "1"}}}))
	k.lacks("after a cancelled commit", "item/a")
	k.finds(store.Query{})
}

// race starts n calls of run together, and counts those that return true.
func (*storeKit) race(n int, run func(i int) bool) int {
	var won atomic.Int64
	var wg sync.WaitGroup
	start := make(chan struct{})
	for i := range n {
		wg.Go(func() {
			<-start
			if run(i) {
				won.Add(1)
			}
		})
	}
	close(start)
	wg.Wait()
	return int(won.Load())
}

// racingAdds names two counters in both orders, which deadlocks a store that
// locks them as they come.
func (k *storeKit) racingAdds() {
	const racers, limit = 8, 5
	for round := range 10 {
		n := k.in(strconv.Itoa(round))
		keys := []string{"count/a", "count/b", "count/a"}
		won := k.race(racers, func(i int) bool {
			return n.try(store.Commit{
				Adds:  []store.Add{k.add(keys[i%2], 1, limit), k.add(keys[i%2+1], 1, limit)},
				Entry: k.entry(strconv.Itoa(i), 0),
			})
		})
		if recorded := len(n.page(store.Query{}).Records); won != limit || recorded != limit {
			k.failf("of %d adds of 1 under a limit of %d, %d were applied and %d recorded", racers, limit, won, recorded)
		}
		n.counts("after a race", "count/a", limit)
		n.counts("after a race", "count/b", limit)
	}
}

// racingWrites races to create a key, then to replace it, then to delete it.
func (k *storeKit) racingWrites() {
	for round := range 15 {
		version := k.get("item/a").Version
		won := k.race(6, func(i int) bool {
			return k.try(store.Commit{
				Expect: []store.Expect{{Key: "item/a", Version: version}},
				Writes: []store.Write{{Key: "item/a", Value: strconv.Itoa(i), Delete: round%3 == 2}},
			})
		})
		if won != 1 {
			k.failf("%d commits that expected one version of a key changed it, want 1", won)
		}
	}
}

// writeSkew races two commits that each write what the other only reads.
func (k *storeKit) writeSkew() {
	for round := range 30 {
		n := k.in(strconv.Itoa(round))
		keys := []string{"item/a", "item/b"}
		if round%2 == 1 {
			n.write(store.Write{Key: keys[0], Value: "0"}, store.Write{Key: keys[1], Value: "0"})
		}
		read := n.getAll(keys...)
		won := k.race(2, func(i int) bool {
			return n.try(store.Commit{
				Expect: []store.Expect{{Key: keys[1-i], Version: read[1-i].Version}},
				Writes: []store.Write{{Key: keys[i], Value: "1"}},
			})
		})
		if won != 1 {
			k.failf("of two commits that each wrote the key that the other expected, %d were applied, want 1", won)
		}
	}
}
