package state

import (
	"slices"
	"time"

	"github.com/rungs/rungs/ladder/store"
	"github.com/rungs/rungs/record"
)

// To a clock that has jumped ahead, live items look expired, and a commit may
// write over them. So a commit sets aside each expired item that it replaces,
// with an expiry that is already past. If the clock comes back, the copy is live
// again, and the next Txn to read the key restores it.
const (
	// undoKey expires with the last of the copies. It is read along with other
	// keys, so that the copies are looked for only after the clock has come back.
	undoKey    = "undo"
	undoPrefix = "undo/"
	// skew keeps a replica that is merely slow from taking a copy for live.
	skew = 10 * time.Minute
)

type setAside struct {
	Value   string        `json:"value,omitempty"`
	Count   record.Amount `json:"count,omitzero"`
	Expires time.Time     `json:"expires"`
}

func (t *Txn) lapsed(item store.Item) bool { return item.Version != 0 && !item.Live(t.Now()) }

// keepLapsed is called before a key is written or added to.
func (t *Txn) keepLapsed(key string) {
	item := t.items[key].Item
	if !t.lapsed(item) {
		return
	}
	text := encode(t, setAside{item.Value, item.Count, item.Expires})
	until := slices.MinFunc([]time.Time{item.Expires, t.Now().Add(-skew)}, time.Time.Compare)
	t.Write(store.Write{Key: undoPrefix + key, Value: text, Expires: until})
	t.Add(store.Add{Key: undoKey, Expires: until})
}

// restore puts back what was set aside for keys that have just been read.
func (t *Txn) restore(keys []string) {
	copies := make([]string, len(keys))
	for i, key := range keys {
		copies[i] = undoPrefix + key
	}
	for i, item := range t.get(copies) {
		old, live := decode[setAside](t, item)
		if !live {
			continue
		}
		key, current := keys[i], t.items[keys[i]].Item
		t.commit.Expect = append(t.commit.Expect, store.Expect{Key: copies[i], Version: item.Version})
		t.Write(store.Write{Key: copies[i], Delete: true})
		if old.Value == "" {
			// What was charged during the jump was spent too.
			add := store.Add{Key: key, Amount: old.Count, Expires: old.Expires}
			t.Add(add)
			current, _ = add.Apply(current, t.Now())
			current.Version = max(current.Version, 1)
			t.remember(key, entry{Item: current})
			continue
		}
		t.commit.Expect = append(t.commit.Expect, store.Expect{Key: key, Version: current.Version})
		t.Write(store.Write{Key: key, Value: old.Value, Expires: old.Expires})
		t.remember(key, entry{store.Item{Key: key, Value: old.Value, Version: 1, Expires: old.Expires}, true})
	}
}
