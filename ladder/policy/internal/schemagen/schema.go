package main

import (
	"reflect"
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/rungs/rungs/guards"
	"github.com/rungs/rungs/ladder/policy"
	"github.com/rungs/rungs/severity"
)

type schema = jsonschema.Schema

type generator struct {
	comments    map[string]string
	definitions map[string]*schema
}

// documentSchema uses draft 7, the one that editors know best.
func documentSchema(comments map[string]string) *schema {
	g := generator{comments, map[string]*schema{}}
	s := g.object(reflect.TypeFor[policy.Document]())
	s.Schema, s.Title, s.Definitions = "http://json-schema.org/draft-07/schema#", "rungs policy", g.definitions
	s.Properties["$schema"] = &schema{Type: "string", Description: "Where an editor finds this schema."}

	// What the tags cannot say.
	g.oneKind("Guard", "approval")
	g.oneKind("Reusable", "smart")
	s.Properties["include"].Items = &schema{AnyOf: []*schema{text(nil), reference("Include")}}
	g.definitions["Rule"].DependencySchemas = map[string]*schema{"rows": {Not: &schema{AnyOf: eachRequired("scope", "when")}}}
	g.definitions["Row"].Type, g.definitions["Row"].Types, g.definitions["Row"].MinProperties = "object", nil, new(1)
	s.Properties["actions"].PatternProperties = map[string]*schema{
		`\*`: {AllOf: []*schema{reference("Action")}, PropertyNames: &schema{Enum: []any{"guards"}}},
	}
	return s
}

// oneKind requires exactly one of a definition's keys, from the first to last.
func (g generator) oneKind(name, last string) {
	s := g.definitions[name]
	s.Type, s.Types = "object", nil
	s.OneOf = eachRequired(s.PropertyOrder[:slices.Index(s.PropertyOrder, last)+1]...)
}

func eachRequired(keys ...string) (choices []*schema) {
	for _, key := range keys {
		choices = append(choices, &schema{Required: []string{key}})
	}
	return choices
}

func reference(name string) *schema { return &schema{Ref: "#/definitions/" + name} }

func (g generator) object(t reflect.Type) *schema {
	s := &schema{
		Description: g.comments[t.String()], Properties: map[string]*schema{},
		AdditionalProperties: &schema{Not: &schema{}},
	}
	for field := range t.Fields() {
		key, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		rules := strings.Split(field.Tag.Get("validate"), ",")
		property := g.value(field.Type, rules)
		property.Description = g.comments[t.String()+"."+field.Name]
		s.Properties[key], s.PropertyOrder = property, append(s.PropertyOrder, key)
		if rules[0] == "required" {
			s.Required = append(s.Required, key)
		}
	}
	setType(s, "object", len(s.Required) == 0)
	return s
}

// value describes a type under the rules of a validate tag, of which those
// after dive are for its elements.
func (g generator) value(t reflect.Type, rules []string) *schema {
	var inner []string
	if i := slices.Index(rules, "dive"); i >= 0 {
		rules, inner = rules[:i], rules[i+1:]
	}
	var least *int
	if slices.Contains(rules, "min=1") {
		least = new(1)
	}
	switch t {
	case reflect.TypeFor[guards.Limit]():
		return &schema{Types: []string{"number", "string"}, Minimum: new(0.0), MinLength: new(1)}
	case reflect.TypeFor[guards.Updates]():
		t = reflect.TypeFor[map[string]string]()
	case reflect.TypeFor[severity.OneOf]():
		return &schema{AnyOf: []*schema{text(nil), {Type: "array", Items: text(nil), MinItems: least}}}
	}
	switch t.Kind() {
	case reflect.String:
		return text(rules)
	case reflect.Bool:
		return &schema{Type: "boolean"}
	case reflect.Pointer:
		return g.value(t.Elem(), rules)
	case reflect.Slice:
		return setType(&schema{Items: g.value(t.Elem(), inner), MinItems: least}, "array", least == nil)
	case reflect.Map:
		return setType(&schema{AdditionalProperties: g.value(t.Elem(), inner), MinProperties: least}, "object", least == nil)
	case reflect.Struct:
		if g.definitions[t.Name()] == nil {
			g.definitions[t.Name()] = g.object(t)
		}
		return reference(t.Name())
	}
	return &schema{}
}

// setType also allows a key with nothing under it, where that may be empty.
func setType(s *schema, name string, mayBeEmpty bool) *schema {
	s.Type = name
	if mayBeEmpty {
		s.Type, s.Types = "", []string{name, "null"}
	}
	return s
}

func text(rules []string) *schema {
	for _, rule := range rules {
		if words, ok := strings.CutPrefix(rule, "oneof="); ok {
			s := &schema{Type: "string"}
			for word := range strings.FieldsSeq(words) {
				s.Enum = append(s.Enum, word)
			}
			return s
		}
	}
	// The loader reads any scalar as it is spelt: id: 7, when: true.
	return &schema{Types: []string{"string", "number", "boolean"}, MinLength: new(1)}
}
