package expr

import (
	"github.com/rungs/rungs/record"
)

// A Place is where in a policy an expression stands, which decides what it may read.
type Place uint8

// The places of an expression.
const (
	InRule     Place = iota // everything but result
	InGuard                 // as InRule, without effect
	InResource              // as InGuard, without resource and effects
	InEvidence              // as InGuard, with result
)

// A variableSet has a bit for each variable that some place lacks.
type variableSet uint8

const (
	effectVariable variableSet = 1 << iota
	effectsVariable
	resourceVariable
	resultVariable

	allVariables = resultVariable<<1 - 1
)

func (p Place) variables() variableSet {
	switch p {
	case InRule:
		return allVariables &^ resultVariable
	case InGuard:
		return effectsVariable | resourceVariable
	case InEvidence:
		return allVariables &^ effectVariable
	}
	return 0
}

type variable struct {
	name   string
	static *staticType
	read   func(*Input) any
	bit    variableSet
	where  string // it can be read, if not everywhere
}

var variables = []variable{
	{name: "args", static: mapType, read: func(in *Input) any { return in.Args }},
	{name: "facts", static: mapType, read: func(in *Input) any { return in.Facts }},
	{name: "params", static: mapType, read: func(in *Input) any { return in.Params }},
	{name: "action", static: stringType, read: func(in *Input) any { return in.action().Name }},
	{name: "principal", static: principalType, read: func(in *Input) any { return &in.action().Principal }},
	{name: "scope", static: &staticType{kinds: mapKind, item: stringType}, read: func(in *Input) any { return in.action().Scope }},
	{name: "session", static: stringType, read: func(in *Input) any { return unlessEmpty(in.action().Session) }},
	{name: "identifiers", static: mapType, read: func(in *Input) any { return in.Identifiers }},
	{name: "cwd", static: stringType, read: func(in *Input) any { return unlessEmpty(in.action().Cwd) }},
	{name: "now", static: typeFor(timeKind), read: func(in *Input) any { return in.Now }},
	{name: "kind", static: stringType, read: func(in *Input) any { return in.effect().field("kind") }},
	{
		name: "resource", static: stringType, read: func(in *Input) any { return in.effect().field("resource") },
		bit: resourceVariable, where: "once the resource is known",
	},
	{
		name: "effect", static: effectType, read: func(in *Input) any { return in.effect() },
		bit: effectVariable, where: "in a rule",
	},
	{
		name: "effects", static: listOf(effectType), read: readEffects,
		bit: effectsVariable, where: "once the resource is known",
	},
	{
		name: "result", static: anyType, read: readResult,
		bit: resultVariable, where: "in evidence that has from",
	},
}

func variableNamed(name string) *variable {
	for i := range variables {
		if variables[i].name == name {
			return &variables[i]
		}
	}
	return nil
}

// What an Input without an Action or an Effect reads as.
var (
	noAction record.Action
	noEffect = Effect{Effect: record.Effect{Unreadable: record.AllFields}, Unobserved: true}
)

func (in *Input) action() *record.Action {
	if in.Action == nil {
		return &noAction
	}
	return in.Action
}

func (in *Input) effect() *Effect {
	if in.Effect == nil {
		return &noEffect
	}
	return in.Effect
}

func readResult(in *Input) any {
	if in.NoResult != nil {
		return in.NoResult
	}
	return in.Result
}

func readEffects(in *Input) any {
	effects := make([]any, len(in.Effects))
	for i := range in.Effects {
		effects[i] = &in.Effects[i]
	}
	return effects
}

func unlessEmpty(s string) any {
	if s == "" {
		return nil
	}
	return s
}

var principalType = func() *staticType {
	s := &staticType{kinds: mapKind, name: "a principal"}
	s.fields = map[string]*staticType{"id": stringType, "roles": wordsType, "attrs": mapType, "on_behalf_of": s}
	return s
}()

func principalField(p *record.Principal, name string) any {
	switch {
	case name == "id":
		return p.ID
	case name == "roles":
		return boxed(p.Roles)
	case name == "attrs":
		return p.Attrs
	case name == "on_behalf_of" && p.OnBehalfOf != nil:
		return p.OnBehalfOf
	}
	return nil
}

func boxed(words []string) []any {
	items := make([]any, len(words))
	for i, word := range words {
		items[i] = word
	}
	return items
}
