package ladder

import (
	"context"
	"slices"
	"time"

	"github.com/rungs/rungs/ladder/internal/consent"
	"github.com/rungs/rungs/ladder/internal/state"
	"github.com/rungs/rungs/ladder/store"
	"github.com/rungs/rungs/record"
)

// An Event tells of something that an engine has committed. Like a record, it
// holds no argument's text.
type Event struct {
	// ID is the journal entry's, where the event has one.
	ID   string    `json:"id"`
	Kind EventKind `json:"kind"`
	Time time.Time `json:"time"`
	// Took is how long the engine took, up to the end of the commit.
	Took time.Duration `json:"-"`
	Zone string        `json:"zone"`

	// Principal, Session and Action say whose action a decision or a review is about.
	Principal string `json:"principal,omitempty"`
	Session   string `json:"session,omitempty"`
	Action    string `json:"action,omitempty"`

	// These are a decision's.
	Verdict record.Verdict `json:"verdict,omitempty"`
	Next    record.Next    `json:"next,omitempty"`
	Rule    string         `json:"rule,omitempty"`
	Flags   []record.Flag  `json:"flags,omitempty"`
	Would   *record.Would  `json:"would,omitempty"`

	// Subject and Result are as in a record.Event: for a report, the decision and how it ended.
	Subject string `json:"subject,omitempty"`
	Result  string `json:"result,omitempty"`

	// These are a review's, and a held decision has the first. By is who closed it.
	Review string       `json:"review,omitempty"`
	Status ReviewStatus `json:"status,omitempty"`
	Rules  []string     `json:"rules,omitempty"`
	Roles  []string     `json:"roles,omitempty"`
	By     string       `json:"by,omitempty"`

	// Entry is the journal's: a decision's record, or for another kind a record.Event.
	Entry record.Sealed `json:"-"`
	// Dropped counts the events just after this one that the listener missed,
	// because 10,000 were already waiting for it.
	Dropped int `json:"-"`
}

// An EventKind is the record.Kind of a journal entry, or one of the two for reviews.
type EventKind = record.Kind

// The kinds of Event that have no journal entry of their own.
const (
	ReviewOpened EventKind = "review.opened"
	ReviewClosed EventKind = "review.closed"
)

// A Listener is told of each decision, report, answer and other entry of the
// journal, and of each review that opens or closes, after its commit. It is
// called for one event at a time on a goroutine of its own, so it can neither
// change nor delay a decision. The context has the caller's values, and no deadline.
type Listener func(ctx context.Context, event Event)

// WithListener adds a listener. Call [Engine.Flush] before the program exits.
func WithListener(l Listener) Option {
	return option("WithListener", l == nil, func(c *config) { c.listeners = append(c.listeners, &queue{listener: l}) })
}

// Flush returns once the listeners have been told of all that was committed
// before it, or with the context's error.
func (e *Engine) Flush(ctx context.Context) error {
	for _, q := range e.listeners {
		reached := make(chan struct{})
		q.push(&delivery{reached: reached})
		select {
		case <-reached:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	return nil
}

// reviewEvents returns the events for the reviews that a commit opens and
// closes, and puts them in the outbox if there is one.
func (c *config) reviewEvents(z *zone, ledger *consent.Ledger) (events []Event) {
	now := ledger.Txn.Now()
	for _, r := range ledger.Changed {
		event := Event{
			Kind: ReviewClosed, Time: now, Zone: z.Zone,
			Principal: r.Action.Principal.ID, Session: r.Action.Session, Action: r.Action.Name,
			Review: r.ID, Status: ReviewStatus(r.Status), Rules: r.Rules(), Roles: r.Roles, By: r.ClosedBy,
		}
		if r.Status == consent.Open {
			event.Kind, event.ID = ReviewOpened, state.NewID("evt-", now)
		} else {
			// Ids sort by time, and a review must close after it opened, by any replica's clock.
			event.ID = state.NewID("evt-", slices.MaxFunc([]time.Time{now, r.Opened.Add(time.Microsecond)}, time.Time.Compare))
		}
		if c.outbox {
			state.Put(ledger.Txn, outboxPrefix+event.ID, event, now.Add(outboxLife))
		}
		events = append(events, event)
	}
	return events
}

func (c *config) tell(ctx context.Context, z *zone, e *store.Entry, events []Event) {
	if e.ID != "" {
		events = slices.Insert(events, 0, Event{
			ID: e.ID, Kind: e.Kind, Time: e.Time, Took: c.clock.Now().Sub(e.Time), Zone: z.Zone, Entry: e.Sealed,
			Principal: e.Principal, Session: e.Session, Action: e.Action, Verdict: e.Verdict, Next: e.Next, Rule: e.Rule, Flags: e.Flags,
		})
	}
	ctx = context.WithoutCancel(ctx)
	for _, q := range c.listeners {
		for _, event := range events {
			event.Flags, event.Rules, event.Roles = slices.Clone(event.Flags), slices.Clone(event.Rules), slices.Clone(event.Roles)
			q.push(&delivery{ctx: ctx, event: event})
		}
	}
}
