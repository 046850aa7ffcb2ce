package laddertest

import (
	"errors"
	"slices"
	"strconv"
	"sync"
	"time"

	"github.com/rungs/rungs/ladder/store"
	"github.com/rungs/rungs/record"
)

// sessionsAndResources lets a store that is no Log ignore both fields altogether.
func (k *storeKit) sessionsAndResources() {
	listed := k.journal(k.varied(200)...)
	_, isLog := k.store.(store.Log)
	if !isLog && len(k.page(store.Query{Session: "none", Resource: "none"}).Records) > 0 {
		return
	}
	for _, q := range []store.Query{
		{Session: "s1", Limit: 9}, {Session: "s"}, {Resource: "/a", Limit: 9}, {Resource: "/b"}, {Resource: "/"},
		{Session: "s2", Resource: "/b"}, {Resource: "review", Flag: record.FlagReview}, {Resource: "/a", Principal: "p1"},
		{ID: "e1", Session: "s1", Resource: "/a"}, {Session: "s1", Flag: record.FlagVerified},
	} {
		k.findsAmong(listed, q)
	}
}

func (k *storeKit) leaves(log store.Log) []record.Leaf {
	size, err := log.LogSize(k.ctx, k.namespace)
	leaves, reading := log.Leaves(k.ctx, k.namespace, 0, size)
	if err := errors.Join(err, reading); err != nil {
		k.failf("reading the log: %w", err)
	}
	return leaves
}

func (k *storeKit) log() {
	log, isLog := k.store.(store.Log)
	if !isLog {
		return
	}
	entries := k.varied(40)
	k.journal(entries[:8]...)
	k.conflict("a stale expectation", store.Commit{Expect: []store.Expect{{Key: "a", Version: 1}}, Entry: k.entry("refused", 0)})
	k.in("-other").journal(k.entry("elsewhere", 0))
	if n := len(k.leaves(log)); n != 8 {
		k.failf("8 entries left %d leaves", n)
	}
	var racing sync.WaitGroup
	for _, e := range entries[8:] {
		racing.Go(func() { k.journal(e) })
	}
	racing.Wait()

	leaves := k.leaves(log)
	for i, e := range entries {
		at, found, err := log.Position(k.ctx, k.namespace, e.ID)
		switch {
		case err != nil || !found || len(leaves) != len(entries) || at >= int64(len(leaves)) || i < 8 && at != int64(i):
			k.failf("entry %d of %d is at %d among %d leaves (found: %t, error: %v)", i, len(entries), at, len(leaves), found, err)
		case leaves[at] != record.NewLeaf(e.Time, e.Sealed):
			k.failf("the leaf at %d is not that of the entry %s", at, e.ID)
		}
	}
	if _, found, _ := log.Position(k.ctx, k.namespace, "refused"); found {
		k.failf("an entry whose commit was refused has a position")
	}
	k.sweep(k.at(0), k.at(time.Hour))
	if !slices.Equal(k.leaves(log), leaves) {
		k.failf("a sweep changed the leaves")
	}
}

func (k *storeKit) pruning() {
	pruner, prunes := k.store.(store.Pruner)
	if !prunes {
		return
	}
	var entries []store.Entry
	for i, at := range []time.Duration{0, 0, time.Hour, 0, 0} {
		entries = append(entries, k.entry(strconv.Itoa(i), at))
	}
	entries[1].Kind = record.KindSweep
	listed, refusal := k.journal(entries...), errors.New("not announced")
	prune := func(answer error) (announced int64, err error) {
		err = pruner.Prune(k.ctx, k.namespace, k.at(time.Hour), 4, func(n int64) error {
			announced = n
			return answer
		})
		return announced, err
	}
	if n, err := prune(refusal); n != 2 || !errors.Is(err, refusal) {
		k.failf("Prune announced %d entries and returned %v, want 2 and the announcement's error", n, err)
	}
	k.finds(store.Query{}, listed...)
	for _, want := range []int64{2, 0} {
		if n, err := prune(nil); n != want || err != nil {
			k.failf("Prune announced %d entries and returned %v, want %d", n, err, want)
		}
	}
	k.finds(store.Query{}, entries[2], entries[4], entries[1])
}
