package ladder

import (
	"cmp"
	"context"
	"fmt"

	"github.com/rungs/rungs/declare"
	"github.com/rungs/rungs/internal/jsonvalue"
	"github.com/rungs/rungs/ladder/internal/state"
	"github.com/rungs/rungs/severity"
)

// A recollection gives what was kept of the session's earlier results.
type recollection pass

func (r *recollection) Recall(topic declare.Topic) (seen declare.Observation) {
	if session := r.action.Session; session != "" {
		seen, _ = state.Get[declare.Observation](&r.txn, evidenceKey(r.engine.digestKey, session, topic))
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
	in := severity.Input{
		Context: ctx, Action: a, Now: t.Now(), Result: result, Params: plan.Params,
		Args: plan.Shapes.ForConditions(a.Args), Facts: z.Facts.Shapes().ForConditions(a.Facts),
		Effect: &severity.Effect{Effect: Effect{Kind: plan.Kind, Resource: a.Resource}},
	}
	if a.Resource == "" {
		in.Effect.NoResource = noResource
	}
	for _, effect := range tk.Effects {
		in.Effects = append(in.Effects, severity.Effect{Effect: effect})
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
