package server

import (
	"cmp"
	"context"
	"errors"
	"net/http"

	"github.com/rungs/rungs/ladder"
	"github.com/rungs/rungs/ladder/store"
	"github.com/rungs/rungs/record"
)

// decided is a decision as it is sent. Beside an error, it is blocked.
type decided struct {
	ladder.Decision
	Error string `json:"error,omitempty"`
}

// accepted is the body of a change that has nothing to return.
var accepted = struct{}{}

func decideBy(decide func(*ladder.Engine, context.Context, ladder.Action) (ladder.Decision, error)) handler {
	return func(c *call) (any, error) {
		var action ladder.Action
		err := action.UnmarshalJSON(c.body)
		if err := cmp.Or(err, c.people.Complete(&action.Principal)); err != nil {
			refusal := record.Outcome{Verdict: ladder.Blocked, Next: ladder.Refuse, Reason: err.Error(), Rung: record.RungRule}
			return decided{ladder.Decision{Outcome: refusal}, err.Error()}, badRequest(err)
		}
		decision, err := decide(c.engine.Engine, c.Context(), action)
		c.server.health.note(c.Context(), err)
		_, message := describe(err)
		return decided{decision, message}, err
	}
}

func (c *call) report() (any, error) {
	var report ladder.Report
	if err := c.read(&report); err != nil {
		return nil, err
	}
	return unless(accepted, c.engine.Report(c.Context(), report))
}

func (c *call) consultation() (any, error) {
	return unless(c.engine.Record(c.Context(), c.PathValue("id")))
}

func (c *call) checkpoint() (any, error) {
	checkpoint, err := c.engine.Checkpoint(c.Context())
	if errors.Is(err, store.ErrDamaged) {
		return nil, failure{http.StatusInternalServerError, err}
	}
	return unless(checkpoint, err)
}

// unless returns the body, unless there is an error.
func unless[T any](body T, err error) (any, error) {
	if err != nil {
		return nil, err
	}
	return body, nil
}

// listOf makes an empty list [] in JSON, and not null.
func listOf[T any](list []T) []T { return append([]T{}, list...) }

func listBy(list func(*ladder.Engine, context.Context, ladder.Query) (ladder.Page, error)) handler {
	return func(c *call) (any, error) {
		var q ladder.Query
		err := readQuery(c.Request, map[string]parser{
			"principal": text(&q.Principal),
			"action":    text(&q.Action),
			"session":   text(&q.Session),
			"resource":  text(&q.Resource),
			"rule":      text(&q.Rule),
			"flag":      text(&q.Flag),
			"cursor":    text(&q.Cursor),
			"verdict":   oneOf(&q.Verdict, ladder.Allowed, ladder.Blocked, ladder.ApprovalRequired),
			"next":      oneOf(&q.Next, ladder.Run, ladder.Refuse, ladder.Wait, ladder.Prompt),
			"since":     instant(&q.Since),
			"until":     instant(&q.Until),
			"limit":     pageSize(&q.Limit),
		})
		if err != nil {
			return nil, err
		}
		page, err := list(c.engine.Engine, c.Context(), q)
		page.Records = listOf(page.Records)
		return unless(page, err)
	}
}
