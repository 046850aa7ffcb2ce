package declare

import (
	"encoding/json"
	"errors"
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
		Name: name, Ask: spec.Ask, About: compile(env.Value, spec.About, expr.InGuard),
		Shape: typed.Shape{Type: spec.Type, Values: spec.Values, Sensitive: spec.Sensitive, Volatile: spec.Volatile},
	}
	for _, entry := range spec.Evidence {
		s, at := &facts.Evidence{From: entry.From}, expr.InGuard
		if entry.From != "" {
			at = expr.InEvidence
		}
		s.About = compile(env.Value, entry.About, at)
		s.Value = compile(env.Value, entry.Value, at)
		s.When = compile(env.Condition, entry.When, at)
		if entry.MaxAge != "" {
			var failed error
			s.MaxAge, failed = time.ParseDuration(entry.MaxAge)
			err = errors.Join(err, failed)
		}
		fact.Evidence = append(fact.Evidence, s)
	}
	fact.Version = jsonvalue.Sum(nil, content)
	return fact, err
}
