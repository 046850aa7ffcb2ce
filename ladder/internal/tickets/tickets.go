// Package tickets remembers the actions that were let through, until they are
// reported. Its keys and JSON are part of the stored format.
package tickets

import (
	"errors"
	"slices"
	"time"

	"github.com/rungs/rungs/internal/jsonvalue"
	"github.com/rungs/rungs/ladder/internal/consent"
	"github.com/rungs/rungs/ladder/internal/state"
	"github.com/rungs/rungs/ladder/store"
	"github.com/rungs/rungs/record"
)

// Life is the time in which to report.
const Life = 24 * time.Hour

// A Ticket is what a report will need of a decision.
type Ticket struct {
	Until    time.Time `json:"until,omitzero"`
	Reported bool      `json:"reported,omitempty"`
	Session  string    `json:"session,omitempty"`
	Playbook string    `json:"playbook,omitempty"`
	Task     string    `json:"task,omitempty"`
	Charges  []Charge  `json:"charges,omitempty"`
	// Approval is the one that was spent.
	Approval *consent.Verdict `json:"approval,omitempty"`
	// Review is that of a hold which went to the agent's own dialog.
	Review string `json:"review,omitempty"`
	// Action has only the args and facts that evidence reads from its result.
	Action      *state.Action   `json:"action,omitempty"`
	Effects     []record.Effect `json:"effects,omitempty"`
	Identifiers map[string]any  `json:"identifiers,omitempty"`
	// Awaited is from evidence.Session.Start.
	Awaited []string `json:"awaited,omitempty"`
}

// A Charge is what was added to one counter.
type Charge struct {
	Line    record.Charge `json:"line"`
	Counter string        `json:"counter"`
	Amount  record.Amount `json:"amount"`
	Expires time.Time     `json:"expires"`
}

// Empty reports whether a report would have nothing to change.
func (tk *Ticket) Empty() bool {
	return tk.Task == "" && len(tk.Charges) == 0 && tk.Approval == nil && tk.Review == "" && tk.Action == nil
}

func ticketKey(decision string) string { return state.Key("ticket", nil, decision) }

// Get returns a decision's ticket.
func Get(t *state.Txn, decision string) (Ticket, bool) {
	return state.Get[Ticket](t, ticketKey(decision))
}

// Issue stores a decision's ticket.
func Issue(t *state.Txn, decision string, tk Ticket) {
	tk.Until = t.Now().Add(Life)
	state.Put(t, ticketKey(decision), tk, tk.Until)
}

// Redeem leaves only that the decision was reported.
func Redeem(t *state.Txn, decision string, until time.Time) {
	state.Put(t, ticketKey(decision), Ticket{Reported: true}, until)
}

// GiveBack returns the charges whose counters still run.
func (tk *Ticket) GiveBack(t *state.Txn) (returned []record.Charge) {
	for _, c := range tk.Charges {
		if t.Now().Before(c.Expires) {
			t.Add(store.Add{Key: c.Counter, Amount: c.Amount.Neg(), Expires: c.Expires})
			returned = append(returned, c.Line)
		}
	}
	return returned
}

func tasksKey(session, playbook string) string { return state.Key("tasks", nil, session, playbook) }

// Done returns the tasks of a playbook that a session has done.
func Done(t *state.Txn, session, playbook string) (tasks []string) {
	if playbook != "" {
		tasks, _ = state.Get[[]string](t, tasksKey(session, playbook))
	}
	return tasks
}

// MarkDone marks the ticket's task as done.
func (tk *Ticket) MarkDone(t *state.Txn) {
	if tk.Task == "" {
		return
	}
	done := Done(t, tk.Session, tk.Playbook)
	if !slices.Contains(done, tk.Task) {
		done = append(done, tk.Task)
	}
	state.Keep(t, tasksKey(tk.Session, tk.Playbook), done, t.Now().Add(state.SessionLife))
}

// attemptKey is, with no principal, the key that format 1 had for all of them.
func attemptKey(session, id, principal string) string {
	key := state.Key("attempt", nil, session, id)
	if principal != "" {
		key += "/" + jsonvalue.Sum(nil, principal)[:16]
	}
	return key
}

// Name lets a report find the decision by the action's own id.
func Name(t *state.Txn, a *record.Action, decision string) {
	state.Put(t, attemptKey(a.Session, a.ID, a.Principal.ID), decision, t.Now().Add(Life))
}

// ErrAmbiguous means that several principals have used an action's id.
var ErrAmbiguous = errors.New("several principals have used that id in the session, so it must name its principal")

// Find returns the last decision that let through the action with that id, or
// nothing. The principal may be empty. If it is not, and sure is false, the
// decision is of format 1 and may be another's.
func Find(t *state.Txn, session, id, principal string) (decision string, sure bool, err error) {
	if principal != "" {
		decision, sure = state.Get[string](t, attemptKey(session, id, principal))
	} else if found := state.Scan[string](t, attemptKey(session, id, "")+"/", "", 2); len(found) > 1 {
		return "", false, ErrAmbiguous
	} else if len(found) == 1 {
		decision, sure = found[0], true
	}
	if !sure {
		decision, _ = state.Get[string](t, attemptKey(session, id, ""))
	}
	return decision, sure, nil
}
