package server

import (
	"crypto/sha256"
	"crypto/subtle"
	"errors"
	"log/slog"
	"net/http"
	"strings"
)

// An access is a set of the tokens that open a route.
type access uint8

const (
	anyone   access = 0
	caller   access = 1
	reviewer access = 2
)

// tokens holds hashes, so that comparing takes the same time for any length.
type tokens map[access][sha256.Size]byte

func newTokens(callers, reviewers string, log *slog.Logger) (tokens, error) {
	// A token that comes from a file often ends in a line break.
	callers, reviewers = strings.TrimSpace(callers), strings.TrimSpace(reviewers)
	switch callers {
	case "":
		return nil, errors.New("RUNGS_TOKEN is not set: make a token with `openssl rand -hex 32`")
	case reviewers:
		return nil, errors.New("RUNGS_REVIEWER_TOKEN must differ from RUNGS_TOKEN, or callers could approve their own actions")
	}
	t := tokens{}
	for who, token := range map[access]string{caller: callers, reviewer: reviewers} {
		if token == "" {
			continue
		}
		if len(token) < 16 {
			log.Warn("a token has fewer than 16 characters, and could be guessed")
		}
		t[who] = sha256.Sum256([]byte(token))
	}
	return t, nil
}

// admit returns nil if the request's token is among those wanted.
func (t tokens) admit(r *http.Request, wanted access) error {
	if wanted == anyone {
		return nil
	}
	scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	given := sha256.Sum256([]byte(strings.TrimSpace(token)))
	var held access
	for who, hash := range t {
		held |= who * access(subtle.ConstantTimeCompare(given[:], hash[:]))
	}
	_, reviewable := t[reviewer]
	switch {
	case held == 0 || !strings.EqualFold(scheme, "Bearer"):
		return failf(http.StatusUnauthorized, "this route needs a valid bearer token")
	case held&wanted != 0:
		return nil
	case wanted == caller:
		return failf(http.StatusForbidden, "this route needs the caller's token, not the reviewer's")
	case reviewable:
		return failf(http.StatusForbidden, "this route needs the reviewer's token")
	}
	return failf(http.StatusForbidden, "this route is closed, since the server has no RUNGS_REVIEWER_TOKEN")
}
