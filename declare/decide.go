package declare

import (
	"context"

	"github.com/rungs/rungs/internal/expr"
	"github.com/rungs/rungs/internal/facts"
	"github.com/rungs/rungs/internal/pipeline"
	"github.com/rungs/rungs/internal/rules"
	"github.com/rungs/rungs/internal/standalone"
	"github.com/rungs/rungs/record"
)

// Decide judges the action by the rules, and it may run only if the outcome's
// Proceed is true. Where a rule needs a fact that has Ask, the action is blocked
// with Questions, and its Reason is the text to show the agent. Decide again
// with the agent's Reply or Declaration.
//
// An answer counts only if evidence from the action itself confirms it, and one
// that the evidence contradicts blocks. Any other takes its rule's fallback: it
// is blocked, or approval_required. Nothing is remembered, so DeclarationsDecide
// clears no rule, and evidence with From is never at hand.
//
// The error is for a malformed action or a context that has ended. The outcome
// beside it is blocked.
func (s *Set) Decide(ctx context.Context, action record.Action) (record.Outcome, error) {
	return standalone.Decide(ctx, action, s.rules != nil, func(in *expr.Input) record.Outcome {
		shapes := s.rules.Facts.Shapes()
		if misfits := append(s.rules.Misfits(in.Action), shapes.Misfits("facts", in.Facts, true)...); len(misfits) > 0 {
			return standalone.Misshapen(misfits)
		}
		in.Facts, in.FactShapes = shapes.ForConditions(in.Facts), shapes
		source := &facts.Source{Facts: s.rules.Facts, Input: *in}
		in.Absent = source
		return s.exchange(source, in)
	})
}

// exchange takes the turns that the answers at hand allow.
func (s *Set) exchange(source *facts.Source, in *expr.Input) record.Outcome {
	turn := facts.Turn{Evidence: source.Evidence}
	for _, declaration := range []map[string]any{Read(in.Action.Reply), in.Action.Declaration} {
		if len(declaration) > 0 {
			turn.Declarations = append(turn.Declarations, declaration)
			turn.Memory = facts.Memory{Refusals: 1, Allowance: 1} // it answers, so it was asked
		}
	}
	found, ruling := s.rules.Judge(in)
	var flags []record.Flag
	for ruling.Stop == rules.GoOn && len(ruling.Open) > 0 {
		turn.Open = ruling.Open
		step := source.Facts.Next(turn)
		turn.Memory = step.Heard
		if step.Move == facts.Verified {
			source.Verify(step.Facts)
			found, ruling = s.rules.Judge(in)
			flags = []record.Flag{record.FlagVerified}
			continue
		}
		if blocked, stops := blockOn(step, turn, source.Facts, in); stops {
			blocked.Rung = record.RungDeclaration
			return blocked
		}
		break
	}
	outcome := s.rules.Outcome(in, found, ruling)
	if flags != nil {
		outcome.Rung, outcome.Flags = record.RungDeclaration, append(outcome.Flags, flags...)
	}
	return outcome
}

// blockOn returns the outcome of a step that verifies nothing, if it blocks.
func blockOn(step facts.Step, turn facts.Turn, declared *facts.Facts, in *expr.Input) (o record.Outcome, blocks bool) {
	o = standalone.Blocked(pipeline.PhaseBudget, step.Rule.ID, step.Rule.Statement)
	switch step.Move {
	case facts.Refuse:
		o.Reason, o.Questions = step.Refusal, step.Questions
	case facts.Contradicted:
		o.Flags = []record.Flag{record.FlagContradicted}
	case facts.SelfAssessed:
		o.Flags = []record.Flag{record.FlagSelfAssessed}
	default:
		for _, open := range turn.Open {
			turn.Memory.Asked = open.Doubt.Questions
			if declared.Fallback(open, *in, turn).Blocks {
				return standalone.Blocked(pipeline.PhaseBudget, open.Rule.ID, open.Rule.Statement), true
			}
		}
		return record.Outcome{}, false
	}
	return o, true
}
