package policy

import (
	"slices"
	"strings"

	"github.com/rungs/rungs/internal/check"
	"github.com/rungs/rungs/severity"
)

// lintUnused reports declarations that nothing uses. An included file may
// serve other zones too, so only its reusable policies are worth a warning.
func (c *checker) lintUnused() {
	lost := c.guardsUnread()
	for name := range check.Sorted(c.doc.Reusable) {
		if at := c.top.Key("reusable").Name(name); c.users[reference{"reusable", name}] == nil && !lost {
			at.Slip(at.File.Order == 0, "no guard names it, so it never applies; add {policy: %s} to the guards of an action", check.Clip(name, 80))
			delete(c.doc.Reusable, name) // or the merged text would not load
		}
	}
	unused := func(section, message string) {
		for name := range check.Sorted(c.top.Key(section).Keys) {
			if at := c.top.Key(section).Name(name); c.users[reference{section, name}] == nil && at.File.Order == 0 {
				at.Warn("%s", message)
			}
		}
	}
	unused("targets", "no rule names it")
	unused("let", "no condition reads it")
	unused("facts", "no condition reads it")
}

// guardsUnread reports whether a guard may have been lost to another fault.
func (c *checker) guardsUnread() bool {
	return slices.ContainsFunc(c.Faults, func(f check.Finding) bool {
		path := f.At.Path()
		return strings.HasPrefix(path, "actions") || strings.HasPrefix(path, "playbooks")
	})
}

func (c *checker) lintRule(rule *severity.Rule, holds bool, at *check.Place) {
	if rule.Role != "" && rule.Severity == severity.HardBlock && !holds {
		check.IdleRole(at)
	}
	if rule.DerogationAllowed && !rule.Severity.Restricts() {
		at.Name("derogation_allowed").Warn("it restricts nothing, so derogation_allowed has no effect")
	}
	if rule.Severity == severity.AbsoluteBan && rule.Fallback == severity.FallbackAsk {
		at.Key("fallback").Warn("an absolute_ban always falls back to block")
	}
	for i, action := range rule.Actions {
		c.lintAction(action, rule.Actions, rule.Severity.Restricts(), at.Key("actions").Item(i))
	}
	for i, kind := range rule.Kinds {
		c.lintOwnKind(kind, rule.Kinds, rule.Severity.Restricts(), at.Key("kinds").Item(i))
	}
}

func (c *checker) lintFalse(r *expression) {
	if strings.Trim(r.source, " \t\r\n()") == "false" {
		r.at.Warn("the condition is always false, so this never applies")
	}
}

// lintHostFacts warns of evidence or a subject that counts on other evidence.
func (c *checker) lintHostFacts(r *expression) {
	if r == nil {
		return
	}
	for _, path := range r.Paths() {
		if path.Root == "facts" && len(c.doc.Facts[path.Name].Evidence) > 0 {
			r.pointAt(path).Warn("facts.%s is here only what the host supplies, never its evidence", path.Name)
		}
	}
}
