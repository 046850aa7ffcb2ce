package laddertest

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/rungs/rungs/ladder/store"
)

func (k *storeKit) values() {
	k.getAll()
	k.commit("an empty commit", store.Commit{})
	k.lacks("before any write", "item/a")

	for _, want := range []store.Item{
		{Key: "item/a", Value: `{"b": 1.0,  "a": "é\u0000"}`},
		{Key: "item/A", Value: `2`, Expires: k.at(time.Hour + time.Microsecond)},
		{Key: "item/a ", Value: `3`, Expires: k.at(time.Hour).In(time.FixedZone("", 3600))},
		{Key: `item/'"\%_,{}$1`, Value: `4`},
		{Key: strings.Repeat("k", 512), Value: `"` + strings.Repeat("v", 1<<20) + `"`},
		{Key: "item/A", Value: `5`},
	} {
		k.write(store.Write{Key: want.Key, Value: want.Value, Expires: want.Expires})
		k.holds("after a write", want)
	}
	items := k.getAll("item/a ", "item/none", "item/A", "item/a ")
	for i, want := range []string{"3", "", "5", "3"} {
		if items[i].Value != want {
			k.failf("item %d of a Get has the value %.60q, want %q", i, items[i].Value, want)
		}
	}

	before := k.get("item/a")
	k.write(store.Write{Key: "item/a", Value: "6", IfAbsent: true}, store.Write{Key: "item/b", Value: "7", IfAbsent: true})
	k.holds("after IfAbsent on a key that exists", before)
	if k.get("item/a").Version != before.Version {
		k.failf("IfAbsent changed the version of a key that exists")
	}
	k.holds("after IfAbsent on an absent key", store.Item{Key: "item/b", Value: "7"})

	k.write(store.Write{Key: "item/a", Delete: true}, store.Write{Key: "item/none", Delete: true})
	k.lacks("after a delete", "item/a")
	k.lacks("after deleting an absent key", "item/none")
}

func (k *storeKit) versions() {
	seen := []int64{0}
	write := func(what string) {
		k.write(store.Write{Key: "item/a", Value: "1", Expires: k.at(time.Hour)})
		version := k.get("item/a").Version
		if slices.Contains(seen, version) {
			k.failf("%s, the key has version %d, as it had before", what, version)
		}
		seen = append(seen, version)
	}
	write("once written")
	write("written with the same value")
	k.write(store.Write{Key: "item/a", Delete: true})
	write("deleted and written again")
	k.sweep(k.at(time.Hour), time.Time{})
	write("swept and written again")
}

