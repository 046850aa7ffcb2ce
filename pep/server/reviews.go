package server

import (
	"errors"
	"net/http"
	"time"

	"github.com/rungs/rungs/internal/exactjson"
	"github.com/rungs/rungs/ladder"
)

// A duration is written as in a policy, such as "90m", and not in nanoseconds.
type duration time.Duration

func (d *duration) UnmarshalText(text []byte) error {
	parsed, err := time.ParseDuration(string(text))
	if err != nil || parsed <= 0 {
		return errors.New("not a positive time in h, m or s, such as 90m or 72h")
	}
	*d = duration(parsed)
	return nil
}

func (s *Server) reviews(r *http.Request, _ []byte) (any, error) {
	var role string
	if err := readQuery(r, map[string]parser{"role": text(&role)}); err != nil {
		return nil, err
	}
	reviews, err := s.engine.Reviews(r.Context(), role)
	return unless(map[string][]ladder.Review{"reviews": listOf(reviews)}, err)
}

func (s *Server) answer(r *http.Request, body []byte) (any, error) {
	var given struct {
		ladder.Answer
		// Were it a bool, leaving it out would deny.
		Approve *bool    `json:"approve"`
		For     duration `json:"for"`
	}
	if err := exactjson.Decode(body, &given); err != nil {
		return nil, badRequest(err)
	}
	if given.Approve == nil {
		return nil, failf(http.StatusBadRequest, "approve must be true or false")
	}
	answer := given.Answer
	answer.Approve, answer.For = *given.Approve, time.Duration(given.For)
	s.current.RLock()
	defer s.current.RUnlock()
	if err := s.directory.complete(&answer.By); err != nil {
		return nil, err
	}
	return unless(accepted, s.engine.Answer(r.Context(), r.PathValue("id"), answer))
}

func (s *Server) override(r *http.Request, body []byte) (any, error) {
	var given struct {
		ladder.Override
		For duration `json:"for"`
	}
	if err := exactjson.Decode(body, &given); err != nil {
		return nil, badRequest(err)
	}
	given.Override.For = time.Duration(given.For)
	id, err := s.engine.Override(r.Context(), given.Override)
	return unless(map[string]string{"id": id}, err)
}

func (s *Server) revoke(r *http.Request, body []byte) (any, error) {
	var given struct {
		By     string `json:"by"`
		Reason string `json:"reason"`
	}
	if err := exactjson.Decode(body, &given); err != nil {
		return nil, badRequest(err)
	}
	if given.By == "" {
		return nil, failf(http.StatusBadRequest, "by must say who revokes the override")
	}
	return unless(accepted, s.engine.Revoke(r.Context(), r.PathValue("id"), given.By, given.Reason))
}

func (s *Server) proposals(r *http.Request, _ []byte) (any, error) {
	proposals, err := s.engine.Proposals(r.Context())
	return unless(map[string][]ladder.Proposal{"proposals": listOf(proposals)}, err)
}
