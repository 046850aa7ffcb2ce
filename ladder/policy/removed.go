package policy

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/rungs/rungs/guards"
	"github.com/rungs/rungs/internal/check"
	"github.com/rungs/rungs/internal/jsonvalue"
	"github.com/rungs/rungs/severity"
)

// Removed lists the rules and guards that old has and that next lacks or no
// longer enforces, sorted, as in `rule "cap"` and `guard "daily" of action
// "refund"`. One that only warns or allows where it could stop an action is no
// longer enforced. Rules are known by their ids and guards by their names, so
// a changed condition is not listed. A nil policy has no rules or guards.
func Removed(old, next *Policy) []string {
	var removed []string
	kept := next.inventory()
	for name, had := range check.Sorted(old.inventory()) {
		has := kept[name]
		for i := range had {
			if i >= len(has) || has[i] < had[i] {
				removed = append(removed, name)
			}
		}
	}
	return removed
}

// A strength says how much a rule or a guard can do.
type strength int

const (
	notEnforced strength = iota
	enforced
	stopping
)

func strengthOf(mode severity.Mode, stops bool) strength {
	switch {
	case cmp.Or(mode, severity.Enforce) != severity.Enforce:
		return notEnforced
	case stops:
		return stopping
	}
	return enforced
}

// inventory maps each rule and guard to its strength. Guards may share a name, so
// there is a list for each, strongest first.
func (p *Policy) inventory() map[string][]strength {
	if p == nil {
		return nil
	}
	// A Policy keeps its document only as text, since most are never compared.
	var doc Document
	_ = jsonvalue.Decode([]byte(p.Text()), &doc) // the text was written from a Document
	all := map[string][]strength{}
	for _, policy := range doc.Policies {
		for _, rule := range policy.Rules {
			all[fmt.Sprintf("rule %q", rule.ID)] = []strength{strengthOf(cmp.Or(policy.Mode, doc.Mode), rule.Severity.Restricts())}
		}
	}
	addGuards := func(list []guards.Guard, owner string) {
		for _, guard := range list {
			name := fmt.Sprintf("guard %q of %s", guard.Label(), owner)
			reusable := doc.Reusable[guard.Policy]
			stops := cmp.Or(guard.Effect, reusable.Effect) != guards.Warn
			all[name] = append(all[name], strengthOf(cmp.Or(guard.Mode, reusable.Mode, doc.Mode), stops))
		}
	}
	for name, action := range doc.Actions {
		addGuards(action.Guards, fmt.Sprintf("action %q", name))
	}
	for name, playbook := range doc.Playbooks {
		for _, task := range playbook.Tasks {
			addGuards(task.Guards, fmt.Sprintf("task %q of playbook %q", task.ID, name))
		}
	}
	for _, strengths := range all {
		slices.Sort(strengths)
		slices.Reverse(strengths)
	}
	return all
}
