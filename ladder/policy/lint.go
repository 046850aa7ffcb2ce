package policy

import (
	"iter"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/rungs/rungs/internal/expr"
	"github.com/rungs/rungs/internal/star"
	"github.com/rungs/rungs/severity"
)

// lintUnused warns of declarations that nothing uses. An included file is left
// alone: it may serve other zones too.
func (c *checker) lintUnused(p *part) {
	if p.order > 0 {
		return
	}
	unused := func(section string, names iter.Seq[string], message string) {
		for _, name := range slices.Sorted(names) {
			if c.users[reference{section, name}] == nil {
				c.warn(p.top().key(section).name(name), "%s", message)
			}
		}
	}
	unused("targets", maps.Keys(p.doc.Targets), "no rule names it")
	unused("let", maps.Keys(p.doc.Let), "no condition reads it")
	unused("facts", maps.Keys(p.doc.Facts), "no condition reads it")
	unused("reusable", maps.Keys(p.doc.Reusable), "no guard names it, so it never applies")
}

// useLets notes the lets whose names occur in source.
func (c *checker) useLets(source string) {
	if len(c.doc.Let) == 0 {
		return
	}
	separates := func(r rune) bool { return r != '_' && r != '.' && !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	for path := range strings.FieldsFuncSeq(source, separates) {
		name, _, _ := strings.Cut(path, ".")
		if let, ok := c.doc.Let[name]; ok && c.users[reference{"let", name}] == nil {
			c.use("let", name, nil)
			c.useLets(let)
		}
	}
}

func (c *checker) lintRule(rule *severity.Rule, fallsToAsk bool, at *place) {
	canHold := rule.Severity == severity.RequireApproval || rule.Severity == severity.HardBlock && fallsToAsk
	if rule.Role != "" && !canHold {
		c.warn(at.name("role"), "it never asks a person, so role has no effect")
	}
	if rule.DerogationAllowed && !rule.Severity.Restricts() {
		c.warn(at.name("derogation_allowed"), "it restricts nothing, so derogation_allowed has no effect")
	}
	if rule.Severity == severity.AbsoluteBan && rule.Fallback == severity.FallbackAsk {
		c.warn(at.key("fallback"), "an absolute_ban always falls back to block")
	}
	for i, action := range rule.Actions {
		c.lintAction(action, at.key("actions").item(i))
	}
}

// lintAction warns of a name that is probably mistyped. Actions need no
// declaration, so it may be right.
func (c *checker) lintAction(action string, at *place) {
	switch {
	case c.catalog.own[action] != nil:
	case strings.ContainsAny(action, ", |?"):
		c.warn(at, "%s is one name, in which only * is special", quote(action))
	case !star.IsPattern(action):
		if near := c.lintSlip(action, c.catalog.names); near != "" {
			c.warn(at, "no action %s is declared%s", quote(action), didYouMean(near))
		}
	}
}

// maxLinted keeps a large policy that is right from paying for guesses.
const maxLinted = 100_000

// lintSlip is slipFor among sorted names, while that stays cheap.
func (c *checker) lintSlip(word string, names []string) string {
	if _, known := slices.BinarySearch(names, word); known || word == "" || c.linted > maxLinted {
		return ""
	}
	c.linted += len(names)
	return slipFor(word, names)
}

func (c *checker) lintFalse(r *reading) {
	if strings.Trim(r.source, " \t\r\n()") == "false" {
		c.warn(r.at, "the condition is always false, so this never applies")
	}
}

// lintHostFacts warns of evidence or a subject that counts on other evidence.
func (c *checker) lintHostFacts(r *reading) {
	if r == nil {
		return
	}
	for _, path := range r.Paths() {
		if path.Root == "facts" && len(c.doc.Facts[path.Name].Evidence) > 0 {
			c.warn(r.pointAt(path), "facts.%s is here only what the host supplies, never its evidence", path.Name)
		}
	}
}

// comparison matches the rest of `x == "a"` or `x in ["a", "b"]`, where nothing
// more is done to the strings.
var comparison = sync.OnceValue(func() *regexp.Regexp {
	const literal = `(?:"[^"'\\]*"|'[^"'\\]*')`
	return regexp.MustCompile(`^\s*(?:[=!]=\s*` + literal + `|in\s*\[(?:\s*` + literal + `\s*,?)+\s*\])\s*(?:$|[&|)?])`)
})

// lintComparisons reports a comparison with a string that path never is.
func (c *checker) lintComparisons(r *reading, path *expr.Path, report func(*place, string, ...any), allowed func(string) bool) {
	name := path.Root + "." + path.Name
	for offset := 0; !c.warnings.full(); {
		i := strings.Index(r.source[offset:], name)
		if i < 0 {
			return
		}
		before := strings.TrimSpace(r.source[:offset+i])
		if offset += i + len(name); before != "" && !strings.ContainsAny(before[len(before)-1:], "(&|?:,") {
			continue // it is part of something larger
		}
		at, pieces := offset, strings.Split(strings.ReplaceAll(comparison().FindString(r.source[offset:]), "'", `"`), `"`)
		for i, piece := range pieces {
			if i%2 == 1 && !allowed(piece) {
				report(r.at.inside(at-1), "%s is never %s, which is not among its values", name, quote(piece))
			}
			at += len(piece) + 1
		}
	}
}

// lintValues is lintComparisons for a fact or an argument.
func (c *checker) lintValues(r *reading, path *expr.Path, values []any) {
	if len(values) == 0 {
		return
	}
	allowed := c.allowed[&values[0]]
	if allowed == nil {
		allowed = nameSet{}
		for _, value := range values {
			if text, ok := value.(string); ok {
				allowed[text] = true
			}
		}
		c.allowed[&values[0]] = allowed
	}
	c.lintComparisons(r, path, c.warn, func(text string) bool { return allowed[text] })
}
