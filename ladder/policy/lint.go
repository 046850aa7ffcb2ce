package policy

import (
	"iter"
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/rungs/rungs/internal/check"
	"github.com/rungs/rungs/severity"
)

// lintUnused reports declarations that nothing uses. An included file may
// serve other zones too, so only its reusable policies are worth a warning.
func (c *checker) lintUnused(p *part) {
	lost := c.guardsUnread()
	for name := range sorted(p.doc.Reusable) {
		if c.users[reference{"reusable", name}] == nil && !lost {
			c.reporter(p.order == 0)(p.top().key("reusable").name(name),
				"no guard names it, so it never applies; add {policy: %s} to the guards of an action", check.Clip(name, 80))
			delete(c.doc.Reusable, name) // or the merged text would not load
		}
	}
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
}

// guardsUnread reports whether a guard may have been lost to another fault.
func (c *checker) guardsUnread() bool {
	return slices.ContainsFunc(c.faults.findings, func(f finding) bool {
		path := f.at.path()
		return strings.HasPrefix(path, "actions") || strings.HasPrefix(path, "playbooks")
	})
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

// reporter returns fault for a slip that would leave something open, and warn
// for one that would not. A file that could not be read may explain any slip.
func (c *checker) reporter(opens bool) func(*place, string, ...any) {
	if opens && !c.incomplete {
		return c.fault
	}
	return c.warn
}

func (c *checker) lintRule(rule *severity.Rule, holds bool, at *place) {
	if rule.Role != "" && rule.Severity == severity.HardBlock && !holds {
		check.IdleRole(c.shared(at))
	}
	if rule.DerogationAllowed && !rule.Severity.Restricts() {
		c.warn(at.name("derogation_allowed"), "it restricts nothing, so derogation_allowed has no effect")
	}
	if rule.Severity == severity.AbsoluteBan && rule.Fallback == severity.FallbackAsk {
		c.warn(at.key("fallback"), "an absolute_ban always falls back to block")
	}
	for i, action := range rule.Actions {
		c.lintRuleAction(rule, action, at.key("actions").item(i))
	}
	for i, kind := range rule.Kinds {
		c.lintRuleKind(rule, kind, at.key("kinds").item(i))
	}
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
