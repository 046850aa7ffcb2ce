package policy

import (
	"cmp"
	"time"

	"github.com/rungs/rungs/guards"
	"github.com/rungs/rungs/internal/expr"
	"github.com/rungs/rungs/internal/star"
	"github.com/rungs/rungs/internal/typed"
	"github.com/rungs/rungs/record"
)

func (c *checker) actions(p *part) {
	for at, action := range named(c, p.doc.Actions, p.top().key("actions")) {
		name := at.field
		c.oneSpelling(name, at.up.name(name), c.actionNames)
		c.lintGuarded(name, action, at.up.name(name))
		c.guards(action.Guards, name, at)
		if star.IsPattern(name) {
			c.onlyGuards(action, at)
			continue
		}
		resource := c.value(action.Resource, at.key("resource"), site{
			place: expr.InResource, actions: []string{name}, noQuestions: "resource", early: "resource",
		})
		c.lintActionKind(action.Kind, at.key("kind"))
		for at, arg := range named(c, action.Args, at.key("args")) {
			c.argument(arg, name, at)
			if arg.Volatile && resource != nil && resource.Reads("args", at.field) {
				c.warn(at.name("volatile"), "the resource is worked out from %s, so a change to it can still void an approval", quote(at.field))
			}
		}
		for at, value := range named(c, action.Params, at.key("params")) {
			if value == nil {
				c.fault(at, "params.%s is empty", label(at))
			}
		}
	}
}

func (c *checker) onlyGuards(action guards.Action, at *place) {
	for _, k := range []kind{
		{"kind", action.Kind != ""}, {"default", action.Default != ""}, {"resource", action.Resource != ""},
		{"params", action.Params != nil}, {"args", action.Args != nil}, {"closed", action.Closed},
	} {
		if k.given {
			c.fault(at.name(k.key), "a key with * may hold only guards; put %s under each action's own name", k.key)
		}
	}
}

func (c *checker) argument(arg guards.Arg, action string, at *place) {
	c.values(typed.Shape{Type: arg.Type, Values: arg.Values}, at)
	c.argumentSpelling(action, at)
	if arg.Identifies {
		c.fault(at.name("identifies"), "identifies is for the fields of a form, which come from the person")
	}
	if !c.catalog.of(action).updated[at.field] {
		return
	}
	for _, k := range []kind{{"required", arg.Required}, {"set_by", arg.SetBy != ""}} {
		if k.given {
			c.fault(at.name(k.key), "an update sets %s and drops what the caller sent, so it cannot have %s", quote(at.field), k.key)
		}
	}
}

// argumentSpelling reports an argument that the action also declares in another
// letter case, since an action with either would be refused.
func (c *checker) argumentSpelling(action string, at *place) {
	if !star.IsPattern(action) {
		c.oneSpelling(at.field, at.up.name(at.field), c.catalog.of(action).spellings())
	}
}

// guards checks the guards of an action, a pattern or a task.
func (c *checker) guards(list []guards.Guard, action string, at *place) {
	for i, guard := range list {
		c.guard(guard, action, at.key("guards").item(i))
	}
}

func (c *checker) guard(guard guards.Guard, action string, at *place) {
	permission, form := kind{"permission", guard.Permission != nil}, kind{"form", guard.Form != nil}
	check, update := kind{"check", guard.Check != ""}, kind{"update", guard.Update != nil}
	approval := kind{"approval", guard.Approval != nil}
	c.oneKind("guard", []kind{
		permission, form, {"require", guard.Require != ""}, {"policy", guard.Policy != ""}, check, update, approval,
	}, at)
	for _, k := range []kind{check, update, approval} {
		if k.given && c.catalog.isRead(action) {
			c.fault(at.name(k.key), "%s is of kind read, which has no %s guards", quote(action), k.key)
		} else if k.given && star.IsPattern(action) && c.onlyReads(action) {
			c.fault(at.name(k.key), "only actions of kind read match, and they skip %s guards; "+
				"use require or a rule, or declare another action that matches", k.key)
		}
	}

	s := site{place: expr.InGuard, actions: []string{action}, noQuestions: "a guard"}
	c.condition(guard.Require, at.key("require"), s)
	reusable, _ := lookUp(c, "reusable", c.doc.Reusable, guard.Policy, at.key("policy"))
	c.use("reusable", guard.Policy, s.actions)
	for _, k := range []kind{permission, form, {"smart", reusable.Smart != ""}, check, update} {
		if k.given {
			s.early = "the when of this " + k.key + " guard"
		}
	}
	if r := c.condition(guard.When, at.key("when"), s); r != nil {
		c.lintFalse(r)
	}
	c.form(guard.Form, action, at.key("form"))
	c.updateTargets(guard.Update, at.key("update"))
}

