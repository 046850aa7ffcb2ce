package policy

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/rungs/rungs/internal/star"
	"github.com/rungs/rungs/severity"
)

// mentions says which actions and kinds the rules of a document name. Modes and
// conditions play no part, so that changing one never brings a new fault.
type mentions struct {
	// granted holds, in lower case, the names and patterns that a covering
	// rule or an action's own default lets run.
	granted nameSet
	// allowed is the part of granted that rules name which restrict nothing.
	allowed nameSet
	// grantedKinds holds the kinds that a rule without actions covers.
	grantedKinds nameSet
	// everything means that an action can run without being named.
	everything bool
	// kinds holds the kinds that any rule names, and restrictedKinds those
	// that a restricting rule does.
	kinds, restrictedKinds nameSet

	grantedTypos, actionTypos, kindTypos, restrictedKindTypos, argTypos *typoIndex
	// argValues has an entry for each argument that any action declares.
	argValues map[string]*typoIndex
	// isPath says of each declared argument whether it is a path in every action that has it.
	isPath map[string]bool
}

func newMentions(doc *Document, c *catalog) *mentions {
	r := &mentions{
		granted: nameSet{}, allowed: nameSet{}, grantedKinds: nameSet{}, kinds: nameSet{}, restrictedKinds: nameSet{},
		everything: doc.Default == severity.DefaultAllow,
	}
	written := nameSet{}
	for _, policy := range doc.Policies {
		for i := range policy.Rules {
			r.add(&policy.Rules[i], written)
		}
	}
	for name, action := range doc.Actions {
		if cmp.Or(action.Default, severity.DefaultBlock) != severity.DefaultBlock {
			written[name] = true
		}
	}
	for name := range written {
		r.granted[strings.ToLower(name)] = true
	}
	r.grantedTypos = newTypoIndex(maps.Keys(written))
	r.actionTypos = newTypoIndex(maps.Keys(written), maps.Keys(c.written))
	r.kindTypos = newTypoIndex(maps.Keys(c.kinds))
	r.restrictedKindTypos = newTypoIndex(maps.Keys(r.restrictedKinds))
	r.indexArguments(doc, c)
	return r
}

func (r *mentions) add(rule *severity.Rule, granted nameSet) {
	for _, kind := range rule.Kinds {
		r.kinds[kind] = true
		if rule.Severity.Restricts() {
			r.restrictedKinds[kind] = true
		}
	}
	if rule.Severity.Blocks() {
		return
	}
	for _, action := range rule.Actions {
		if action != "*" {
			granted[action] = true
		}
		if !rule.Severity.Restricts() {
			r.allowed[strings.ToLower(action)] = true
		}
	}
	if len(rule.Actions) > 0 && !slices.Contains(rule.Actions, "*") || rule.Severity == severity.Informative {
		return
	}
	r.everything = r.everything || rule.Severity == severity.Allow && len(rule.Kinds) == 0
	for _, kind := range rule.Kinds {
		r.grantedKinds[kind] = true
	}
}

// grants reports whether a rule names the action, or one that fits the pattern.
func (r *mentions) grants(key string) bool {
	key = strings.ToLower(key)
	if r.granted[key] {
		return true
	}
	for name := range r.granted {
		if star.Match(name, key) || star.Match(key, name) {
			return true
		}
	}
	return false
}
