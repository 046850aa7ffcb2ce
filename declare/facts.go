// Package declare asks an agent for what the host cannot read, and checks the
// answer against what was observed.
//
// [Compile] turns fact declarations into [Facts]. [Facts.Next] takes one turn
// of an exchange: the open questions, what is remembered, the reply and the
// evidence. When the refusals are used up, [Facts.Fallback] says how each rule
// ends. Nothing here keeps state. Most programs use package ladder, which
// drives this one.
package declare

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/rungs/rungs/internal/expr"
	"github.com/rungs/rungs/internal/jsonvalue"
	"github.com/rungs/rungs/internal/typed"
	"github.com/rungs/rungs/severity"
)

// Facts is a zone's compiled fact declarations. It is safe for concurrent use.
type Facts struct {
	byName map[string]*fact
	shapes typed.Shapes
	// fromResults is all the evidence that a report can give.
	fromResults []*source
}

type fact struct {
	name string
	// version changes with the declaration, which retires what was kept under it.
	version    string
	shape      typed.Shape
	ask        string
	about      *expr.Expr
	fromAction []*source
	hasResults bool
}

// A source is one compiled Evidence entry.
type source struct {
	fact               *fact
	from               string
	about, value, when *expr.Expr
	maxAge             time.Duration
}

// Compile expects declarations that package policy would accept.
func Compile(declared map[string]Fact, env *severity.Env) (*Facts, error) {
	f := &Facts{byName: map[string]*fact{}, shapes: typed.Shapes{}}
	for _, name := range slices.Sorted(maps.Keys(declared)) {
		if err := f.add(name, declared[name], env); err != nil {
			return nil, fmt.Errorf("fact %s: %w", name, err)
		}
	}
	return f, nil
}

func (f *Facts) add(name string, spec Fact, env *severity.Env) error {
	text, err := json.Marshal(spec)
	content := []string{name, string(text)}
	compile := func(as func(string, expr.Place) (*expr.Expr, error), source string, at expr.Place) *expr.Expr {
		if source == "" {
			return nil
		}
		x, failed := as(source, at)
		if err = errors.Join(err, failed); failed == nil {
			content = append(content, x.Text())
		}
		return x
	}

	compiled := &fact{
		name: name, ask: spec.Ask, about: compile(env.Value, spec.About, expr.InGuard),
		shape: typed.Shape{Type: spec.Type, Values: spec.Values, Sensitive: spec.Sensitive},
	}
	for _, entry := range spec.Evidence {
		s, at := &source{fact: compiled, from: entry.From}, expr.InGuard
		if entry.From == "" {
			compiled.fromAction = append(compiled.fromAction, s)
		} else {
			compiled.hasResults, at = true, expr.InEvidence
			f.fromResults = append(f.fromResults, s)
		}
		s.about = compile(env.Value, entry.About, at)
		s.value = compile(env.Value, entry.Value, at)
		s.when = compile(env.Condition, entry.When, at)
		if entry.MaxAge != "" {
			var failed error
			s.maxAge, failed = time.ParseDuration(entry.MaxAge)
			err = errors.Join(err, failed)
		}
	}
	compiled.version = jsonvalue.Sum(nil, content)
	f.byName[name], f.shapes[name] = compiled, compiled.shape
	return err
}

// Shapes returns the declared type of each fact. It must not be changed.
func (f *Facts) Shapes() typed.Shapes { return f.shapes }

// Asks reports whether the agent can be asked for the fact.
func (f *Facts) Asks(name string) bool { return f.byName[name] != nil && f.byName[name].ask != "" }

// Reads reports whether a subject or any evidence reads root.name.
func (f *Facts) Reads(root, name string) bool {
	reads := func(s *source) bool { return s.reads(root, name) }
	for _, fact := range f.byName {
		if fact.about != nil && fact.about.Reads(root, name) || slices.ContainsFunc(fact.fromAction, reads) {
			return true
		}
	}
	return slices.ContainsFunc(f.fromResults, reads)
}

func (s *source) reads(root, name string) bool {
	return slices.ContainsFunc([]*expr.Expr{s.about, s.value, s.when}, func(x *expr.Expr) bool {
		return x != nil && x.Reads(root, name)
	})
}
