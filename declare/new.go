// Package declare asks an agent for what the host cannot read, and checks the
// answer against what was observed. Most programs use package ladder, which
// remembers the exchange and the evidence for them.
package declare

import (
	"fmt"
	"maps"
	"slices"

	"github.com/rungs/rungs/internal/expr"
	"github.com/rungs/rungs/internal/facts"
	"github.com/rungs/rungs/internal/handle"
	"github.com/rungs/rungs/internal/load"
	"github.com/rungs/rungs/internal/spelling"
)

type (
	// loading carries what package policy shares among the parts of a document.
	loading  = handle.To[*load.Context]
	declared = handle.To[*facts.Facts]
)

// A Set is compiled facts. It is safe for concurrent use.
type Set struct{ declared }

// New compiles a Spec.
func New(spec Spec) (*Set, error) {
	shared := handle.Get(&spec)
	if shared == nil {
		shared = load.New(expr.NewEnv(nil))
	}
	var all []*facts.Fact
	for _, name := range slices.Sorted(maps.Keys(spec.Facts)) {
		fact, err := compileFact(name, spec.Facts[name], shared.Env)
		if err != nil {
			return nil, fmt.Errorf("fact %s: %w", name, err)
		}
		noteSpellings(fact, shared.Spellings)
		all = append(all, fact)
	}
	s := new(Set)
	handle.Set(s, facts.New(all))
	return s, nil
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