func (k *storeKit) expectations() {
	expecting := func(version int64, key string) store.Commit {
		return store.Commit{
			Expect: []store.Expect{{Key: "item/a", Version: version}},
			Writes: []store.Write{{Key: key, Value: "1"}},
		}
	}
	k.commit("expecting an absent key to be absent", expecting(0, "item/a"))
	k.conflict("expecting a key that exists to be absent", expecting(0, "item/a"))
	old := k.get("item/a").Version
	k.commit("expecting the version of a key that is only read", expecting(old, "item/b"))
	k.commit("expecting the current version", expecting(old, "item/a"))
	k.conflict("expecting an old version", expecting(old, "item/a"))
	k.conflict("expecting an old version of a key that is only read", expecting(old, "item/b"))
	k.conflict("a wrong expectation with nothing to write", store.Commit{Expect: []store.Expect{{Key: "item/a"}}})

	last := k.get("item/a").Version
	recording := func(id string, expect ...store.Expect) store.Commit {
		return store.Commit{Expect: expect, Entry: k.entry(id, 0)}
	}
	current, absent := store.Expect{Key: "item/a", Version: last}, store.Expect{Key: `item/"none\`}
	k.commit("an entry whose expectations hold", recording("kept", current, absent))
	k.conflict("an entry that expects an old version", recording("stale", absent, store.Expect{Key: "item/a", Version: old}))
	k.conflict("an entry that expects a key that exists to be absent", recording("stale", current, store.Expect{Key: "item/b"}))
	k.in("other").conflict("an entry that expects another namespace's version", recording("stale", current))
	k.finds(store.Query{}, k.entry("kept", 0))

	k.write(store.Write{Key: "item/a", Delete: true})
	k.conflict("expecting the version of a deleted key", expecting(last, "item/a"))
	k.commit("expecting a deleted key to be absent", expecting(0, "item/b"))
	k.lacks("after it was only expected", "item/a")
}

func (k *storeKit) atomicity() {
	k.write(store.Write{Key: "item/kept", Value: "1"})
	whole := store.Commit{
		Writes: []store.Write{{Key: "item/new", Value: "2"}, {Key: "item/kept", Delete: true}},
		Adds:   []store.Add{k.add("count/a", 1, 5)},
		Entry:  k.entry("e", 0),
	}
	stale, overdrawn := whole, whole
	stale.Expect = []store.Expect{{Key: "item/new"}, {Key: "item/kept"}}
	overdrawn.Adds = []store.Add{k.add("count/a", 1, 5), k.add("count/b", 6, 5)}
	for _, c := range []store.Commit{stale, overdrawn} {
		const after = "after a conflict"
		k.conflict("a commit with one part that fails", c)
		k.lacks(after, "item/new")
		k.lacks(after, "count/a")
		k.holds(after, store.Item{Key: "item/kept", Value: "1"})
		k.finds(store.Query{})
	}
	k.commit("a commit with every part", whole)
	k.holds("after a commit", store.Item{Key: "item/new", Value: "2"})
	k.lacks("after a commit", "item/kept")
	k.counts("after a commit", "count/a", 1)
	k.finds(store.Query{}, whole.Entry)
}

func (k *storeKit) scanning() {
	keys := []string{
		"a", "a b", "a%/1", "a-b/1", "a/", "a/1", "a/1/x", "a/10", "a/2", "a/B", "a/_", "a/a", "a/~", "a/~~",
		"a0", "a_/1", "ab/1", "A/1", "b/1", `a\/1`, "a*/1", "~",
	}
	for _, key := range keys {
		k.write(store.Write{Key: key, Value: "1", Expires: k.at(time.Hour)})
	}
	slices.Sort(keys)
	for _, prefix := range []string{"", "a", "a/", "a/1", "a/~", "a%", "a_", `a\`, "a*", "A", "c/"} {
		for _, after := range []string{"", "a/1", "a/11", "a/~", "b"} {
			want := slices.DeleteFunc(slices.Clone(keys), func(key string) bool {
				return !strings.HasPrefix(key, prefix) || key <= after
			})
			k.scans(prefix, after, 100, want...)
			k.scans(prefix, after, 2, want[:min(2, len(want))]...)
		}
	}
	k.write(store.Write{Key: "b/1", Delete: true}, store.Write{Key: "b/2", Value: "1"})
	k.scans("b/", "", 10, "b/2")
	for _, item := range k.scan("a/", "", 100) {
		k.is("in a Scan", item, k.get(item.Key))
	}
}

func (k *storeKit) scan(prefix, after string, limit int) []store.Item {
	items, err := k.store.Scan(k.ctx, k.namespace, prefix, after, limit)
	if err != nil {
		k.failf("Scan: %w", err)
	}
	return items
}

func (k *storeKit) scans(prefix, after string, limit int, want ...string) {
	var got []string
	for _, item := range k.scan(prefix, after, limit) {
		got = append(got, item.Key)
	}
	if !slices.Equal(got, want) {
		k.failf("Scan(%q, after %q, limit %d) returned %q, want %q", prefix, after, limit, got, want)
	}
}

func (k *storeKit) manyKeys() {
	var c store.Commit
	var keys []string
	for i := range 1000 {
		key := fmt.Sprintf("item/%04d", i)
		keys = append(keys, key)
		c.Expect = append(c.Expect, store.Expect{Key: key})
		if i%10 == 9 {
			c.Writes = append(c.Writes, store.Write{Key: key, Value: "1"})
		}
	}
	k.commit("a commit with 1,000 expectations", c)
	for i, item := range k.getAll(keys...) {
		if item.Key != keys[i] || (item.Version != 0) != (i%10 == 9) {
			k.failf("item %d of a Get of 1,000 keys is %+v", i, item)
		}
		c.Expect[i].Version = item.Version
	}
	c.Expect[999].Version = 0
	k.conflict("a commit whose 1,000th expectation is wrong", c)
}

func (k *storeKit) itemSweep() {
	due := k.at(time.Hour)
	k.commit("a commit", store.Commit{
		Writes: []store.Write{
			{Key: "item/due", Value: "1", Expires: due},
			{Key: "item/later", Value: "1", Expires: due.Add(time.Microsecond)},
			{Key: "item/never", Value: "1"},
		},
		Adds:  []store.Add{k.add("count/due", 1, 1)},
		Entry: k.entry("e", 0),
	})
	// A store may sweep as it commits, but only what has expired.
	for range 100 {
		k.commit("a commit", store.Commit{Now: due.Add(-time.Microsecond), Writes: []store.Write{{Key: "item/never", Value: "1"}}})
	}
	k.scans("", "", 10, "count/due", "item/due", "item/later", "item/never")
	k.sweep(due, time.Time{})
	k.scans("", "", 10, "item/later", "item/never")
	k.lacks("after a sweep", "item/due")
	k.finds(store.Query{}, k.entry("e", 0))
}
