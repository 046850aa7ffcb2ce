package laws

import (
	"encoding/json"
	"maps"
	"slices"
)

func union(a, b []string) []string {
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(a, b))))
}

func overlap(a, b []string) bool {
	return slices.ContainsFunc(a, func(s string) bool { return slices.Contains(b, s) })
}

func subset(some, all []string) bool { return len(union(some, all)) == len(union(all, nil)) }

func keys[V any](m map[string]V) []string { return slices.Sorted(maps.Keys(m)) }

// merged returns a new map in which later maps win.
func merged[V any](all ...map[string]V) map[string]V {
	out := map[string]V{}
	for _, m := range all {
		maps.Copy(out, m)
	}
	return out
}

func filter[T any](all []T, keep func(T) bool) (kept []T) {
	for _, x := range all {
		if keep(x) {
			kept = append(kept, x)
		}
	}
	return kept
}

// text is the JSON of the values. The model uses it for keys and versions.
func text(values ...any) string {
	data, err := json.Marshal(values)
	if err != nil {
		panic(err)
	}
	return string(data[1 : len(data)-1])
}

// back returns the element n places before the last.
func back[T any](all []T, n int) (x T, ok bool) {
	if n >= len(all) {
		return x, false
	}
	return all[len(all)-1-n], true
}
