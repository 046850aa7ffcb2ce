package ladder

import (
	"context"
	"fmt"
	"slices"

	"github.com/rungs/rungs/ladder/internal/review"
	"github.com/rungs/rungs/ladder/internal/state"
	"github.com/rungs/rungs/ladder/store"
	"github.com/rungs/rungs/record"
)

// A Report says how an action that was let through ended.
type Report struct {
	// Decision is the decision's id. Without it, Session and ID name the
	// action, and the report is for the last decision that let it through.
	Decision string `json:"decision,omitempty"`
	Session  string `json:"session,omitempty"`
	ID       string `json:"id,omitempty"`

	Outcome Ending `json:"outcome"`
	// Result is what the action returned, as a JSON value. Only what the
	// policy's evidence draws from it is kept.
	Result any `json:"result,omitempty"`
}

// An Ending is how an action ended.
type Ending string

// The endings.
const (
	Done      Ending = "done"      // its task is done, and its result is evidence
	Failed    Ending = "failed"    // it may have had an effect, so its charges stay
	Cancelled Ending = "cancelled" // it had no effect, so its charges are given back
)

// Report says how an action ended, within 24 hours of its decision. Only a
// decision's first report counts; later ones do nothing. The error is
// ErrNotFound if no such decision let an action through.
func (e *Engine) Report(ctx context.Context, r Report) error {
	if r.Outcome != Done && r.Outcome != Failed && r.Outcome != Cancelled {
		return fmt.Errorf("%w report: the outcome must be done, failed or cancelled", ErrInvalid)
	}
	if r.Decision == "" && r.ID == "" {
		return fmt.Errorf("%w report: it needs a decision's id, or an action's", ErrInvalid)
	}
	z := e.zone.Load()
	return e.change(ctx, z, func(t *state.Txn) (record.Event, error) {
		id, tk, err := e.ticketFor(ctx, t, r)
		if err != nil {
			return record.Event{}, err
		}
		if tk.Reported {
			return record.Event{}, errNoChange
		}
		event := record.Event{Kind: record.KindReport, Subject: id, Result: string(r.Outcome)}
		switch r.Outcome {
		case Done:
			tk.markDone(t)
			err = e.keepEvidence(ctx, t, z, tk, r.Result)
		case Cancelled:
			event.Returned = tk.giveBack(t)
		}
		if tk.Review != "" {
			review.Close(t, tk.Review)
		}
		// A later decision may have taken the key over, once this one's minute was up.
		if tk.Repeat != "" {
			if first, _ := state.Get[firstDecision](t, tk.Repeat); first.ID == id {
				t.Delete(tk.Repeat)
			}
		}
		state.Put(t, ticketKey(id), ticket{Reported: true, Until: tk.Until}, tk.Until)
		return event, err
	})
}

func (tk *ticket) markDone(t *state.Txn) {
	if tk.Task == "" {
		return
	}
	key := tasksKey(tk.Session, tk.Playbook)
	done, _ := state.Get[[]string](t, key)
	if !slices.Contains(done, tk.Task) {
		done = append(done, tk.Task)
	}
	state.Put(t, key, done, t.Now().Add(sessionLife))
}

func (tk *ticket) giveBack(t *state.Txn) (returned []record.Charge) {
	for _, c := range tk.Charges {
		if t.Now().Before(c.Expires) {
			t.Add(store.Add{Key: c.Counter, Amount: c.Amount.Neg(), Expires: c.Expires})
			returned = append(returned, c.Line)
		}
	}
	return returned
}
