package server

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"strings"
	"time"

	"github.com/rungs/rungs/ladder"
	"github.com/rungs/rungs/ladder/store"
)

// The limits on a request's body.
const (
	noBody    = 0
	smallBody = 1 << 20
	largeBody = 16 << 20 // the engine's own limit on an action
)

// A handler returns the body of a response. With an error, it may return nil
// for a body that holds only the error.
type handler func(r *http.Request, body []byte) (any, error)

// Handler returns all the routes. The base is the scheme and host by which
// callers reach them, for AuthZEN's metadata.
func (s *Server) Handler(base string) http.Handler {
	mux := http.NewServeMux()
	for _, route := range []route{
		{"POST /v1/resolve", caller, largeBody, s.decideBy(s.engine.Decide)},
		{"POST /v1/check", caller, largeBody, s.decideBy(s.engine.Check)},
		{"POST /v1/reports", caller, largeBody, s.report},
		{"GET /v1/consultations", caller | reviewer, noBody, listBy(s.engine.Records)},
		{"GET /v1/consultations/{id}", caller | reviewer, noBody, s.consultation},
		{"GET /v1/checkpoint", caller | reviewer, noBody, s.checkpoint},

		{"GET /v1/journal", reviewer, noBody, listBy(s.engine.Journal)},
		{"GET /v1/reviews", reviewer, noBody, s.reviews},
		{"POST /v1/reviews/{id}/answer", reviewer, smallBody, s.answer},
		{"POST /v1/overrides", reviewer, smallBody, s.override},
		{"POST /v1/overrides/{id}/revoke", reviewer, smallBody, s.revoke},
		{"GET /v1/proposals", reviewer, noBody, s.proposals},

		{"POST " + evaluationPath, caller, smallBody, s.evaluation},
		{"POST " + evaluationsPath, caller, smallBody, s.evaluations},

		{"GET /.well-known/authzen-configuration", anyone, noBody, always(metadata(base))},
		{"GET /.well-known/jwks.json", anyone, noBody, always(json.RawMessage(s.jwks))},
		{"GET /healthz", anyone, noBody, s.health},
	} {
		mux.HandleFunc(route.pattern, func(w http.ResponseWriter, r *http.Request) { s.serve(route, w, r) })
	}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if id := r.Header.Get("X-Request-ID"); id != "" {
			w.Header().Set("X-Request-ID", id)
		}
		w.Header().Set("Cache-Control", "no-store")
		mux.ServeHTTP(w, r)
	})
}

type route struct {
	pattern string
	access  access
	limit   int64
	handle  handler
}

func (s *Server) checkpoint(r *http.Request, _ []byte) (any, error) {
	c, err := s.engine.Checkpoint(r.Context())
	if errors.Is(err, store.ErrDamaged) {
		return nil, failure{http.StatusInternalServerError, err}
	}
	if err != nil {
		return nil, err
	}
	return c, nil
}

func always(body any) handler {
	return func(*http.Request, []byte) (any, error) { return body, nil }
}

// serve logs the route's pattern and never its URL, nor why a request was
// turned down: both can hold the caller's text.
func (s *Server) serve(route route, w http.ResponseWriter, r *http.Request) {
	start := time.Now()
	body, err := s.run(route, w, r)
	status, message := describe(err)
	if status == http.StatusUnauthorized {
		w.Header().Set("WWW-Authenticate", `Bearer realm="rungs"`)
	}
	if err != nil && strings.HasPrefix(r.URL.Path, authzenRoot) {
		// AuthZEN's errors are bare strings, and its only 5xx is 500.
		status = min(status, http.StatusInternalServerError)
		http.Error(w, message, status)
	} else {
		if body == nil {
			body = map[string]string{"error": message}
		}
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(status)
		encoder := json.NewEncoder(w)
		encoder.SetEscapeHTML(false)
		_ = encoder.Encode(body) // it fails only if the caller has gone
	}

	level, attrs := slog.LevelInfo, []any{"route", route.pattern, "status", status, "took", time.Since(start)}
	if id := r.Header.Get("X-Request-ID"); id != "" {
		attrs = append(attrs, "request", fmt.Sprintf("%.128s", id))
	}
	if d, ok := body.(decided); ok && d.ID != "" {
		attrs = append(attrs, "decision", d.ID, "verdict", d.Verdict, "rule", d.Rule)
	}
	if status >= http.StatusInternalServerError {
		level, attrs = slog.LevelError, append(attrs, "error", err)
	} else if route.access == anyone {
		level = slog.LevelDebug
	}
	s.log.Log(r.Context(), level, "request", attrs...)
}

func (s *Server) run(route route, w http.ResponseWriter, r *http.Request) (any, error) {
	if err := s.tokens.admit(r, route.access); err != nil {
		return nil, err
	}
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, route.limit))
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		return nil, failf(http.StatusRequestEntityTooLarge, "the body is larger than this route's limit of %d MiB", route.limit>>20)
	} else if err != nil {
		return nil, failf(http.StatusBadRequest, "the body was cut short, or came too slowly")
	}
	ctx, cancel := context.WithTimeout(r.Context(), workTime)
	defer cancel()
	return route.handle(r.WithContext(ctx), bytes.TrimPrefix(body, []byte("\ufeff")))
}

// A failure is an error that is the caller's to mend.
type failure struct {
	status int
	error
}

func failf(status int, format string, args ...any) error {
	return failure{status, fmt.Errorf(format, args...)}
}

func badRequest(err error) error { return failure{http.StatusBadRequest, err} }

// describe returns an error's status, and what the caller may read of it.
func describe(err error) (status int, message string) {
	own, isOwn := errors.AsType[failure](err)
	_, malformed := errors.AsType[*ladder.MalformedError](err)
	_, incomplete := errors.AsType[ladder.Incomplete](err)
	switch {
	case err == nil:
		return http.StatusOK, ""
	case isOwn:
		status = own.status
	case malformed, errors.Is(err, ladder.ErrInvalid), errors.Is(err, store.ErrCursor):
		status = http.StatusBadRequest
	case incomplete:
		status = http.StatusUnprocessableEntity
	case errors.Is(err, ladder.ErrNotFound):
		status = http.StatusNotFound
	case errors.Is(err, ladder.ErrOwnAction), errors.Is(err, ladder.ErrRole):
		status = http.StatusForbidden
	case errors.Is(err, ladder.ErrReviewClosed):
		status = http.StatusConflict
	default:
		return http.StatusServiceUnavailable, "the store failed or time ran out; the server's log has the cause"
	}
	return status, err.Error()
}
