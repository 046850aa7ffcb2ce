package laws

import (
	"slices"
	"strings"
)

func (t *attempt) checkShape(fits bool) bool {
	t.misshapen = !fits && !t.object("", 1, "")
	return !t.misshapen
}

func (t *attempt) argsAndScopeFit() bool {
	for name, value := range t.sent.Args {
		if s, ok := t.declared.Args[name]; ok && !s.fits(value) || !t.takes(name, value) {
			return false
		}
	}
	for dimension, value := range t.sent.Scope {
		if values, ok := t.zone.Scope[dimension]; !ok || len(values) > 0 && !slices.Contains(values, value) {
			return false
		}
	}
	return true
}

func (t *attempt) factsFit() bool {
	for name, value := range t.enforced.action.Facts {
		if f, ok := t.zone.Facts[name]; !ok || !f.fits(value) {
			return false
		}
	}
	return true
}

func (t *attempt) checkArguments() bool {
	var absent []string
	wrongSource := false
	for name, s := range t.declared.Args {
		if t.enforced.action.Args[name] != nil {
			wrongSource = wrongSource || s.SetBy != "" && s.SetBy != "agent" && s.SetBy != string(t.sent.SetBy[name])
		} else if s.Required {
			absent = append(absent, "args."+name)
		}
	}
	return (absent == nil || t.object("", 3, "", absent...)) && (!wrongSource || t.object("", 3, "set_by"))
}

// knows reports whether the policy declares or reads an argument of this action.
func (t *attempt) knows(arg string) bool {
	path := "args." + arg
	counts := func(mode string) bool {
		return t.zone.mode(mode) == "enforce" || t.zone.Mode == "monitor" && mode != "disabled"
	}
	readers := []any{t.declared.Resource, t.zone.Facts}
	guards := t.guards
	for _, k := range t.zone.Playbooks["book"].Tasks {
		if strings.EqualFold(k.Action, t.sent.Name) {
			guards = slices.Concat(guards, t.zone.inheriting(k.Guards))
		}
	}
	for _, g := range filter(guards, func(g guard) bool { return counts(g.Mode) }) {
		readers = append(readers, g, t.zone.Reusable[g.Policy])
	}
	for _, g := range filter(t.zone.Policies, func(g group) bool { return counts(g.Mode) }) {
		for _, r := range g.Rules {
			r.Targets = nil
			if t.zone.applies(r, t.sent, r.restricts()) {
				readers = append(readers, r)
			}
		}
	}
	_, declared := t.declared.Args[arg]
	return declared || strings.Contains(text(readers), path)
}

// takes reports whether the action may have an argument of this name.
func (t *attempt) takes(arg string, value any) bool {
	if lower := strings.ToLower(arg); lower != arg && t.knows(lower) {
		return false
	}
	_, declared := t.declared.Args[arg]
	inForm := slices.ContainsFunc(t.guards, func(g guard) bool { return g.Form[arg].Type != "" })
	return !t.declared.Closed || value == nil || declared || inForm
}
