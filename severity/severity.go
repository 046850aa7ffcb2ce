// Package severity judges an action by rules, with no engine, store or policy
// file: make a [Set] with [New], and call [Set.Decide]. Package ladder adds
// guards, questions, approvals and records, and its loader also looks for typos.
package severity

import (
	"cmp"
	"context"

	"github.com/rungs/rungs/internal/alone"
	"github.com/rungs/rungs/internal/expr"
	"github.com/rungs/rungs/internal/handle"
	"github.com/rungs/rungs/internal/load"
	"github.com/rungs/rungs/record"
)

type (
	loading  = handle.To[*load.Context]
	compiled = handle.To[*alone.Rules]
)

// A Set is compiled rules. It is safe for concurrent use.
type Set struct{ compiled }

// New checks a Spec and compiles it. It keeps nothing that the caller can
// change. A rule may not read effect or effects, which only an engine's
// Observer gives.
func New(spec Spec) (*Set, error) {
	shared, err := load.Begin(handle.Get(&spec.loading), &spec, spec.Let, spec.check, spec.checkAlone)
	if shared == nil {
		return nil, err
	}
	sets, err := compile(spec, shared)
	if err != nil {
		return nil, err
	}
	r := &alone.Rules{Sets: sets, Shared: shared, Default: string(cmp.Or(spec.Default, DefaultBlock)), Monitor: spec.Mode == Monitor}
	if shared.Alone {
		if err := r.Prepare(spec.Scope); err != nil {
			return nil, err
		}
	}
	return &Set{handle.Of(r)}, nil
}

// Decide judges the action, which may run only if the outcome's Proceed is true.
// The action is one effect, on its Resource and of no known kind. What needs a
// person is approval_required, and so is a rule that hangs on a kind or has
// Assess, unless its fallback is block. Monitored rules are not evaluated.
//
// The error is for a malformed action or a context that has ended. The outcome
// beside it is blocked.
func (s *Set) Decide(ctx context.Context, action record.Action) (record.Outcome, error) {
	r := handle.Get(s)
	return alone.Decide(ctx, action, r != nil, func(in *expr.Input) record.Outcome {
		if misfits := r.Misfits(in.Action); misfits != nil {
			return alone.Misshapen(misfits)
		}
		found, ruling := r.Judge(in)
		return r.Outcome(in, found, ruling)
	})
}
