package policy

import (
	"cmp"
	"slices"
	"strings"

	"github.com/rungs/rungs/guards"
	"github.com/rungs/rungs/internal/check"
	"github.com/rungs/rungs/internal/star"
	"github.com/rungs/rungs/severity"
)

// lintAction reports a name in a rule or in evidence that is probably not the
// action's. beside is the names that stand with it.
func (c *checker) lintAction(action string, beside []string, restricts bool, at *check.Place) {
	lower := strings.ToLower(action)
	if c.catalog.written[action] || restricts && c.catalog.own[lower] != nil {
		return
	}
	switch near := c.mentions.actionTypos.find(action); {
	case looksLikeSyntax(action):
		// Names with spaces exist, so a rule that allows one shows that it is meant.
		meant := c.mentions.allowed[lower] && !looksLikeSyntax(strings.ReplaceAll(action, " ", ""))
		at.Slip(restricts && !meant, "%s is one name, in which only * is special; if an action has that name, declare it under actions", check.Quote(action))
	case near == "" || slices.Contains(beside, near):
	case !restricts || c.mentions.allowed[lower]:
		if c.catalog.written[near] {
			at.Warn("no action %s is declared%s", check.Quote(action), check.DidYouMean(near))
		}
	case !strings.EqualFold(action, near):
		at.Slip(restricts, "no action %s is declared or allowed; did you mean %s? If not, declare it under actions", check.Quote(action), check.Quote(near))
	}
}

// looksLikeSyntax reports whether a name reads as a list, a regular expression,
// a call or a negation, as in Edit|Write, Edit Write, mcp__.*, Bash(rm:*) and !read.
func looksLikeSyntax(name string) bool {
	return strings.ContainsAny(name, ", |?^(!") || strings.HasPrefix(name, ".*") || strings.Contains(name, "_.*")
}

// lintGuarded reports an entry of actions that would guard nothing, while the
// action that was meant runs without it. Its own default shows that it is meant.
func (c *checker) lintGuarded(name string, action guards.Action, at *check.Place) {
	if c.Incomplete || action.Default != "" || len(action.Guards)+len(action.Args) == 0 && !action.Closed {
		return
	}
	proof := "give it a default of its own"
	if star.IsPattern(name) {
		proof = "name it in a rule that lets it run"
	}
	if looksLikeSyntax(name) && !c.mentions.granted[strings.ToLower(name)] {
		at.Fault("this is one name, in which only * is special; if it is right, %s", proof)
		return
	}
	near := cmp.Or(c.mentions.grantedTypos.find(name), c.mentions.grantedTypos.findPattern(name))
	if near != "" && !c.mentions.everything && !c.mentions.grantedKinds[action.Kind] && !c.mentions.grants(name) {
		at.Fault("nothing lets it run, and what it declares does not guard %s; did you mean that? If not, %s", check.Quote(near), proof)
	}
}

// onlyReads reports whether all the actions that are known to match a pattern
// are reads, and there are some.
func (c *checker) onlyReads(pattern string) bool {
	pattern = strings.ToLower(pattern)
	matches := slices.DeleteFunc(c.catalog.candidates(pattern), func(key string) bool {
		return star.IsPattern(key) || !star.Match(pattern, key)
	})
	if c.Incomplete || len(matches) == 0 || slices.ContainsFunc(matches, func(name string) bool { return !c.catalog.isRead(name) }) {
		return false
	}
	// A bare * is the usual way to guard all but the reads.
	bare := pattern == "*"
	for name := range c.mentions.granted {
		if (bare || !star.IsPattern(name)) && star.Match(pattern, name) && !c.catalog.isRead(name) {
			return false
		}
	}
	return !bare || !c.mentions.everything && len(c.mentions.grantedKinds) == 0 && c.doc.Default != severity.DefaultAsk
}

// isBuiltIn also holds for a built-in kind in another letter case, which is a
// fault of its own.
func isBuiltIn(kind string) bool {
	return slices.Contains(check.BuiltInKinds, strings.ToLower(strings.Trim(kind, " _-")))
}

// lintOwnKind reports a kind that no action has, if it is near one or is an
// action's name. beside is the kinds that stand with it.
func (c *checker) lintOwnKind(kind string, beside []string, restricts bool, at *check.Place) {
	if isBuiltIn(kind) || c.catalog.kinds[kind] {
		return
	}
	switch near := c.mentions.kindTypos.find(kind); {
	case looksLikeSyntax(kind):
		at.Slip(restricts, "%s is one kind; put commas between kinds, or declare an action of that kind", check.Quote(kind))
	case near != "" && !slices.Contains(beside, near):
		at.Slip(restricts, "%s is a kind of its own; did you mean %s? If not, declare an action of that kind", check.Quote(kind), check.Quote(near))
	case c.catalog.written[kind] || c.mentions.allowed[kind]:
		at.Slip(restricts, "%s is an action, and no action is declared of that kind; did you mean actions?", check.Quote(kind))
	}
}

// lintActionKind reports an action's kind that no rule names, if it is near one.
func (c *checker) lintActionKind(kind string, at *check.Place) {
	if kind == "" || isBuiltIn(kind) || c.mentions.kinds[kind] {
		return
	}
	if near := c.mentions.restrictedKindTypos.find(kind); near != "" {
		at.Fault("%s is a kind of its own, which the rules on %s would miss; did you mean that? If not, name it in a rule", check.Quote(kind), check.Quote(near))
	} else if near := check.SlipFor(kind, check.BuiltInKinds); near != "" {
		at.Warn("%s is a kind of its own%s", check.Quote(kind), check.DidYouMean(near))
	}
}
