package check

import (
	"cmp"
	"iter"
	"maps"
	"slices"
	"strings"

	"github.com/rungs/rungs/internal/star"
)

// Sorted ranges over m in the order of its keys, so that faults come out the
// same every time.
func Sorted[V any](m map[string]V) iter.Seq2[string, V] {
	return func(yield func(string, V) bool) {
		if len(m) == 0 {
			return
		}
		for _, key := range slices.Sorted(maps.Keys(m)) {
			if !yield(key, m[key]) {
				return
			}
		}
	}
}

// Entries is Sorted with each entry's place.
func Entries[V any](m map[string]V, at *Place) iter.Seq2[*Place, V] {
	return func(yield func(*Place, V) bool) {
		Sorted(m)(func(name string, value V) bool { return yield(at.Key(name), value) })
	}
}

// Named is Entries, and also reports a name that is empty or padded.
func Named[V any](m map[string]V, at *Place) iter.Seq2[*Place, V] {
	return func(yield func(*Place, V) bool) {
		Sorted(m)(func(name string, value V) bool {
			if strings.TrimSpace(name) == "" {
				at.Name(name).Fault("a name under %s is empty", at.Field)
			} else {
				Unpadded(name, at.Name(name))
			}
			return yield(at.Key(name), value)
		})
	}
}

// Noun says what the entries of a policy's maps are.
func Noun(section string) string {
	return map[string]string{
		"scope": "scope dimension", "targets": "target", "let": "let", "facts": "fact",
		"actions": "action", "reusable": "reusable policy", "playbooks": "playbook",
	}[section]
}

// LookUp returns what a section declares under a name, or reports that it does not.
func LookUp[V any](section string, declared map[string]V, name string, at *Place) V {
	value, ok := declared[name]
	if !ok && name != "" && !at.File.Incomplete && !at.File.Top().Key(section).Excused() {
		at.Fault("the %s %s is not declared under %s%s", Noun(section), Quote(name), section, at.File.Suggest(name, maps.Keys(declared)))
	}
	return value
}

// IDs holds the first item that has each id.
type IDs map[string]*Place

// Add reports an id that another item has had already.
func (ids IDs) Add(id string, at *Place) {
	switch first := ids[id]; {
	case id == "":
	case first == nil:
		ids[id] = at
	case first.File != at.File:
		at.Key("id").Fault("the id %s is repeated; it is first at %s in %s", Quote(id), first.Path(), first.File.Name)
	default:
		at.Key("id").Fault("the id %s is repeated; it is first at %s", Quote(id), first.Path())
	}
}

// Spellings holds the first spelling of each name, by its folded form.
type Spellings map[string]string

// Add returns the first name that was added in this or any other letter case.
func (s Spellings) Add(name string) (first string) {
	folded := star.Fold(name)
	s[folded] = cmp.Or(s[folded], name)
	return s[folded]
}
