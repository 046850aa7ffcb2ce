package server

import (
	"errors"
	"fmt"
	"net/http"

	"github.com/rungs/rungs/ladder"
	"github.com/rungs/rungs/ladder/store"
)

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
