// Package severity judges an action by rules, with no engine, store or policy
// file: make a [Set] with [New], and call [Set.Decide]. Package ladder adds
// guards, questions, approvals and records, and its loader also looks for typos.
package severity

import (
	"context"

	"github.com/rungs/rungs/internal/compiled"
	"github.com/rungs/rungs/internal/expr"
	"github.com/rungs/rungs/internal/standalone"
	"github.com/rungs/rungs/record"
)

type loading = compiled.Hidden[*compiled.Build] //nolint:unused // compiled.Get reaches it

// A Set is compiled rules. It is safe for concurrent use.
type Set struct{ rules *standalone.Rules }

// New checks a Spec and compiles it. It keeps nothing that the caller can
// change. A rule may not read effect or effects, which only an engine's
// Observer gives.
func New(spec Spec) (*Set, error) {
	b := compiled.BuildFor(&spec, spec.Let)
	if err := b.Add(spec.check, spec.compile); err != nil {
		return nil, err
	}
	return &Set{standalone.RulesOf(b)}, nil
}

// Decide judges the action, which may run only if the outcome's Proceed is true.
// The action is one effect, on its Resource and of no known kind. What needs a
// person is approval_required, and so is a rule that hangs on a kind or has
// Assess, unless its fallback is block. Monitored rules are not evaluated.
//
// The error is for a malformed action or a context that has ended. The outcome
// beside it is blocked.
func (s *Set) Decide(ctx context.Context, action record.Action) (record.Outcome, error) {
	return standalone.Decide(ctx, action, s.rules != nil, func(in *expr.Input) record.Outcome {
		if misfits := s.rules.Misfits(in.Action); misfits != nil {
			return standalone.Misshapen(misfits)
		}
		found, ruling := s.rules.Judge(in)
		return s.rules.Outcome(in, found, ruling)
	})
}
