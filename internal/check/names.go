package check

import (
	"maps"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/rungs/rungs/internal/star"
	"github.com/rungs/rungs/internal/typed"
	"github.com/rungs/rungs/record"
)

// Unpadded reports a name that would match nothing for a reason that cannot be seen.
func Unpadded(name string, at *Place) {
	if strings.TrimFunc(name, func(r rune) bool { return unicode.IsSpace(r) || unicode.Is(unicode.Cf, r) }) != name {
		at.Fault("%s starts or ends with a space or an invisible character", Quote(name))
	}
}

// Literal reports a star among names that are compared as they stand, where it
// would match nothing.
func Literal(names []string, restricts bool, at *Place) {
	for i, name := range names {
		Unpadded(name, at.Item(i))
		if name == "*" {
			at.Item(i).Fault("* is no wildcard in %s, and would match nothing", at.Label())
		} else if star.IsPattern(name) {
			at.Item(i).Slip(restricts, "* is no wildcard in %s, so only %s itself matches", at.Label(), Quote(name))
		}
	}
}

// OneSpelling reports a name whose first spelling is another.
func OneSpelling(name, first string, at *Place) {
	if first != name {
		at.Fault("%s differs from %s only in letter case, so they cannot be told apart", Quote(name), Quote(first))
	}
}

// BuiltInKinds is sorted, and must not be changed.
var BuiltInKinds = []string{record.Delete, record.Execute, record.Network, record.Read, record.Write}

// BuiltInKind reports a built-in kind in another letter case. Any word is a
// kind, but nobody means Delete to differ from delete.
func BuiltInKind(kind string, at *Place) {
	for _, builtIn := range BuiltInKinds {
		if kind != builtIn && strings.EqualFold(strings.Trim(kind, " _-"), builtIn) {
			at.Fault("%s would be a kind of its own; did you mean %q?", Quote(kind), builtIn)
		}
	}
}

// IdleRole reports the role of a rule that never asks a person.
func IdleRole(rule *Place) {
	if !rule.Key("severity").Excused() && !rule.Key("when").Excused() {
		rule.Name("role").Fault("role says who must approve, and this rule never asks a person; to limit whom it applies to, use targets")
	}
}

// Keys says of some keys whether the spec gives each.
type Keys map[string]bool

// Given returns those that it does, sorted.
func (keys Keys) Given() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(keys)), func(key string) bool { return !keys[key] })
}

// OneKind reports a guard or a reusable policy that is not of exactly one of
// all the kinds. has says of each, in order, whether the spec gives it.
func OneKind(noun string, at *Place, all []string, has ...bool) {
	var given []string
	for i, key := range all {
		if has[i] {
			given = append(given, key)
		}
	}
	if len(given) == 0 && !slices.ContainsFunc(all, func(key string) bool { return at.Key(key).Excused() }) {
		at.Fault("a %s needs one of %s", noun, Either(all))
	} else if len(given) > 1 {
		at.Name(given[1]).Fault("a %s is of one kind, but this has %s; write one for each", noun, All(given))
	}
}

// Values checks that the allowed values of a fact or an argument fit its type.
func Values(t record.Type, values []any, at *Place) {
	if t == "" || at.Key("type").Excused() {
		return
	}
	shape := typed.Shape{Type: t}
	for i, value := range values {
		if shape.Fits(value) {
			continue
		}
		hint := ""
		if _, isText := value.(string); !isText && shape.Fits("any text") {
			hint = "; put it in quotes"
		}
		at.Key("values").Item(i).Fault("the allowed value %s is not %s%s", show(value), shape, hint)
	}
}

// Duration reports a duration that is given, and is not a positive one.
func Duration(text string, at *Place) {
	if d, err := time.ParseDuration(text); text != "" && (err != nil || d <= 0) {
		at.Fault("%s must be a positive duration such as 90s, 15m or 48h, but is %s", at.Field, Quote(text))
	}
}
