// Package check has what the checks of rules, guards and facts are written
// with. Those stand beside their spec types, and run both in a package's own New
// and, file by file, when package policy loads a document.
package check

import (
	"cmp"
	"iter"
	"maps"
	"slices"

	"github.com/rungs/rungs/internal/star"
	"github.com/rungs/rungs/record"
)

// A Checker remembers what the files of one policy must agree on.
type Checker struct {
	// Incomplete means that a file could not be read, which may explain any slip.
	Incomplete bool
	// Restricted holds the targets that a restricting rule names, and Applied
	// the reusable policies that a guard does.
	Restricted, Applied map[string]bool

	declared map[string]map[string]bool
	reads    map[string]bool
	ids      map[[2]string]*Place
	spelt    map[[2]string]string
}

// New returns a Checker that has seen nothing.
func New() *Checker {
	return &Checker{
		Restricted: map[string]bool{}, Applied: map[string]bool{}, reads: map[string]bool{},
		declared: map[string]map[string]bool{},
		ids:      map[[2]string]*Place{}, spelt: map[[2]string]string{},
	}
}

// Declare notes the names in a section of the whole policy, such as targets.
func (c *Checker) Declare(section string, names iter.Seq[string]) {
	for name := range names {
		if c.declared[section] == nil {
			c.declared[section] = map[string]bool{}
		}
		c.declared[section][name] = true
	}
}

// DeclareScope declares the dimensions under scope, and the values of each under scope.NAME.
func (c *Checker) DeclareScope(scope map[string][]string) {
	c.Declare("scope", maps.Keys(scope))
	for dimension, values := range scope {
		c.Declare("scope."+dimension, slices.Values(values))
	}
}

// DeclareKind notes an action's declared kind.
func (c *Checker) DeclareKind(action, kind string) { c.reads[star.Fold(action)] = kind == record.Read }

// IsRead reports whether an action is declared, in any letter case, of kind read.
func (c *Checker) IsRead(action string) bool { return c.reads[star.Fold(action)] }

// Declared returns the names in a section, which must not be changed.
func (c *Checker) Declared(section string) map[string]bool { return c.declared[section] }

// Noun says what the entries of a policy's maps are.
func Noun(section string) string {
	return map[string]string{
		"scope": "scope dimension", "targets": "target", "let": "let", "facts": "fact",
		"actions": "action", "reusable": "reusable policy", "playbooks": "playbook",
	}[section]
}

// LookUp reports a name that the section does not declare.
func (c *Checker) LookUp(section, name string, at *Place) (declared bool) {
	declared = c.declared[section][name]
	if !declared && name != "" && !c.Incomplete && !(&Place{Source: at.Source}).Key(section).Excused() {
		at.Fault("the %s %s is not declared under %s%s", Noun(section), Quote(name), section,
			at.Source.Suggest(name, maps.Keys(c.declared[section])))
	}
	return declared
}

// Slip reports a fault if it would leave something open, and otherwise a warning.
func (c *Checker) Slip(opens bool, at *Place, format string, args ...any) {
	if opens && !c.Incomplete {
		at.Fault(format, args...)
	} else {
		at.Warn(format, args...)
	}
}

// Literal reports a star among names that are compared as they stand, where it
// would match nothing.
func (c *Checker) Literal(names []string, restricts bool, at *Place) {
	for i, name := range names {
		Unpadded(name, at.Item(i))
		if name == "*" {
			at.Item(i).Fault("* is no wildcard in %s, and would match nothing", at.Label())
		} else if star.IsPattern(name) {
			c.Slip(restricts, at.Item(i), "* is no wildcard in %s, so only %s itself matches", at.Label(), Quote(name))
		}
	}
}

// UniqueID reports an id that an item of the same group has had already.
func (c *Checker) UniqueID(group, id string, at *Place) {
	first := c.ids[[2]string{group, id}]
	switch {
	case id == "":
	case first == nil:
		c.ids[[2]string{group, id}] = at
	case first.Source.File() != at.Source.File():
		at.Key("id").Fault("the id %s is repeated; it is first at %s in %s", Quote(id), first.Path(), first.Source.File())
	default:
		at.Key("id").Fault("the id %s is repeated; it is first at %s", Quote(id), first.Path())
	}
}

// Respelt returns the first name of the group that differed from this one only
// in letter case, or "".
func (c *Checker) Respelt(group, name string) (first string) {
	key := [2]string{group, star.Fold(name)}
	c.spelt[key] = cmp.Or(c.spelt[key], name)
	if c.spelt[key] == name {
		return ""
	}
	return c.spelt[key]
}
