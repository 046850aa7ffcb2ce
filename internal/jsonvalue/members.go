package jsonvalue

import (
	"slices"
	"strings"
)

// A Member is one key of an object, with its value.
type Member[V any] struct {
	Key   string
	Value V
}

// Members returns those of m in the byte order of their keys, in room if they fit.
func Members[V any](room []Member[V], m map[string]V) []Member[V] {
	members := slices.Grow(room[:0], len(m))
	for key, value := range m {
		members = append(members, Member[V]{key, value})
	}
	if len(members) > len(room) {
		slices.SortFunc(members, func(a, b Member[V]) int { return strings.Compare(a.Key, b.Key) })
		return members
	}
	// For so few, the calls of a general sort would cost more than the sorting.
	for i := range members {
		for j := i; j > 0 && members[j].Key < members[j-1].Key; j-- {
			members[j], members[j-1] = members[j-1], members[j]
		}
	}
	return members
}
