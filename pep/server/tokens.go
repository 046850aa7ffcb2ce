package server

import (
	"crypto/sha256"
	"crypto/subtle"
	"errors"
	"log/slog"
	"net/http"
	"strings"

	"github.com/rungs/rungs/ladder"
)

// An access is a set of the tokens that open a route.
type access uint8

const (
	anyone access = 0
	caller access = 1
	// relay is RUNGS_REVIEWER_TOKEN, and personal any token in the directory.
	relay     access = 2
	personal  access = 4
	reviewers        = relay | personal
)

// tokens holds hashes, so that comparing takes the same time for any length.
type tokens map[access][sha256.Size]byte

func newTokens(callers, relays string, log *slog.Logger) (tokens, error) {
	// A token that comes from a file often ends in a line break.
	callers, relays = strings.TrimSpace(callers), strings.TrimSpace(relays)
	switch callers {
	case "":
		return nil, errors.New("RUNGS_TOKEN is not set: make a token with `openssl rand -hex 32`")
	case relays:
		return nil, errors.New("RUNGS_REVIEWER_TOKEN must differ from RUNGS_TOKEN, or callers could approve their own actions")
	}
	t := tokens{}
	for who, token := range map[access]string{caller: callers, relay: relays} {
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
func (c *call) admit(wanted access) error {
	if wanted == anyone {
		return nil
	}
	scheme, token, _ := strings.Cut(c.Header.Get("Authorization"), " ")
	given := sha256.Sum256([]byte(strings.TrimSpace(token)))
	for who, hash := range c.server.tokens {
		c.held |= who * access(subtle.ConstantTimeCompare(given[:], hash[:]))
	}
	if person, known := c.people.Reviewer(token); known {
		c.held, c.person = personal, person
	}
	_, relayed := c.server.tokens[relay]
	switch {
	case c.held == 0 || !strings.EqualFold(scheme, "Bearer"):
		return failf(http.StatusUnauthorized, "this route needs a valid bearer token")
	case c.held&wanted != 0:
		return nil
	case wanted == caller:
		return failf(http.StatusForbidden, "this route needs the caller's token, not a reviewer's")
	case relayed || c.people.HasTokens():
		return failf(http.StatusForbidden, "this route needs a reviewer's token")
	}
	return failf(http.StatusForbidden, "this route is closed, since the server has no reviewer: make a token with `rungs token`, and give -directory")
}

// signer returns who a change is by, given whom its body names. A personal token
// settles that. The relay is believed only while nobody has one. After that it
// speaks for listed people who have none, and for the person who is to confirm.
func (c *call) signer(named ladder.Principal, confirmer string) (ladder.Principal, error) {
	switch {
	case c.held == personal && named.ID != "" && named.ID != c.person.ID:
		return named, failf(http.StatusForbidden, "this is the token of %.100q: leave out by", c.person.ID)
	case c.held == personal:
		return c.person, nil
	case named.ID == "":
		return named, failf(http.StatusBadRequest, "by must say who this is by")
	case c.people.HasToken(named.ID):
		return named, failf(http.StatusForbidden, "%.100q has a token of their own, and only that speaks for them", named.ID)
	case c.people.HasTokens() && !c.people.Lists(named.ID) && named.ID != confirmer:
		return named, failf(http.StatusForbidden, "%.100q is not in the directory", named.ID)
	}
	if err := c.people.Complete(&named); err != nil {
		return named, badRequest(err)
	}
	return named, nil
}
