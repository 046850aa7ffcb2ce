package server

import (
	"context"
	"errors"
	"net/http"
	"time"

	"github.com/rungs/rungs/ladder"
	"github.com/rungs/rungs/ladder/store"
	"github.com/rungs/rungs/pep/internal/reviewer"
)

// maxWait is under the time for which proxies let a request stay silent.
const maxWait = 25 * time.Second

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

func (c *call) reviews() (any, error) {
	var role string
	q := ladder.ReviewQuery{Limit: store.MaxPage}
	if err := readQuery(c.Request, map[string]parser{"role": text(&role), "limit": pageSize(&q.Limit), "cursor": text(&q.Cursor)}); err != nil {
		return nil, err
	}
	if role != "" {
		q.Roles = []string{role}
	} else if c.held == personal {
		q.Roles, q.Anyone, q.Person = c.person.Roles, true, c.person.ID
	}
	page, err := c.engine.Inbox(c.Context(), q)
	shown := struct {
		Reviews []any  `json:"reviews"`
		Cursor  string `json:"cursor,omitempty"`
	}{[]any{}, page.Cursor}
	for _, r := range page.Reviews {
		shown.Reviews = append(shown.Reviews, c.shown(r))
	}
	return unless(shown, err)
}

// A progress is how far a review has come, without its action.
type progress struct {
	ID        string              `json:"id"`
	Status    ladder.ReviewStatus `json:"status"`
	Opened    time.Time           `json:"opened"`
	Expires   time.Time           `json:"expires"`
	Closed    time.Time           `json:"closed,omitzero"`
	ClosedBy  string              `json:"closed_by,omitempty"`
	Decision  string              `json:"decision"`
	Awaiting  []string            `json:"awaiting,omitempty"`
	Confirmer string              `json:"confirmer,omitempty"`
}

func (c *call) shown(r ladder.Review) any {
	if c.held == relay || c.held == personal && reviewer.MayRead(c.person, r) {
		return r
	}
	return progress{r.ID, r.Status, r.Opened, r.Expires, r.Closed, r.ClosedBy, r.Decision, r.Awaiting, r.Confirmer}
}

func (c *call) review() (any, error) {
	var wait time.Duration
	if err := readQuery(c.Request, map[string]parser{"wait": waitTime(&wait)}); err != nil {
		return nil, err
	}
	r, err := c.engine.Review(c.Context(), c.PathValue("id"))
	if err == nil && wait > 0 && r.Status == ladder.ReviewOpen {
		r, err = c.await(r, wait)
	}
	return unless(c.shown(r), err)
}

// await returns the open review itself if time runs out or the server stops.
func (c *call) await(open ladder.Review, wait time.Duration) (ladder.Review, error) {
	if err := c.take(c.Context(), c.server.limits.waiters, 1); err != nil {
		return open, err
	}
	ctx, cancel := context.WithTimeout(c.connection, wait)
	defer cancel()
	defer context.AfterFunc(c.server.stopping, cancel)()
	r, err := c.engine.Await(ctx, open.ID)
	if err == nil {
		return r, nil
	}
	select {
	case <-ctx.Done():
		return open, nil
	default:
		return open, err
	}
}

func (c *call) answer() (any, error) {
	var given struct {
		ladder.Answer
		// Were it a bool, leaving it out would deny.
		Approve *bool    `json:"approve"`
		For     duration `json:"for"`
	}
	if err := c.read(&given); err != nil {
		return nil, err
	}
	if given.Approve == nil {
		return nil, failf(http.StatusBadRequest, "approve must be true or false")
	}
	by, err := c.answerer(given.By)
	if err != nil {
		return nil, err
	}
	answer := ladder.Answer{By: by, Approve: *given.Approve, Reason: given.Reason, Reach: given.Reach, For: time.Duration(given.For)}
	return unless(accepted, c.engine.Answer(c.Context(), c.PathValue("id"), answer))
}

func (c *call) answerer(named ladder.Principal) (ladder.Principal, error) {
	r, err := c.engine.Review(c.Context(), c.PathValue("id"))
	if err != nil && !errors.Is(err, ladder.ErrNotFound) {
		return named, err
	}
	return c.signer(named, r.Confirmer)
}

func (c *call) retract() (any, error) {
	var given struct {
		By     ladder.Principal `json:"by"`
		Reason string           `json:"reason"`
	}
	if err := c.read(&given); err != nil {
		return nil, err
	}
	by, err := c.answerer(given.By)
	if err != nil {
		return nil, err
	}
	return unless(accepted, c.engine.Retract(c.Context(), c.PathValue("id"), by, given.Reason))
}

// withdraw is journalled as the acting principal's, since it is their host that asks.
func (c *call) withdraw() (any, error) {
	var given struct {
		Reason string `json:"reason"`
	}
	if err := c.read(&given); err != nil {
		return nil, err
	}
	r, err := c.engine.Review(c.Context(), c.PathValue("id"))
	switch {
	case errors.Is(err, ladder.ErrNotFound):
		return nil, ladder.ErrReviewClosed
	case err != nil:
		return nil, err
	case r.LetThrough && r.Status == ladder.ReviewOpen:
		return nil, failf(http.StatusForbidden, "the action was let through under this review, so a person is still to look at it")
	}
	return unless(accepted, c.engine.Withdraw(c.Context(), r.ID, r.Action.Principal.ID, given.Reason))
}
