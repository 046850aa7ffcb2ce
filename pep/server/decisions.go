package server

import (
	"cmp"
	"context"
	"errors"
	"net/http"

	"github.com/rungs/rungs/internal/exactjson"
	"github.com/rungs/rungs/ladder"
	"github.com/rungs/rungs/record"
)

// decided is a decision as it is sent. Beside an error, it is blocked.
type decided struct {
	ladder.Decision
	Error string `json:"error,omitempty"`
}

// accepted is the body of a change that has nothing to return.
var accepted = struct{}{}

func (s *Server) decideBy(decide func(context.Context, ladder.Action) (ladder.Decision, error)) handler {
	return func(r *http.Request, body []byte) (any, error) {
		var action ladder.Action
		err := action.UnmarshalJSON(body)
		s.current.RLock()
		defer s.current.RUnlock()
		if err := cmp.Or(err, s.directory.complete(&action.Principal)); err != nil {
			refusal := record.Outcome{Verdict: ladder.Blocked, Next: ladder.Refuse, Reason: err.Error(), Rung: record.RungRule}
			return decided{ladder.Decision{Outcome: refusal}, err.Error()}, badRequest(err)
		}
		decision, err := decide(r.Context(), action)
		_, message := describe(err)
		return decided{decision, message}, err
	}
}

func (s *Server) report(r *http.Request, body []byte) (any, error) {
	var report ladder.Report
	if err := exactjson.Decode(body, &report); err != nil {
		return nil, badRequest(err)
	}
	return unless(accepted, s.engine.Report(r.Context(), report))
}

func (s *Server) consultation(r *http.Request, _ []byte) (any, error) {
	return unless(s.engine.Record(r.Context(), r.PathValue("id")))
}

func (s *Server) health(r *http.Request, _ []byte) (any, error) {
	if _, err := s.engine.Record(r.Context(), "health"); err != nil && !errors.Is(err, ladder.ErrNotFound) {
		return nil, err
	}
	return map[string]string{"status": "ok"}, nil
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

func listBy(list func(context.Context, ladder.Query) (ladder.Page, error)) handler {
	return func(r *http.Request, _ []byte) (any, error) {
		var q ladder.Query
		err := readQuery(r, map[string]parser{
			"principal": text(&q.Principal),
			"action":    text(&q.Action),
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
		page, err := list(r.Context(), q)
		page.Records = listOf(page.Records)
		return unless(page, err)
	}
}
