package guards

import (
	"cmp"

	"github.com/rungs/rungs/internal/check"
	"github.com/rungs/rungs/internal/star"
	"github.com/rungs/rungs/record"
)

// A checker finds the faults of a Spec that its tags cannot state.
type checker struct {
	*Spec
	// reads holds the folded names of the actions of kind read, and applied the
	// reusable policies that a guard names.
	reads, applied map[string]bool
}

func (s *Spec) check(top *check.Place, standalone bool) {
	c := checker{Spec: s, reads: map[string]bool{}, applied: map[string]bool{}}
	for name, action := range check.Sorted(s.Actions) {
		c.reads[star.Fold(name)] = action.Kind == record.Read
	}
	names := check.Spellings{}
	for at, action := range check.Named(s.Actions, top.Key("actions")) {
		check.OneSpelling(at.Field, names.Add(at.Field), at.Up.Name(at.Field))
		c.guards(action.Guards, at.Field, at)
		checkAction(action, at)
	}
	for at, playbook := range check.Named(s.Playbooks, top.Key("playbooks")) {
		c.tasks(playbook.Tasks, at.Key("tasks"))
	}
	for at, reusable := range check.Named(s.Reusable, top.Key("reusable")) {
		checkReusable(reusable, at)
		if standalone && !c.applied[at.Field] { // a loader is more lenient with included files
			at.Fault("no guard names it, so it never applies")
		}
	}
	for i, pattern := range s.PatternOrder {
		if _, declared := s.Actions[pattern]; !declared {
			top.Key("pattern_order").Item(i).Fault("%s is not among the actions", check.Quote(pattern))
		}
	}
}

func checkAction(action Action, at *check.Place) {
	if star.IsPattern(at.Field) {
		for _, key := range (check.Keys{
			"kind": action.Kind != "", "default": action.Default != "", "resource": action.Resource != "",
			"params": action.Params != nil, "args": action.Args != nil, "closed": action.Closed,
		}).Given() {
			at.Name(key).Fault("a key with * may hold only guards; put %s under each action's own name", key)
		}
		return
	}
	check.BuiltInKind(action.Kind, at.Key("kind"))
	for at, arg := range check.Named(action.Args, at.Key("args")) {
		check.Values(arg.Type, arg.Values, at)
		if arg.Identifies {
			at.Name("identifies").Fault("identifies is for the fields of a form, which come from the person")
		}
	}
	for at, value := range check.Named(action.Params, at.Key("params")) {
		if value == nil {
			at.Fault("params.%s is empty", at.Label())
		}
	}
}

// guards checks the guards of an action, a pattern or a task.
func (c checker) guards(list []Guard, action string, at *check.Place) {
	for i, g := range list {
		at := at.Key("guards").Item(i)
		check.OneKind("guard", at, []string{"permission", "form", "require", "policy", "check", "update", "approval"},
			g.Permission != nil, g.Form != nil, g.Require != "", g.Policy != "", g.Check != "", g.Update != nil, g.Approval != nil)
		if c.reads[star.Fold(action)] {
			for _, key := range (check.Keys{"check": g.Check != "", "update": g.Update != nil, "approval": g.Approval != nil}).Given() {
				at.Name(key).Fault("%s is of kind read, which has no %s guards", check.Quote(action), key)
			}
		}
		check.LookUp("reusable", c.Reusable, g.Policy, at.Key("policy"))
		c.applied[g.Policy] = true
		for at, field := range check.Named(g.Form, at.Key("form")) {
			check.Values(field.Type, field.Values, at)
			if cmp.Or(field.SetBy, record.ByPerson) != record.ByPerson {
				at.Key("set_by").Fault("the fields of a form come from the person; declare %s under args", check.Quote(at.Field))
			}
		}
		checkUpdates(g.Update, at.Key("update"))
		if g.Approval != nil {
			checkApproval(g.Approval, at.Key("approval"))
		}
	}
}

func checkApproval(approval *Approval, at *check.Place) {
	if approval.By != "" && approval.Role != "" {
		at.Name("by").Fault("an approval is by a role or by the person acted for, but not both; write a guard for each")
	}
	check.Duration(approval.For, at.Key("for"))
}

func checkUpdates(updates Updates, at *check.Place) {
	seen := map[string]bool{}
	for _, update := range updates {
		if update.Arg == "" || update.Func == "" {
			at.Key(update.Arg).Fault("an update needs an argument and a function, as in {fee: quoteFee}")
		} else if seen[update.Arg] {
			at.Key(update.Arg).Fault("the key %s is repeated", check.Quote(update.Arg))
		}
		seen[update.Arg] = true
	}
}

func checkReusable(r Reusable, at *check.Place) {
	check.OneKind("reusable policy", at, []string{"require", "budget", "smart"}, r.Require != "", r.Budget != nil, r.Smart != "")
	if r.Budget != nil {
		checkBudget(r.Budget, at.Key("budget"))
	}
	if r.Class != "" && (r.Require != "" || r.Budget != nil) {
		at.Key("class").Fault("only smart has a class")
	}
}
