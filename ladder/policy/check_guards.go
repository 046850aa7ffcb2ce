package policy

import (
	"encoding/json"

	"github.com/rungs/rungs/guards"
	"github.com/rungs/rungs/internal/check"
	"github.com/rungs/rungs/internal/expr"
	"github.com/rungs/rungs/internal/jsonvalue"
	"github.com/rungs/rungs/internal/star"
)

func (c *checker) actions() {
	for at, action := range check.Entries(c.doc.Actions, c.top.Key("actions")) {
		name := at.Field
		c.lintGuarded(name, action, at.Up.Name(name))
		c.guards(action.Guards, name, at)
		if star.IsPattern(name) {
			continue
		}
		resource := c.value(action.Resource, at.Key("resource"), site{
			place: expr.InResource, actions: []string{name}, noQuestions: "resource", early: "resource",
		})
		c.lintActionKind(action.Kind, at.Key("kind"))
		for at, arg := range check.Entries(action.Args, at.Key("args")) {
			c.argument(arg, name, at)
			if arg.Volatile && resource != nil && resource.Reads("args", at.Field) {
				at.Name("volatile").Warn("the resource is worked out from %s, so a change to it can still void an approval", check.Quote(at.Field))
			}
		}
	}
}

func (c *checker) argument(arg guards.Arg, action string, at *check.Place) {
	c.argumentSpelling(action, at)
	if !c.catalog.of(action).updated[at.Field] {
		return
	}
	for _, key := range (check.Keys{"required": arg.Required, "set_by": arg.SetBy != ""}).Given() {
		at.Name(key).Fault("an update sets %s and drops what the caller sent, so it cannot have %s", check.Quote(at.Field), key)
	}
}

// argumentSpelling reports an argument that the action also declares in another
// letter case, since an action with either would be refused.
func (c *checker) argumentSpelling(action string, at *check.Place) {
	if !star.IsPattern(action) {
		first := c.catalog.of(action).firstSpelling(at.Field)
		check.OneSpelling(at.Field, first, at.Up.Name(at.Field))
	}
}

// guards checks the guards of an action, a pattern or a task.
func (c *checker) guards(list []guards.Guard, action string, at *check.Place) {
	for i, guard := range list {
		c.guard(guard, action, at.Key("guards").Item(i))
	}
}

func (c *checker) guard(guard guards.Guard, action string, at *check.Place) {
	for _, key := range (check.Keys{"check": guard.Check != "", "update": guard.Update != nil, "approval": guard.Approval != nil}).Given() {
		if star.IsPattern(action) && c.onlyReads(action) {
			at.Name(key).Fault("only actions of kind read match, and they skip %s guards; "+
				"use require or a rule, or declare another action that matches", key)
		}
	}

	s := site{place: expr.InGuard, actions: []string{action}, noQuestions: "a guard"}
	c.condition(guard.Require, at.Key("require"), s)
	c.use("reusable", guard.Policy, s.actions)
	for _, key := range (check.Keys{
		"permission": guard.Permission != nil, "form": guard.Form != nil, "smart": c.doc.Reusable[guard.Policy].Smart != "",
		"check": guard.Check != "", "update": guard.Update != nil,
	}).Given() {
		s.early = "the when of this " + key + " guard"
	}
	if r := c.condition(guard.When, at.Key("when"), s); r != nil {
		c.lintFalse(r)
	}
	c.form(guard.Form, action, at.Key("form"))
}

func (c *checker) form(form map[string]guards.Arg, action string, at *check.Place) {
	for at := range check.Entries(form, at) {
		c.argumentSpelling(action, at)
		if c.catalog.of(action).updated[at.Field] {
			at.Fault("an update sets %s and drops what the person sent, so it cannot be in a form", check.Quote(at.Field))
		}
	}
}

func (c *checker) reusables() {
	for at, reusable := range check.Entries(c.doc.Reusable, c.top.Key("reusable")) {
		s := site{place: expr.InGuard, actions: c.usedFor("reusable", at.Field), noQuestions: "a guard"}
		c.condition(reusable.Require, at.Key("require"), s)
		if budget := reusable.Budget; budget != nil {
			if !jsonvalue.IsNumber(json.Number(budget.Limit)) && !at.Key("budget").Key("limit").Excused() {
				c.value(string(budget.Limit), at.Key("budget").Key("limit"), s)
			}
			c.value(budget.Amount, at.Key("budget").Key("amount"), s)
			c.value(budget.Per, at.Key("budget").Key("per"), s)
		}
		near := check.SlipFor(reusable.Class, []string{guards.ClassInjection, guards.ClassRecipientOutOfScope})
		if near != "" && reusable.Smart != "" {
			at.Key("class").Fault("a model of the class %s could never block%s", check.Quote(reusable.Class), check.DidYouMean(near))
		}
	}
}

func (c *checker) playbooks() {
	for at, playbook := range check.Entries(c.doc.Playbooks, c.top.Key("playbooks")) {
		for i, task := range playbook.Tasks {
			c.guards(task.Guards, task.Action, at.Key("tasks").Item(i))
		}
	}
}
