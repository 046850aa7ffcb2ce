package ladder

import (
	"github.com/rungs/rungs/internal/pipeline"
	"github.com/rungs/rungs/ladder/internal/outcome"
)

// A stage is one step of a decision. It hands what earlier stages found to the
// package that does its job, and keeps the result. A refusal ends the decision.
type stage struct {
	phase pipeline.Phase
	run   func(*attempt, pipeline.Phase) *outcome.Refusal
}

// stages is the first seven phases. The eighth is the commit.
var stages = [...]stage{
	{pipeline.PhasePermission, checkShape},
	{pipeline.PhasePermission, runGuards}, // permission
	{pipeline.PhasePlaybook, runGuards},   // step_open
	{pipeline.PhaseArguments, runGuards},  // required, set_by, form, require
	{pipeline.PhaseArguments, applyRules},
	{pipeline.PhaseBudget, runGuards}, // budgets, smart
	{pipeline.PhaseBudget, climbLadder},
	{pipeline.PhaseCheck, runGuards},  // check
	{pipeline.PhaseUpdate, runGuards}, // update
	{pipeline.PhaseUpdate, judgeUpdated},
	{pipeline.PhaseApproval, runGuards}, // approval
	{pipeline.PhaseApproval, seekConsent},
}

// runStages returns the first refusal and its phase, or nil.
func runStages(a *attempt) (*outcome.Refusal, pipeline.Phase) {
	for i := range stages {
		s := &stages[i]
		if refusal := s.run(a, s.phase); refusal != nil || a.txn.Err() != nil {
			return refusal, s.phase
		}
	}
	return nil, pipeline.PhaseApproval
}

func runGuards(a *attempt, phase pipeline.Phase) *outcome.Refusal {
	return a.refusalBy(a.guards.Phase(phase))
}

// judgeUpdated judges, on the final action, all that waited for the host's updates.
func judgeUpdated(a *attempt, _ pipeline.Phase) *outcome.Refusal {
	if a.mode == previewing || len(a.plan.Updated) == 0 && a.guards.Monitored == &a.in {
		return nil
	}
	for _, s := range [...]stage{
		{pipeline.PhaseUpdate, observeUpdated},
		{pipeline.PhasePermission, resumeGuards},
		{pipeline.PhaseArguments, resumeGuards},
		{pipeline.PhaseUpdate, applyRules},
		{pipeline.PhaseUpdate, settleLateQuestions},
		{pipeline.PhaseBudget, resumeGuards},
		{pipeline.PhaseCheck, resumeGuards},
	} {
		if refusal := s.run(a, s.phase); refusal != nil || a.txn.Err() != nil {
			return refusal
		}
	}
	return nil
}

func resumeGuards(a *attempt, phase pipeline.Phase) *outcome.Refusal {
	return a.refusalBy(a.guards.Resume(phase))
}
