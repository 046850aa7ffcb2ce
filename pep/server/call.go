package server

import (
	"context"
	"encoding/json"
	"fmt"
	"log/slog"
	"net/http"
	"strings"
	"time"

	"github.com/rungs/rungs/internal/exactjson"
	"github.com/rungs/rungs/ladder"
)

// A call is one request to a route. Its context ends after workTime.
type call struct {
	*http.Request
	*loaded
	server *Server
	body   []byte
	// held is the kind of its token, and person who it belongs to, if it is personal.
	held   access
	person ladder.Principal
	// connection ends only when the caller goes.
	connection context.Context
	// cleanups give back what the call has taken of the server's limits.
	cleanups []func()
}

func (c *call) read(into any) error {
	if err := exactjson.Decode(c.body, into); err != nil {
		return badRequest(err)
	}
	return nil
}

func (s *Server) serve(route route, w http.ResponseWriter, r *http.Request) {
	start, c := time.Now(), &call{Request: r, loaded: s.current.Load(), server: s, connection: r.Context()}
	// After the response, which can be as large as the request.
	defer func() {
		for _, cleanup := range c.cleanups {
			cleanup()
		}
	}()
	body, err := c.run(route, w)
	status := respond(w, r, body, err)

	// The log has the route's pattern and never its URL, nor why a request was
	// turned down: both can hold the caller's text.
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

func (c *call) run(route route, w http.ResponseWriter) (any, error) {
	if err := c.admit(route.access); err != nil {
		return nil, err
	}
	if err := c.readBody(w, route.limit); err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(c.Context(), workTime)
	defer cancel()
	c.Request = c.WithContext(ctx)
	return route.handle(c)
}

func respond(w http.ResponseWriter, r *http.Request, body any, err error) (status int) {
	status, message := describe(err)
	switch status {
	case http.StatusUnauthorized:
		w.Header().Set("WWW-Authenticate", `Bearer realm="rungs"`)
	case http.StatusServiceUnavailable:
		w.Header().Set("Retry-After", "1")
	}
	if err != nil && strings.HasPrefix(r.URL.Path, authzenRoot) {
		// AuthZEN's errors are bare strings, and its only 5xx is 500.
		status = min(status, http.StatusInternalServerError)
		http.Error(w, message, status)
		return status
	}
	if body == nil {
		body = map[string]string{"error": message}
	}
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(body) // it fails only if the caller has gone
	return status
}
