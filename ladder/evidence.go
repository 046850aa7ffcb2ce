package ladder

import (
	"cmp"
	"context"
	"fmt"

	"github.com/rungs/rungs/internal/expr"
	"github.com/rungs/rungs/internal/facts"
	"github.com/rungs/rungs/internal/jsonvalue"
	"github.com/rungs/rungs/ladder/internal/state"
)

// A recollection gives what was kept of the session's earlier results.
type recollection pass

func (r *recollection) Recall(topic facts.Topic) (seen facts.Observation) {
	if session := r.action.Session; session != "" {
		seen, _ = state.Get[facts.Observation](&r.txn, evidenceKey(r.engine.digestKey, session, topic))
	}
	return seen
}

// keepEvidence keeps what the policy's evidence draws from a reported result.
func (e *Engine) keepEvidence(ctx context.Context, t *state.Txn, z *zone, tk ticket, result any) error {
	a := (*Action)(tk.Action)
	if a == nil {
		return nil
	}
	result, err := jsonvalue.Normalize(result)
	if err != nil {
		return fmt.Errorf("%w report: its result is %w", ErrInvalid, err)
	}
	plan := z.Guards.Plan(a, nil)
	in := expr.Input{
		Context: ctx, Action: a, Now: t.Now(), Result: result, Params: plan.Params,
		Args: plan.Shapes.ForConditions(a.Args), Facts: z.Facts.Shapes().ForConditions(a.Facts),
		Effect: &expr.Effect{Effect: Effect{Kind: plan.Kind, Resource: a.Resource}},
	}
	if a.Resource == "" {
		in.Effect.NoResource = noResource
	}
	for _, effect := range tk.Effects {
		in.Effects = append(in.Effects, expr.Effect{Effect: effect})
	}
	for _, seen := range z.Facts.Draw(in) {
		key := evidenceKey(e.digestKey, tk.Session, seen.Topic)
		if seen.Value == nil && seen.Fault == "" {
			t.Delete(key)
		} else {
			state.Put(t, key, seen, t.Now().Add(cmp.Or(seen.MaxAge, sessionLife)))
		}
	}
	return nil
}
