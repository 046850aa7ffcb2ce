package policy

import (
	"encoding/json"
	"strings"

	"github.com/rungs/rungs/guards"
	"github.com/rungs/rungs/internal/check"
	"github.com/rungs/rungs/internal/expr"
	"github.com/rungs/rungs/internal/jsonvalue"
	"github.com/rungs/rungs/internal/star"
)

func (c *checker) actions(p *part) {
	for at, action := range named(p.doc.Actions, p.top().key("actions")) {
		name := at.field
		c.lintGuarded(name, action, at.up.name(name))
		c.guards(action.Guards, name, at)
		if star.IsPattern(name) {
			continue
		}
		resource := c.value(action.Resource, at.key("resource"), site{
			place: expr.InResource, actions: []string{name}, noQuestions: "resource", early: "resource",
		})
		c.lintActionKind(action.Kind, at.key("kind"))
		for at, arg := range named(action.Args, at.key("args")) {
			c.argument(arg, name, at)
			if arg.Volatile && resource != nil && resource.Reads("args", at.field) {
				c.warn(at.name("volatile"), "the resource is worked out from %s, so a change to it can still void an approval", check.Quote(at.field))
			}
		}
	}
}

func (c *checker) argument(arg guards.Arg, action string, at *place) {
	c.argumentSpelling(action, at)
	if !c.catalog.of(action).updated[at.field] {
		return
	}
	for _, key := range (check.Keys{"required": arg.Required, "set_by": arg.SetBy != ""}).Given() {
		c.fault(at.name(key), "an update sets %s and drops what the caller sent, so it cannot have %s", check.Quote(at.field), key)
	}
}

// argumentSpelling reports an argument that the action also declares in another
// letter case, since an action with either would be refused.
func (c *checker) argumentSpelling(action string, at *place) {
	if !star.IsPattern(action) {
		first := c.catalog.of(action).spellings()[strings.ToLower(at.field)]
		check.OneSpelling(at.field, first, c.shared(at.up.name(at.field)))
	}
}

// guards checks the guards of an action, a pattern or a task.
func (c *checker) guards(list []guards.Guard, action string, at *place) {
	for i, guard := range list {
		c.guard(guard, action, at.key("guards").item(i))
	}
}

func (c *checker) guard(guard guards.Guard, action string, at *place) {
	for _, key := range (check.Keys{"check": guard.Check != "", "update": guard.Update != nil, "approval": guard.Approval != nil}).Given() {
		if star.IsPattern(action) && c.onlyReads(action) {
			c.fault(at.name(key), "only actions of kind read match, and they skip %s guards; "+
				"use require or a rule, or declare another action that matches", key)
		}
	}

	s := site{place: expr.InGuard, actions: []string{action}, noQuestions: "a guard"}
	c.condition(guard.Require, at.key("require"), s)
	c.use("reusable", guard.Policy, s.actions)
	for _, key := range (check.Keys{
		"permission": guard.Permission != nil, "form": guard.Form != nil, "smart": c.doc.Reusable[guard.Policy].Smart != "",
		"check": guard.Check != "", "update": guard.Update != nil,
	}).Given() {
		s.early = "the when of this " + key + " guard"
	}
	if r := c.condition(guard.When, at.key("when"), s); r != nil {
		c.lintFalse(r)
	}
	c.form(guard.Form, action, at.key("form"))
}

func (c *checker) form(form map[string]guards.Arg, action string, at *place) {
	for at := range named(form, at) {
		c.argumentSpelling(action, at)
		if c.catalog.of(action).updated[at.field] {
			c.fault(at, "an update sets %s and drops what the person sent, so it cannot be in a form", check.Quote(at.field))
		}
	}
}

func (c *checker) reusables(p *part) {
	for at, reusable := range named(p.doc.Reusable, p.top().key("reusable")) {
		s := site{place: expr.InGuard, actions: c.usedFor("reusable", at.field), noQuestions: "a guard"}
		c.condition(reusable.Require, at.key("require"), s)
		if budget := reusable.Budget; budget != nil {
			if !jsonvalue.IsNumber(json.Number(budget.Limit)) && !c.isExcused(at.key("budget").key("limit")) {
				c.value(string(budget.Limit), at.key("budget").key("limit"), s)
			}
			c.value(budget.Amount, at.key("budget").key("amount"), s)
			c.value(budget.Per, at.key("budget").key("per"), s)
		}
		near := slipFor(reusable.Class, []string{guards.ClassInjection, guards.ClassRecipientOutOfScope})
		if near != "" && reusable.Smart != "" {
			c.fault(at.key("class"), "a model of the class %s could never block%s", check.Quote(reusable.Class), didYouMean(near))
		}
	}
}

func (c *checker) playbooks(p *part) {
	for at, playbook := range named(p.doc.Playbooks, p.top().key("playbooks")) {
		for i, task := range playbook.Tasks {
			c.guards(task.Guards, task.Action, at.key("tasks").item(i))
		}
	}
}
