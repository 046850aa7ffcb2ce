// Package standalone is what severity, guards and declare share when they decide
// with no engine: no state, no host functions, no Observer and no record.
package standalone

import (
	"context"
	"errors"
	"strings"
	"time"

	"github.com/rungs/rungs/internal/expr"
	"github.com/rungs/rungs/internal/pipeline"
	"github.com/rungs/rungs/record"
)

// ErrEffects is the error for what reads the effects.
var ErrEffects = errors.New("it reads effect or effects, which only an engine with an Observer can give")

// Decide gives judge the action as conditions read it. made is false for a Set
// that did not come from New.
func Decide(ctx context.Context, action record.Action, made bool, judge func(*expr.Input) record.Outcome) (record.Outcome, error) {
	a, err := action.Normalized()
	if !made {
		err = errors.New("the Set is empty: get one from New")
	}
	var outcome record.Outcome
	if err == nil {
		in := &expr.Input{Context: ctx, Action: &a, Args: a.Args, Facts: a.Facts, Now: time.Now()}
		// Were an absent resource empty instead, leaving it out would turn a rule off.
		in.Effects = []expr.Effect{{Effect: record.Effect{Resource: a.Resource}, Unobserved: true}}
		in.Effect = &in.Effects[0]
		if a.Resource == "" {
			in.Effect.NoResource = &expr.Doubt{Missing: []string{"resource"}}
		}
		outcome, err = judge(in), ctx.Err()
	}
	if err != nil {
		return Blocked(pipeline.PhasePermission, "", "The action could not be decided."), err
	}
	return outcome, nil
}

// Blocked is the outcome of a refusal, for want of the missing paths if there are any.
func Blocked(phase pipeline.Phase, rule, reason string, missing ...string) record.Outcome {
	o := record.Outcome{Verdict: record.Blocked, Next: record.Refuse, Rung: record.RungRule, Phase: phase, Rule: rule, Reason: reason}
	for _, path := range missing {
		o.RequiredContext = append(o.RequiredContext, record.Need{Path: path, Rule: rule})
	}
	return o
}

// Misshapen is the outcome of a failed shape check.
func Misshapen(misfits []string) record.Outcome {
	return Blocked(pipeline.PhasePermission, "", strings.Join(misfits, " "))
}

// Held is the outcome of what needs a person.
func Held(rule, reason string) record.Outcome {
	return record.Outcome{Verdict: record.ApprovalRequired, Next: record.Wait, Rung: record.RungRule, Phase: pipeline.PhaseApproval, Rule: rule, Reason: reason}
}

// Allowed is the outcome of what may run.
func Allowed(rule string, warnings []string) record.Outcome {
	o := record.Outcome{Verdict: record.Allowed, Next: record.Run, Rung: record.RungRule, Phase: pipeline.PhaseCommit, Rule: rule}
	if len(warnings) > 0 {
		o.Flags, o.Reason = []record.Flag{record.FlagWarning}, strings.Join(warnings, " ")
	}
	return o
}
