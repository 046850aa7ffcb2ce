// Package declare asks an agent for what the host cannot read, and checks the
// answer against what was observed, with no engine, store or policy file: make
// a [Set] with [New], and call [Set.Decide]. Package ladder adds evidence from
// earlier results, the memory of an exchange, approvals and records.
package declare

import (
	"fmt"
	"maps"
	"slices"

	"github.com/rungs/rungs/internal/alone"
	"github.com/rungs/rungs/internal/expr"
	"github.com/rungs/rungs/internal/facts"
	"github.com/rungs/rungs/internal/handle"
	"github.com/rungs/rungs/internal/load"
	"github.com/rungs/rungs/internal/spelling"
	"github.com/rungs/rungs/severity"
)

// A Spec is all that a Set is compiled from.
type Spec struct {
	// Facts is keyed by name.
	Facts map[string]Fact `json:"facts,omitempty" validate:"dive"`
	// Rules read the facts, and so raise their questions. The facts'
	// expressions can read its Let too.
	Rules severity.Spec `json:"rules" validate:"-"`

	loading
}

type (
	loading  = handle.To[*load.Context]
	compiled = handle.To[*facts.Facts]
)

// A Set is compiled facts, and the rules that read them. It is safe for
// concurrent use.
type Set struct {
	compiled
	rules *alone.Rules
}

// New checks a Spec and compiles it. It keeps nothing that the caller can
// change. Nothing may read effects, which only an engine's Observer gives.
func New(spec Spec) (*Set, error) {
	shared, err := load.Begin(handle.Get(&spec.loading), &spec, nil, spec.check, spec.check)
	if shared == nil {
		return nil, err
	}
	s := new(Set)
	if shared.Alone {
		s.rules, err = spec.compileRules()
		if err != nil {
			return nil, err
		}
		shared = s.rules.Shared
	}
	var all []*facts.Fact
	for _, name := range slices.Sorted(maps.Keys(spec.Facts)) {
		fact, err := compileFact(name, spec.Facts[name], shared.Env)
		if err != nil {
			return nil, fmt.Errorf("fact %s: %w", name, err)
		}
		fact.Shape.Values = fact.Shape.Allowed()
		noteSpellings(fact, shared.Spellings)
		all = append(all, fact)
	}
	declared := facts.New(all)
	if shared.Alone && declared.Reads("effects", "") {
		return nil, fmt.Errorf("a fact %w", alone.ErrEffects)
	}
	s.compiled = handle.Of(declared)
	return s, nil
}

func (s *Spec) compileRules() (*alone.Rules, error) {
	set, err := severity.New(s.Rules)
	if err != nil {
		return nil, err
	}
	r := handle.Get(set)
	for _, rule := range r.Enforced.Entries() {
		for _, path := range rule.Paths {
			if _, declared := s.Facts[path.Name]; path.Root == "facts" && path.Name != "" && !declared {
				return nil, fmt.Errorf("rule %s: the fact %q is not declared", rule.ID, path.Name)
			}
		}
	}
	return r, nil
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
