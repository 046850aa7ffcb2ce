package policy

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/rungs/rungs/guards"
	"github.com/rungs/rungs/internal/star"
	"github.com/rungs/rungs/record"
)

// builtInKinds is sorted.
var builtInKinds = []string{record.Delete, record.Execute, record.Network, record.Read, record.Write}

// A catalog says what the document declares for an action or a pattern,
// wherever that is written: under its name, under a pattern or in a task.
type catalog struct {
	doc *Document
	// own holds what is written under each key of actions, or for a task's action.
	own             map[string]*profile
	names, patterns []string // the keys of own, sorted
	// prefixLengths holds where the first star of each pattern is.
	prefixLengths map[int]bool
	profiles      map[string]*profile
	scope         map[reference]bool
	// kinds lists the built-in kinds and those of the actions, sorted.
	kinds []string
}

// A profile is the names that some actions declare.
type profile struct{ args, params, updated nameSet }

type nameSet map[string]bool

func newProfile() *profile { return &profile{nameSet{}, nameSet{}, nameSet{}} }

func newCatalog(doc *Document) *catalog {
	c := &catalog{
		doc: doc, own: map[string]*profile{}, prefixLengths: map[int]bool{},
		profiles: map[string]*profile{}, scope: map[reference]bool{},
	}
	for key, list := range guardLists(doc) {
		if c.own[key] == nil {
			c.own[key] = newProfile()
			c.own[key].declare(doc.Actions[key])
		}
		for _, guard := range list {
			c.own[key].guard(guard)
		}
	}
	for key, p := range sorted(c.own) {
		if !star.IsPattern(key) {
			c.names = append(c.names, key)
		} else if len(p.args) > 0 {
			c.patterns = append(c.patterns, key)
			c.prefixLengths[strings.Index(key, "*")] = true
		}
	}
	kinds := slices.Clone(builtInKinds)
	for _, action := range doc.Actions {
		kinds = append(kinds, cmp.Or(action.Kind, record.Read))
	}
	slices.Sort(kinds)
	c.kinds = slices.Compact(kinds)
	for dimension, values := range doc.Scope {
		for _, value := range values {
			c.scope[reference{dimension, value}] = true
		}
	}
	return c
}

func (p *profile) declare(action guards.Action) {
	for name := range action.Args {
		p.args[name] = true
	}
	for name := range action.Params {
		p.params[name] = true
	}
}

func (p *profile) guard(guard guards.Guard) {
	for name := range guard.Form {
		p.args[name] = true
	}
	for _, update := range guard.Update {
		p.args[update.Arg], p.updated[update.Arg] = true, true
	}
}

func (p *profile) add(other *profile) {
	maps.Copy(p.args, other.args)
	maps.Copy(p.params, other.params)
	maps.Copy(p.updated, other.updated)
}

// of returns what an action declares or, for a pattern, what any that it
// matches does.
func (c *catalog) of(key string) *profile {
	if p := c.profiles[key]; p != nil {
		return p
	}
	p := newProfile()
	for _, other := range c.candidates(key) {
		if overlap(key, other) {
			p.add(c.own[other])
		}
	}
	if c.isRead(key) {
		clear(p.updated) // a pattern's updates skip a read
	}
	c.profiles[key] = p
	return p
}

// candidates lists the keys of own that start in a way that agrees with key.
func (c *catalog) candidates(key string) []string {
	prefix, _, _ := strings.Cut(key, "*")
	var found []string
	if star.IsPattern(key) {
		found = slices.Concat(startingWith(c.names, prefix), startingWith(c.patterns, prefix))
	} else if c.own[key] != nil {
		found = []string{key}
	}
	for length := range c.prefixLengths {
		if length <= len(prefix) {
			found = append(found, startingWith(c.patterns, prefix[:length]+"*")...)
		}
	}
	return found
}

func startingWith(sorted []string, prefix string) []string {
	first, _ := slices.BinarySearch(sorted, prefix)
	end := first
	for end < len(sorted) && strings.HasPrefix(sorted[end], prefix) {
		end++
	}
	return sorted[first:end]
}

// overlap reports whether some name fits both of two keys whose starts agree.
func overlap(a, b string) bool {
	if !star.IsPattern(a) || !star.IsPattern(b) {
		return star.Match(a, b) || star.Match(b, a)
	}
	// Whatever one has between its stars, the other's star can take.
	a, b = a[strings.LastIndex(a, "*")+1:], b[strings.LastIndex(b, "*")+1:]
	return strings.HasSuffix(a, b) || strings.HasSuffix(b, a)
}

func (c *catalog) isRead(action string) bool { return c.doc.Actions[action].Kind == record.Read }

// listsArgs reports whether every one of the actions has args. A pattern also
// matches actions that the document does not know.
func (c *catalog) listsArgs(actions []string) bool {
	return len(actions) > 0 && !slices.ContainsFunc(actions, func(key string) bool {
		return star.IsPattern(key) || c.doc.Actions[key].Args == nil
	})
}

// updater returns one of the actions for which the host sets arg, and that
// argument. An empty arg stands for any.
func (c *catalog) updater(actions []string, arg string) (action, updated string) {
	for _, action := range actions {
		if set := c.of(action).updated; set[arg] {
			return action, arg
		} else if arg == "" && len(set) > 0 {
			return action, slices.Min(slices.Collect(maps.Keys(set)))
		}
	}
	return "", ""
}

func (c *catalog) inScope(dimension, value string) bool {
	return len(c.doc.Scope[dimension]) == 0 || c.scope[reference{dimension, value}]
}
