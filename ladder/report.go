package ladder

import (
	"context"
	"fmt"
	"time"

	"github.com/rungs/rungs/internal/expr"
	"github.com/rungs/rungs/internal/jsonvalue"
	"github.com/rungs/rungs/ladder/internal/consent"
	"github.com/rungs/rungs/ladder/internal/evidence"
	"github.com/rungs/rungs/ladder/internal/state"
	"github.com/rungs/rungs/ladder/internal/tickets"
	"github.com/rungs/rungs/record"
)

// A Report says how an action that was let through ended.
type Report struct {
	// Decision is the decision's id. Without it, Session and ID name the
	// action, and the report is for the last decision that let it through.
	Decision string `json:"decision,omitempty"`
	Session  string `json:"session,omitempty"`
	ID       string `json:"id,omitempty"`
	// Principal is the id of the one who acted. With it, a report by ID finds
	// only their decisions. It is required where several have used that ID.
	Principal string `json:"principal,omitempty"`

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
	Failed    Ending = "failed"    // it may have had an effect, so what it spent stays spent
	Cancelled Ending = "cancelled" // it had no effect, so its charges and approval are given back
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
	z, turn := e.zone.Load(), &state.Turn{Turns: &e.turns}
	return e.changeInTurn(ctx, z, turn, func(ledger *consent.Ledger) (record.Event, error) {
		t := ledger.Txn
		id, tk, err := ticketFor(ctx, e, t, r)
		if err != nil {
			return record.Event{}, err
		}
		if tk.Reported {
			return record.Event{}, errNoChange
		}
		turn.Join(ctx, tk.Session)
		event := record.Event{Kind: record.KindReport, Subject: id, Result: string(r.Outcome)}
		switch r.Outcome {
		case Done:
			tk.MarkDone(t)
		case Cancelled:
			event.Returned = tk.GiveBack(t)
			if tk.Approval != nil {
				ledger.GiveBack(*tk.Approval)
			}
		}
		if tk.Review != "" {
			ledger.Close(tk.Review, consent.Moot, "")
		}
		tickets.Redeem(t, id, tk.Until)
		return event, drawEvidence(ctx, z, evidence.Session{Txn: t, DigestKey: e.digestKey, ID: tk.Session}, id, &tk, r)
	})
}

var errUnreportable = fmt.Errorf("a decision of the last 24 hours that let this action through: %w", ErrNotFound)

// ticketFor returns the decision that a report is for, and its ticket: an empty
// one where the decision needed none.
func ticketFor(ctx context.Context, e *Engine, t *state.Txn, r Report) (id string, tk tickets.Ticket, err error) {
	id, theirs := r.Decision, true
	if id == "" {
		var sure bool
		id, sure, err = tickets.Find(t, r.Session, r.ID, r.Principal)
		if err != nil {
			return "", tk, fmt.Errorf("%w report: %w", ErrInvalid, err)
		}
		theirs = sure || r.Principal == ""
	}
	if id == "" {
		return "", tk, errUnreportable
	}
	tk, issued := tickets.Get(t, id)
	if issued && theirs {
		return id, tk, nil
	}
	decided, letThrough := tickets.Ticketless(e.namespace, id)
	if !letThrough { // only the record can tell
		sealed, err := e.Record(ctx, id)
		if err != nil {
			return "", tk, err
		}
		rec, err := sealed.Open()
		if err != nil {
			return "", tk, err
		}
		decided, letThrough = rec.Time.Truncate(time.Microsecond), rec.LetThrough() && (theirs || rec.Principal == r.Principal)
	}
	tk.Until = decided.Add(tickets.Life)
	if !letThrough || !t.Now().Before(tk.Until) {
		return "", tk, errUnreportable
	}
	return id, tk, nil
}

// drawEvidence keeps or withdraws what the policy's evidence draws from a report.
func drawEvidence(ctx context.Context, z *zone, session evidence.Session, decision string, tk *tickets.Ticket, r Report) error {
	a := (*Action)(tk.Action)
	if a == nil || r.Outcome == Cancelled {
		return nil
	}
	result, err := jsonvalue.Normalize(r.Result)
	if err != nil && r.Outcome == Done {
		return fmt.Errorf("%w report: its result is %w", ErrInvalid, err)
	}
	plan := z.Guards.Plan(a, nil)
	in := expr.Input{
		Context: ctx, Action: a, Now: session.Txn.Now(), Result: result, Params: plan.Params,
		Args: plan.Shapes.ForConditions(a.Args), ArgShapes: plan.Shapes,
		Facts: z.Facts.Shapes().ForConditions(a.Facts), FactShapes: z.Facts.Shapes(),
		Identifiers: z.needs.IdentifierShapes.ForConditions(tk.Identifiers),
		Effect:      &expr.Effect{Effect: Effect{Kind: plan.Kind, Resource: a.Resource}},
	}
	if a.Resource == "" {
		in.Effect.NoResource = noResource
	}
	for _, effect := range tk.Effects {
		in.Effects = append(in.Effects, expr.Effect{Effect: effect})
	}
	if r.Outcome == Done {
		session.Done(z.Facts, in, decision, tk.Awaited)
	} else {
		session.Failed(z.Facts, in, decision)
	}
	return nil
}
