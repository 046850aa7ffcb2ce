package server

import (
	"context"
	"encoding/json"
	"net/http"

	"github.com/rungs/rungs/ladder"
	"github.com/rungs/rungs/pep/inbox"
)

// A handler returns the body of a response. With an error, it may return nil
// for a body that holds only the error.
type handler func(*call) (any, error)

type route struct {
	pattern string
	access  access
	limit   int64
	handle  handler
}

// Handler returns all the routes and the page. The base is the scheme and host
// by which callers and browsers reach them.
func (s *Server) Handler(base string) http.Handler {
	api := http.NewServeMux()
	for _, route := range []route{
		{"POST /v1/resolve", caller, largeBody, decideBy((*ladder.Engine).Decide)},
		{"POST /v1/check", caller, largeBody, decideBy((*ladder.Engine).Check)},
		{"POST /v1/reports", caller, largeBody, (*call).report},
		{"POST /v1/reviews/{id}/withdraw", caller, smallBody, (*call).withdraw},

		{"GET /v1/consultations", caller | reviewers, noBody, listBy((*ladder.Engine).Records)},
		{"GET /v1/consultations/{id}", caller | reviewers, noBody, (*call).consultation},
		{"GET /v1/checkpoint", caller | reviewers, noBody, (*call).checkpoint},
		{"GET /v1/reviews/{id}", caller | reviewers, noBody, (*call).review},

		{"GET /v1/journal", reviewers, noBody, listBy((*ladder.Engine).Journal)},
		{"GET /v1/reviews", reviewers, noBody, (*call).reviews},
		{"POST /v1/reviews/{id}/answer", reviewers, smallBody, (*call).answer},
		{"POST /v1/reviews/{id}/retract", reviewers, smallBody, (*call).retract},
		{"GET /v1/grants", reviewers, noBody, (*call).grants},
		{"POST /v1/overrides", reviewers, smallBody, (*call).override},
		{"POST /v1/overrides/{id}/revoke", reviewers, smallBody, (*call).revoke},
		{"GET /v1/proposals", reviewers, noBody, (*call).proposals},

		{"POST " + evaluationPath, caller, smallBody, (*call).evaluation},
		{"POST " + evaluationsPath, caller, smallBody, (*call).evaluations},

		{"GET /.well-known/authzen-configuration", anyone, noBody, always(metadata(base))},
		{"GET /.well-known/jwks.json", anyone, noBody, always(json.RawMessage(s.jwks))},
		{"GET /healthz", anyone, noBody, (*call).healthz},
	} {
		api.HandleFunc(route.pattern, func(w http.ResponseWriter, r *http.Request) { s.serve(route, w, r) })
	}
	// Two muxes, so that a wrong method on a route is a 405, and not a page.
	mux := http.NewServeMux()
	for _, pattern := range []string{"/v1/", authzenRoot, "/.well-known/", "/healthz"} {
		mux.Handle(pattern, api)
	}
	mux.Handle("/", s.page(base))

	var all http.Handler = http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if id := r.Header.Get("X-Request-ID"); id != "" {
			w.Header().Set("X-Request-ID", id)
		}
		w.Header().Set("Cache-Control", "no-store")
		mux.ServeHTTP(w, r)
	})
	if s.config.Wrap != nil {
		all = s.config.Wrap(all)
	}
	return all
}

func always(body any) handler {
	return func(*call) (any, error) { return body, nil }
}

func (s *Server) page(base string) http.Handler {
	// Replicas share the signing key, and unlike the digest key nobody else holds it.
	key, err := s.current.Load().engine.SigningKey.Bytes()
	var page http.Handler
	if err == nil {
		page, err = inbox.New(inbox.Config{
			URL: base, SessionKey: key, Log: s.log,
			Reviewer: func(token string) (ladder.Principal, bool) { return s.current.Load().people.Reviewer(token) },
			Zones: func(context.Context) ([]inbox.Zone, error) {
				engine := s.current.Load().engine
				return []inbox.Zone{{Name: engine.Policy().Zone(), Engine: engine.Engine}}, nil
			},
		})
	}
	if err != nil {
		s.log.Error("the reviewers' page is not served", "error", err)
		return http.NotFoundHandler()
	}
	return page
}
