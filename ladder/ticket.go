package ladder

import (
	"context"
	"fmt"
	"time"

	"github.com/rungs/rungs/ladder/internal/state"
	"github.com/rungs/rungs/record"
)

// A ticket is what a report will need of a decision that let an action through.
type ticket struct {
	Until    time.Time `json:"until"`
	Reported bool      `json:"reported,omitempty"`
	Session  string    `json:"session,omitempty"`
	Playbook string    `json:"playbook,omitempty"`
	Task     string    `json:"task,omitempty"`
	Charges  []charge  `json:"charges,omitempty"`
	// Review is that of a prompted hold; Repeat is the key of the first decision.
	Review string `json:"review,omitempty"`
	Repeat string `json:"repeat,omitempty"`
	// Action has only the args and facts that evidence reads.
	Action  *storedAction `json:"action,omitempty"`
	Effects []Effect      `json:"effects,omitempty"`
}

// A storedAction is not held to the limits again: it may be larger as JSON.
type storedAction Action

type charge struct {
	Line    record.Charge `json:"line"`
	Counter string        `json:"counter"`
	Amount  record.Amount `json:"amount"`
	Expires time.Time     `json:"expires"`
}

// issueTicket writes nothing where a report would have nothing to change, so
// that such a decision is one write.
func (p *pass) issueTicket(charges []charge) {
	a, facts := &p.action, p.zone.Facts
	draws := a.Session != "" && facts.Draws(a.Name)
	if a.ID == "" && p.plan.Task == "" && len(charges) == 0 && !p.prompted && !draws {
		return
	}
	tk := ticket{
		Until: p.now.Add(ticketLife), Session: a.Session, Playbook: a.Playbook, Task: p.plan.Task,
		Charges: charges, Repeat: p.repeatKey,
	}
	if p.prompted {
		tk.Review = p.rec.Review
	}
	if draws {
		tk.Action = &storedAction{
			Session: a.Session, Principal: a.Principal, Name: a.Name, Resource: p.own.Resource, Scope: a.Scope, Cwd: a.Cwd,
			Args: facts.Needed(a.Name, "args", a.Args), Facts: facts.Needed(a.Name, "facts", a.Facts),
		}
		whole := facts.Reads("effects", "")
		for _, e := range p.effects {
			if !whole {
				e.Effect = Effect{Resource: e.Resource, Unreadable: e.Unreadable}
			}
			tk.Effects = append(tk.Effects, e.Effect)
		}
	}
	state.Put(&p.txn, ticketKey(p.rec.ID), tk, tk.Until)
	if a.ID != "" {
		state.Put(&p.txn, attemptKey(a.Session, a.ID), p.rec.ID, tk.Until)
	}
}

// ticketFor returns the decision that a report is for, and its ticket: an empty
// one where only its record shows that it let an action through.
func (e *Engine) ticketFor(ctx context.Context, t *state.Txn, r Report) (id string, tk ticket, err error) {
	none := fmt.Errorf("a decision of the last 24 hours that let this action through: %w", ErrNotFound)
	if id = r.Decision; id == "" {
		if id, _ = state.Get[string](t, attemptKey(r.Session, r.ID)); id == "" {
			return "", tk, none
		}
	}
	if tk, issued := state.Get[ticket](t, ticketKey(id)); issued {
		return id, tk, nil
	}
	sealed, err := e.Record(ctx, id)
	if err != nil {
		return "", tk, err
	}
	rec, err := sealed.Open()
	if err != nil {
		return "", tk, err
	}
	if tk.Until = rec.Time.Add(ticketLife); !rec.LetThrough() || !t.Now().Before(tk.Until.Truncate(time.Microsecond)) {
		return "", tk, none
	}
	return id, tk, nil
}
