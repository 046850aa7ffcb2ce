package laddertest

import (
	"time"

	"github.com/rungs/rungs/ladder/store"
	"github.com/rungs/rungs/record"
)

// add returns a limited Add that expires in an hour.
func (k *storeKit) add(key string, amount, limit int64) store.Add {
	return store.Add{
		Key: key, Amount: record.Amount{Whole: amount},
		Limit: record.Amount{Whole: limit}, Limited: true, Expires: k.at(time.Hour),
	}
}

func (k *storeKit) counts(what, key string, want int64) {
	k.holds(what, store.Item{Key: key, Count: record.Amount{Whole: want}, Expires: k.at(time.Hour)})
}

func (k *storeKit) counters() {
	const tenth, big = record.AmountScale / 10, 999_999_999_999_999_999
	type amount = record.Amount
	limit := &amount{Whole: 1, Frac: 3 * tenth}
	for _, step := range []struct {
		what        string
		add         amount
		limit, want *amount // nil for no limit, and for a conflict
	}{
		{"a first add past the limit", amount{Whole: 2}, limit, nil},
		{"a first add", amount{Frac: 7 * tenth}, limit, &amount{Frac: 7 * tenth}},
		{"an add that carries", amount{Frac: 4 * tenth}, limit, &amount{Whole: 1, Frac: tenth}},
		{"an add up to the limit", amount{Frac: 2 * tenth}, limit, limit},
		{"an add of nothing at the limit", amount{}, limit, limit},
		{"an add past the limit by 10^-18", amount{Frac: 1}, limit, nil},
		{"an add under a lowered limit", amount{}, &amount{Whole: 1}, nil},
		{"giving back", amount{Frac: 5 * tenth}.Neg(), nil, &amount{Frac: 8 * tenth}},
		{"giving back more than there is", amount{Whole: -1}, nil, &amount{}},
		{"an add under a limit of zero", amount{Frac: 1}, &amount{}, nil},
		{"an add with no limit", amount{Whole: big, Frac: big}, nil, &amount{Whole: big, Frac: big}},
		{"an add that carries far", amount{Whole: 2 * big, Frac: 1}, nil, &amount{Whole: 3*big + 1}},
		{"an add past MaxWhole", amount{Whole: 2 * big}, nil, &amount{Whole: store.MaxWhole}},
		{"an add at MaxWhole", amount{Whole: big}, nil, &amount{Whole: store.MaxWhole}},
	} {
		add := store.Add{Key: "count/a", Amount: step.add, Expires: k.at(time.Hour)}
		if step.limit != nil {
			add.Limit, add.Limited = *step.limit, true
		}
		before, c := k.get(add.Key), store.Commit{Adds: []store.Add{add}}
		if step.want == nil {
			k.conflict(step.what, c)
			if after := k.get(add.Key); after.Count != before.Count || after.Version != before.Version {
				k.failf("%s changed the counter", step.what)
			}
			continue
		}
		k.commit(step.what, c)
		after := k.get(add.Key)
		k.is("after "+step.what, after, store.Item{Key: add.Key, Count: *step.want, Expires: add.Expires})
		if after.Count != before.Count && after.Version == before.Version {
			k.failf("%s left the version as it was", step.what)
		}
	}

	k.commit("giving back to an absent counter", store.Commit{Adds: []store.Add{k.add("count/b", -3, 5)}})
	k.commit("an add", store.Commit{Adds: []store.Add{k.add("count/b", 2, 5)}})
	k.counts("after giving back to an absent counter, and adding 2", "count/b", 2)
}

func (k *storeKit) counterExpiry() {
	for _, step := range []struct {
		what                      string
		now, expires, wantExpires time.Duration
		want                      int64
	}{
		{"a first add", 0, 2 * time.Hour, 2 * time.Hour, 1},
		{"an add with an earlier expiry", 0, time.Hour, 2 * time.Hour, 2},
		{"an add with a later expiry, at the last moment", 2*time.Hour - time.Microsecond, 3 * time.Hour, 3 * time.Hour, 3},
		{"an add as the full counter expires", 3 * time.Hour, 4 * time.Hour, 4 * time.Hour, 1},
	} {
		add := k.add("count/a", 1, 3)
		add.Expires = k.at(step.expires)
		k.commit(step.what, store.Commit{Now: k.at(step.now), Adds: []store.Add{add}})
		k.holds("after "+step.what, store.Item{Key: add.Key, Count: record.Amount{Whole: step.want}, Expires: k.at(step.wantExpires)})
	}
}
