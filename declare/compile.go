package declare

import (
	"cmp"
	"encoding/json"
	"errors"
	"strings"
	"time"

	"github.com/rungs/rungs/internal/expr"
	"github.com/rungs/rungs/internal/facts"
	"github.com/rungs/rungs/internal/jsonvalue"
	"github.com/rungs/rungs/internal/typed"
)

func compileFact(name string, spec Fact, env *expr.Env) (*facts.Fact, error) {
	text, err := json.Marshal(spec)
	content := []string{name, string(text)}
	compile := func(as func(string, expr.Place) (*expr.Expr, error), source string, at expr.Place) *expr.Expr {
		if source == "" {
			return nil
		}
		x, failed := as(source, at)
		err = errors.Join(err, failed)
		if failed == nil {
			content = append(content, x.Text())
		}
		return x
	}

	fact := &facts.Fact{
		Name: name, Ask: spec.Ask, Keep: cmp.Or(spec.Keep, facts.Latest), About: compile(env.Value, spec.About, expr.InGuard),
		AboutSession: strings.TrimSpace(spec.About) == "session",
		Shape:        typed.Shape{Type: spec.Type, Values: spec.Values, Sensitive: spec.Sensitive, Volatile: spec.Volatile},
	}
	for _, entry := range spec.Evidence {
		s, at := &facts.Evidence{From: entry.From, AtStart: entry.At == "start"}, expr.InGuard
		if entry.From != "" && !s.AtStart {
			at = expr.InEvidence
		}
		s.About = compile(env.Value, entry.About, at)
		if entry.About == "" && fact.AboutSession {
			s.About = fact.About
		}
		s.Value = compile(env.Value, entry.Value, at)
		s.When = compile(env.Condition, entry.When, at)
		if entry.MaxAge != "" {
			var failed error
			s.MaxAge, failed = time.ParseDuration(entry.MaxAge)
			err = errors.Join(err, failed)
		}
		s.Version = jsonvalue.Sum(nil, []any{s.AtStart, s.From, textOf(s.About), textOf(s.Value), textOf(s.When), s.MaxAge.String()})
		fact.Evidence = append(fact.Evidence, s)
	}
	fact.Version = jsonvalue.Sum(nil, content)
	fact.Meaning = jsonvalue.Sum(nil, []any{name, string(spec.Type), spec.Values, textOf(fact.About), fact.Keep})
	return fact, err
}

func textOf(x *expr.Expr) string {
	if x == nil {
		return ""
	}
	return x.Text()
}
