package server

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net/http"

	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/sync/semaphore"
)

// The limits on a request's body.
const (
	noBody    = 0
	smallBody = 1 << 20
	largeBody = 16 << 20 // the engine's own limit on an action
	// maxValues counts keys too. In memory, a value costs far more than its text.
	maxValues = 500_000
)

// The limits on what the server has in hand at once.
const (
	maxRequests = 256
	maxWaiters  = 1000
	// A body of up to tinyBody never queues behind larger ones.
	tinyBody = 16 << 10
	// maxBuffered is for the bytes of the others, and maxWorking for the memory in
	// which they are decided, at an estimate of so much for a byte and for a value.
	maxBuffered         = 4 * largeBody
	maxWorking          = 128 << 20
	byteCost, valueCost = 8, 256
)

type limits struct{ requests, waiters, buffered, working *semaphore.Weighted }

func newLimits() limits {
	return limits{
		semaphore.NewWeighted(maxRequests), semaphore.NewWeighted(maxWaiters),
		semaphore.NewWeighted(maxBuffered), semaphore.NewWeighted(maxWorking),
	}
}

var errBusy = failure{http.StatusServiceUnavailable, errors.New("the server has too many requests in hand; try again")}

// take waits its turn for part of a limit, and keeps it until the call ends.
func (c *call) take(turn context.Context, limit *semaphore.Weighted, n int64) error {
	if limit.Acquire(turn, n) != nil {
		return errBusy
	}
	c.cleanups = append(c.cleanups, func() { limit.Release(n) })
	return nil
}

func (c *call) readBody(w http.ResponseWriter, limit int64) error {
	if c.ContentLength > limit {
		return bodyError(&http.MaxBytesError{Limit: limit})
	}
	if limit == noBody {
		return nil
	}
	turn, cancel := context.WithTimeout(c.Context(), workTime)
	defer cancel()
	var body bytes.Buffer
	source := http.MaxBytesReader(w, c.Body, limit)
	_, err := io.CopyN(&body, source, tinyBody+1)
	switch {
	case errors.Is(err, io.EOF):
		err = c.take(turn, c.server.limits.requests, 1)
	case err != nil:
		err = bodyError(err)
	default:
		err = c.readRest(turn, &body, source, limit)
	}
	c.body = withoutMark(body.Bytes())
	return err
}

func (c *call) readRest(turn context.Context, body *bytes.Buffer, source io.Reader, size int64) error {
	if c.ContentLength > 0 {
		size = c.ContentLength
	}
	if err := c.take(turn, c.server.limits.buffered, size); err != nil {
		return err
	}
	body.Grow(int(max(c.ContentLength, 0)))
	if _, err := body.ReadFrom(source); err != nil {
		return bodyError(err)
	}
	values := countValues(withoutMark(body.Bytes()))
	if values > maxValues {
		return failf(http.StatusRequestEntityTooLarge, "the body has more keys and values than the limit of 500,000")
	}
	// A slow upload has not used up its turn.
	turn, cancel := context.WithTimeout(c.Context(), workTime)
	defer cancel()
	return c.take(turn, c.server.limits.working, min(int64(body.Len()*byteCost+values*valueCost), maxWorking))
}

func withoutMark(body []byte) []byte { return bytes.TrimPrefix(body, []byte("\ufeff")) }

func bodyError(err error) error {
	if tooLarge, ok := errors.AsType[*http.MaxBytesError](err); ok {
		return failf(http.StatusRequestEntityTooLarge, "the body is larger than this route's limit of %d MiB", tooLarge.Limit>>20)
	}
	return failf(http.StatusBadRequest, "the body was cut short, or came too slowly")
}

// countValues stops just past the limit, or at a fault, where decoding stops too.
func countValues(text []byte) (n int) {
	decoder := jsontext.NewDecoder(bytes.NewBuffer(text), jsontext.AllowDuplicateNames(true))
	for n <= maxValues {
		token, err := decoder.ReadToken()
		if err != nil {
			break
		}
		if kind := token.Kind(); kind != '}' && kind != ']' {
			n++
		}
	}
	return n
}
