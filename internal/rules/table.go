package rules

import "unique"

// A table maps words to the nodes of an index. Most hold a few, and scanning
// those beats hashing, in time and in room.
type table[T any] struct {
	slots []slot[T]
	// byKey is nil while there are few.
	byKey map[string]*T
}

type slot[T any] struct {
	// Tables share their words, which then stay in the processor's cache.
	key  unique.Handle[string]
	node *T
}

const fewSlots = 8

func (t *table[T]) find(key string) *T {
	if t.byKey != nil {
		return t.byKey[key]
	}
	for _, s := range t.slots {
		if s.key.Value() == key {
			return s.node
		}
	}
	return nil
}

// at returns the node for key, which it adds if there is none.
func (t *table[T]) at(key string) *T {
	if node := t.find(key); node != nil {
		return node
	}
	added := slot[T]{unique.Make(key), new(T)}
	t.slots = append(t.slots, added)
	if t.byKey != nil {
		t.byKey[key] = added.node
	} else if len(t.slots) > fewSlots {
		t.byKey = map[string]*T{}
		for _, s := range t.slots {
			t.byKey[s.key.Value()] = s.node
		}
	}
	return added.node
}
