// Package declare asks an agent for what the host cannot read, and checks the
// answer against what was observed, with no engine, store or policy file: make
// a [Set] with [New], and call [Set.Decide]. Package ladder adds evidence from
// earlier results, the memory of an exchange, approvals and records.
package declare

import (
	"github.com/rungs/rungs/internal/check"
	"github.com/rungs/rungs/internal/compiled"
	"github.com/rungs/rungs/internal/standalone"
	"github.com/rungs/rungs/severity"
)

// A Spec is all that a Set is compiled from.
type Spec struct {
	// Facts is keyed by name.
	Facts map[string]Fact `json:"facts,omitempty" validate:"dive"`
	// Rules read the facts, and so raise their questions. The facts'
	// expressions can read its Let too.
	Rules severity.Spec `json:"rules" validate:"-"`

	loading //nolint:unused // compiled.Get reaches it
}

type loading = compiled.Hidden[*compiled.Build] //nolint:unused // compiled.Get reaches it

// A Set is compiled facts, and the rules that read them. It is safe for
// concurrent use.
type Set struct{ rules *standalone.Rules }

// New checks a Spec and compiles it. It keeps nothing that the caller can
// change. Nothing may read effects, which only an engine's Observer gives.
func New(spec Spec) (*Set, error) {
	b := compiled.BuildFor(&spec, spec.Rules.Let)
	if b.Standalone {
		check.Tags(&spec.Rules, b.Top)
		compiled.Set(&spec.Rules, b)
		_, _ = severity.New(spec.Rules) // b keeps its rules and its errors
	}
	if err := b.Add(spec.check, spec.compile); err != nil {
		return nil, err
	}
	return &Set{standalone.RulesOf(b)}, nil
}
