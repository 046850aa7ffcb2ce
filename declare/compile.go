// Package declare asks an agent for what the host cannot read, and checks the
// answer against what was observed. Most programs use package ladder, which
// remembers the exchange and the evidence for them.
package declare

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/rungs/rungs/internal/expr"
	"github.com/rungs/rungs/internal/facts"
	"github.com/rungs/rungs/internal/handle"
	"github.com/rungs/rungs/internal/jsonvalue"
	"github.com/rungs/rungs/internal/typed"
)

type (
	// loading carries what package policy shares among the parts of a document.
	loading  = handle.To[*expr.Env]
	declared = handle.To[*facts.Facts]
)

// A Set is compiled facts. It is safe for concurrent use.
type Set struct{ declared }

// New compiles a Spec.
func New(spec Spec) (*Set, error) {
	env := handle.Get(&spec)
	if env == nil {
		env = expr.NewEnv(nil)
	}
	var all []*facts.Fact
	for _, name := range slices.Sorted(maps.Keys(spec.Facts)) {
		fact, err := compileFact(name, spec.Facts[name], env)
		if err != nil {
			return nil, fmt.Errorf("fact %s: %w", name, err)
		}
		all = append(all, fact)
	}
	s := new(Set)
	handle.Set(s, facts.New(all))
	return s, nil
}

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
