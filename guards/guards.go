// Package guards runs the ordered checks that stand before an action, with no
// engine, store or policy file: make a [Set] with [New], and call [Set.Decide].
// Package ladder adds rules, budgets, the host's functions, approvals and
// records, and its loader also looks for typos.
package guards

import (
	"cmp"
	"context"
	"strings"

	"github.com/rungs/rungs/internal/check"
	"github.com/rungs/rungs/internal/compiled"
	"github.com/rungs/rungs/internal/expr"
	"github.com/rungs/rungs/internal/pipeline"
	"github.com/rungs/rungs/internal/rules"
	"github.com/rungs/rungs/internal/standalone"
	"github.com/rungs/rungs/internal/typed"
	"github.com/rungs/rungs/record"
	"github.com/rungs/rungs/severity"
)

type loading = compiled.Hidden[*compiled.Build] //nolint:unused // compiled.Get reaches it

// A Set is compiled actions and playbooks. It is safe for concurrent use.
type Set struct {
	plans   *pipeline.Set
	monitor bool
}

// New checks a Spec and compiles it. It keeps nothing that the caller can
// change. A guard may not read effects, which only an engine's Observer gives.
func New(spec Spec) (*Set, error) {
	b := compiled.BuildFor(&spec, spec.Let)
	err := b.Add(func(top *check.Place) { spec.check(top, b.Standalone) }, spec.compile)
	if err != nil {
		return nil, err
	}
	return &Set{b.Guards, spec.Mode == severity.Monitor}, nil
}

// Decide takes the action through its guards, and it may run only if the
// outcome's Proceed is true. If none objects, an action that the Spec names is
// allowed unless it has a Default of its own, and any other gets the Spec's.
//
// There is no state and no host here. So a budget, smart, check or update guard
// that applies refuses, and no task of a playbook counts as done.
//
// The error is for a malformed action or a context that has ended. The outcome
// beside it is blocked.
func (s *Set) Decide(ctx context.Context, action record.Action) (record.Outcome, error) {
	return standalone.Decide(ctx, action, s.plans != nil, func(in *expr.Input) record.Outcome {
		plan := s.plans.Plan(in.Action, nil)
		var run pipeline.Run
		if refusal := s.runGuards(&run, plan, in); refusal != nil {
			return standalone.Blocked(refusal.Phase, refusal.Name, refusal.Reason, refusal.Missing...)
		}
		outcome := s.outcome(&run, plan.Default, in.Action.Name)
		outcome.Would = run.Would
		return outcome
	})
}

// runGuards returns the first refusal, or nil.
func (s *Set) runGuards(run *pipeline.Run, plan *pipeline.Plan, in *expr.Input) *pipeline.Objection {
	in.ArgShapes, in.Effect.Kind = plan.Shapes, plan.Kind
	run.Begin(plan, in, nil, false)
	if misfits := s.plans.Misfits(plan, in.Action, false); len(misfits) > 0 {
		if refusal := run.Object("shape", pipeline.Objection{Reason: strings.Join(misfits, " ")}); refusal != nil {
			return refusal
		}
	}
	if in.Action.Resource == "" {
		resource, doubt, _ := plan.Resource(in)
		if resource != "" || doubt != nil {
			in.Effect.Resource, in.Effect.NoResource = resource, doubt
		}
	}
	for phase := pipeline.PhasePermission; phase < pipeline.PhaseCommit; phase++ {
		refusal := run.Phase(phase)
		if refusal == nil && phase == pipeline.PhaseUpdate {
			refusal = cmp.Or(run.Resume(pipeline.PhaseArguments), run.Resume(pipeline.PhaseBudget))
		}
		if refusal != nil {
			return refusal
		}
	}
	return nil
}

// outcome is that of an action which no guard refused.
func (s *Set) outcome(run *pipeline.Run, byDefault, action string) record.Outcome {
	uncovered := "Nothing allows " + typed.Word(action) + "."
	switch {
	case byDefault == rules.DefaultBlock && !s.monitor:
		return standalone.Blocked(pipeline.PhaseArguments, "", uncovered)
	case len(run.Holds) > 0:
		return standalone.Held(run.Holds[0].Name, run.Holds[0].Reason)
	case byDefault == rules.DefaultAsk && !s.monitor:
		return standalone.Held("", uncovered)
	}
	var warnings []string
	for _, o := range run.Warnings {
		warnings = append(warnings, o.Reason)
	}
	return standalone.Allowed("", warnings)
}
