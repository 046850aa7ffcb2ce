package jsonvalue

import (
	"fmt"
	"maps"
	"slices"
	"testing"
)

func TestMembersAreSortedWhetherOrNotTheyFit(t *testing.T) {
	m := map[string]int{}
	for size := range 12 {
		var keys []string
		for _, member := range Members(make([]Member[int], 8), m) {
			keys = append(keys, member.Key)
			if member.Value != m[member.Key] {
				t.Errorf("%s has the value %d", member.Key, member.Value)
			}
		}
		if want := slices.Sorted(maps.Keys(m)); !slices.Equal(keys, want) {
			t.Errorf("got %q, want %q", keys, want)
		}
		m[fmt.Sprint(size*37%100)] = size
	}
}