func (c *checker) form(form map[string]guards.Arg, action string, at *place) {
	for at, field := range named(c, form, at) {
		c.values(typed.Shape{Type: field.Type, Values: field.Values}, at)
		c.argumentSpelling(action, at)
		if cmp.Or(field.SetBy, record.ByPerson) != record.ByPerson {
			c.fault(at.key("set_by"), "the fields of a form come from the person; declare %s under args", quote(at.field))
		}
		if c.catalog.of(action).updated[at.field] {
			c.fault(at, "an update sets %s and drops what the person sent, so it cannot be in a form", quote(at.field))
		}
	}
}

func (c *checker) updateTargets(updates guards.Updates, at *place) {
	seen := map[string]bool{}
	for _, update := range updates {
		if update.Arg == "" || update.Func == "" {
			c.fault(at.key(update.Arg), "an update needs an argument and a function, as in {fee: quoteFee}")
		} else if seen[update.Arg] {
			c.fault(at.key(update.Arg), "the key %s is repeated", quote(update.Arg))
		}
		seen[update.Arg] = true
	}
}

func (c *checker) reusables(p *part) {
	for at, reusable := range named(c, p.doc.Reusable, p.top().key("reusable")) {
		c.oneKind("reusable policy", []kind{
			{"require", reusable.Require != ""}, {"budget", reusable.Budget != nil}, {"smart", reusable.Smart != ""},
		}, at)
		s := site{place: expr.InGuard, actions: c.usedFor("reusable", at.field), noQuestions: "a guard"}
		c.condition(reusable.Require, at.key("require"), s)
		if reusable.Budget != nil {
			c.budget(reusable.Budget, at.key("budget"), s)
		}
		if reusable.Class != "" {
			c.class(reusable, at.key("class"))
		}
	}
}

func (c *checker) class(reusable guards.Reusable, at *place) {
	blocking := []string{guards.ClassInjection, guards.ClassRecipientOutOfScope}
	if reusable.Require != "" || reusable.Budget != nil {
		c.fault(at, "only smart has a class")
	} else if near := slipFor(reusable.Class, blocking); near != "" {
		c.fault(at, "a model of the class %s could never block%s", quote(reusable.Class), didYouMean(near))
	}
}

func (c *checker) budget(budget *guards.Budget, at *place, s site) {
	if _, err := record.AmountOf(budget.Limit); err != nil && budget.Limit != "" {
		c.fault(at.key("limit"), "the limit %s %v", clip(string(budget.Limit), 80), err)
	}
	c.value(budget.Amount, at.key("amount"), s)
	c.value(budget.Per, at.key("per"), s)
	if budget.Timezone == "" {
		return
	}
	if budget.Timezone == "Local" {
		c.fault(at.key("timezone"), "the timezone Local differs from machine to machine; name one, such as Europe/Paris")
	} else if _, err := time.LoadLocation(budget.Timezone); err != nil {
		c.fault(at.key("timezone"), "unknown timezone %s; use an IANA name, such as Europe/Paris", quote(budget.Timezone))
	} else if budget.Window == guards.Session {
		c.warn(at.key("timezone"), "a session has no timezone")
	}
}
