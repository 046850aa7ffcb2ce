package policy

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/rungs/rungs/guards"
	"github.com/rungs/rungs/internal/check"
	"github.com/rungs/rungs/internal/star"
	"github.com/rungs/rungs/internal/typed"
	"github.com/rungs/rungs/record"
)

// A catalog says what the document declares for an action or a pattern,
// wherever that is written: under its name, under a pattern or in a task. Guards
// match in any letter case, so its keys are in lower case.
type catalog struct {
	// written holds the keys of own as they are spelt.
	written nameSet
	actions map[string]guards.Action
	// own holds what is written under each key of actions, or for a task's action.
	own             map[string]*declarations
	names, patterns []string // the keys of own, sorted
	// prefixLengths holds where the first star of each pattern is.
	prefixLengths map[int]bool
	merged        map[string]*declarations
	// kinds holds the built-in kinds and those of the actions.
	kinds nameSet
}

// declarations is the names that some actions declare.
type declarations struct {
	args, params, updated nameSet
	spelt                 check.Spellings
}

type nameSet map[string]bool

func newDeclarations() *declarations {
	return &declarations{args: nameSet{}, params: nameSet{}, updated: nameSet{}}
}

// firstSpelling returns the first argument that is name in some letter case.
func (p *declarations) firstSpelling(name string) string {
	if p.spelt == nil {
		p.spelt = check.Spellings{}
		for arg := range check.Sorted(p.args) {
			p.spelt.Add(arg)
		}
	}
	return p.spelt.Add(name)
}

func newCatalog(doc *Document) *catalog {
	c := &catalog{
		own: map[string]*declarations{}, prefixLengths: map[int]bool{},
		merged:  map[string]*declarations{},
		written: nameSet{}, actions: map[string]guards.Action{}, kinds: nameSet{},
	}
	for _, kind := range check.BuiltInKinds {
		c.kinds[kind] = true
	}
	for name, action := range check.Sorted(doc.Actions) {
		c.actions[strings.ToLower(name)] = action
		c.kinds[cmp.Or(action.Kind, record.Read)] = true
	}
	for name, list := range guardLists(doc) {
		key := strings.ToLower(name)
		if c.own[key] == nil {
			c.own[key] = newDeclarations()
		}
		if !c.written[name] {
			c.written[name] = true
			c.own[key].declare(doc.Actions[name])
		}
		for _, guard := range list {
			c.own[key].guard(guard)
		}
	}
	for key, p := range check.Sorted(c.own) {
		if !star.IsPattern(key) {
			c.names = append(c.names, key)
		} else if len(p.args) > 0 {
			c.patterns = append(c.patterns, key)
			c.prefixLengths[strings.Index(key, "*")] = true
		}
	}
	return c
}

func (p *declarations) declare(action guards.Action) {
	for name := range action.Args {
		p.args[name] = true
	}
	for name := range action.Params {
		p.params[name] = true
	}
}

func (p *declarations) guard(guard guards.Guard) {
	for name := range guard.Form {
		p.args[name] = true
	}
	for _, update := range guard.Update {
		p.args[update.Arg], p.updated[update.Arg] = true, true
	}
}

func (p *declarations) add(other *declarations) {
	maps.Copy(p.args, other.args)
	maps.Copy(p.params, other.params)
	maps.Copy(p.updated, other.updated)
}

// of returns what an action declares or, for a pattern, what any that it
// matches does.
func (c *catalog) of(key string) *declarations {
	key = strings.ToLower(key)
	if p := c.merged[key]; p != nil {
		return p
	}
	p := newDeclarations()
	for _, other := range c.candidates(key) {
		if overlap(key, other) {
			p.add(c.own[other])
		}
	}
	if c.isRead(key) {
		clear(p.updated) // a pattern's updates skip a read
	}
	c.merged[key] = p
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

func (c *catalog) action(name string) guards.Action { return c.actions[strings.ToLower(name)] }

func (c *catalog) isRead(action string) bool { return c.action(action).Kind == record.Read }

// shapes lists an argument's shape in each of the actions that has it.
func (c *catalog) shapes(actions []string, arg string) (shapes []typed.Shape) {
	for _, action := range actions {
		if declared := c.action(action).Args[arg]; c.of(action).args[arg] {
			shapes = append(shapes, typed.Shape{Type: declared.Type, Values: declared.Values})
		}
	}
	return shapes
}

// listsArgs reports whether every one of the actions has args. A pattern also
// matches actions that the document does not know.
func (c *catalog) listsArgs(actions []string) bool {
	return len(actions) > 0 && !slices.ContainsFunc(actions, func(key string) bool {
		return star.IsPattern(key) || c.action(key).Args == nil && !c.action(key).Closed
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
