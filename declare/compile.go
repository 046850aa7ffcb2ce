package declare

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"github.com/rungs/rungs/internal/check"
	"github.com/rungs/rungs/internal/compiled"
	"github.com/rungs/rungs/internal/expr"
	"github.com/rungs/rungs/internal/facts"
	"github.com/rungs/rungs/internal/jsonvalue"
	"github.com/rungs/rungs/internal/spelling"
	"github.com/rungs/rungs/internal/standalone"
	"github.com/rungs/rungs/internal/typed"
)

func (s *Spec) compile(b *compiled.Build) {
	var all []*facts.Fact
	for name, spec := range check.Sorted(s.Facts) {
		fact := compileFact(b, name, spec)
		noteSpellings(fact, b.Spellings)
		all = append(all, fact)
	}
	b.Facts = facts.New(all)
	if !b.Standalone {
		return
	}
	if b.Facts.Reads("effects", "") {
		b.Fail("a fact", standalone.ErrEffects)
	}
	for _, rule := range b.Enforced.Entries() {
		for _, path := range rule.Paths {
			if _, declared := s.Facts[path.Name]; path.Root == "facts" && path.Name != "" && !declared {
				b.Fail("rule "+rule.ID, fmt.Errorf("the fact %q is not declared", path.Name))
			}
		}
	}
}

func compileFact(b *compiled.Build, name string, spec Fact) *facts.Fact {
	text, err := json.Marshal(spec)
	b.Fail("fact "+name, err)
	content := []string{name, string(text)}
	compile := func(as func(string, expr.Place) (*expr.Expr, error), source string, at expr.Place) *expr.Expr {
		x := b.Compile(as, source, at, "fact "+name)
		if x != nil {
			content = append(content, x.Text())
		}
		return x
	}

	fact := &facts.Fact{
		Name: name, Ask: spec.Ask, Keep: cmp.Or(spec.Keep, facts.Latest), About: compile(b.Env.Value, spec.About, expr.InGuard),
		AboutSession: strings.TrimSpace(spec.About) == "session",
		Shape:        typed.Shape{Type: spec.Type, Values: spec.Values, Sensitive: spec.Sensitive, Volatile: spec.Volatile},
	}
	for _, entry := range spec.Evidence {
		s, at := &facts.Evidence{From: entry.From, AtStart: entry.At == "start"}, expr.InGuard
		if entry.From != "" && !s.AtStart {
			at = expr.InEvidence
		}
		s.About = compile(b.Env.Value, entry.About, at)
		if entry.About == "" && fact.AboutSession {
			s.About = fact.About
		}
		s.Value = compile(b.Env.Value, entry.Value, at)
		s.When = compile(b.Env.Condition, entry.When, at)
		s.MaxAge, _ = time.ParseDuration(entry.MaxAge) // it has been checked, or is omitted
		s.Version = jsonvalue.Sum(nil, []any{s.AtStart, s.From, textOf(s.About), textOf(s.Value), textOf(s.When), s.MaxAge.String()})
		fact.Evidence = append(fact.Evidence, s)
	}
	fact.Version = jsonvalue.Sum(nil, content)
	fact.Meaning = jsonvalue.Sum(nil, []any{name, string(spec.Type), spec.Values, textOf(fact.About), fact.Keep})
	fact.Shape.Values = fact.Shape.Allowed()
	return fact
}

func textOf(x *expr.Expr) string {
	if x == nil {
		return ""
	}
	return x.Text()
}

// noteSpellings adds the arguments from which a fact's subject and evidence are read.
func noteSpellings(fact *facts.Fact, spellings *spelling.Index) {
	readers := spellings.ReadersOf(fact.Name)
	for _, actions := range readers {
		spellings.Read(actions, fact.About)
	}
	for _, e := range fact.Evidence {
		of := readers
		if e.From != "" && len(readers) > 0 {
			of = [][]string{{e.From}}
		}
		for _, actions := range of {
			for _, x := range []*expr.Expr{e.About, e.Value, e.When} {
				spellings.Read(actions, x)
			}
		}
	}
}
