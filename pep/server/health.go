package server

import (
	"context"
	"errors"
	"net/http"
	"sync"
	"sync/atomic"
	"time"

	"github.com/rungs/rungs/ladder/store"
)

const (
	// probeLife keeps a route that needs no token from writing more than once a second.
	probeLife = time.Second
	probeTime = 3 * time.Second
	// failureLife lets a replica recover when it is no longer sent any decisions.
	failureLife = 30 * time.Second
)

// health knows whether commits succeed: by a commit of its own, and by the last
// decision's, which also writes to the journal.
type health struct {
	failed atomic.Pointer[failedCommit]

	probing sync.Mutex
	probed  time.Time
	result  error
}

type failedCommit struct {
	at  time.Time
	err error
}

// note takes how a decision ended. One that ran out of time may only have been large.
func (h *health) note(ctx context.Context, err error) {
	switch status, _ := describe(err); {
	case err == nil:
		h.failed.Store(nil)
	case status == http.StatusServiceUnavailable && ctx.Err() == nil:
		h.failed.Store(&failedCommit{time.Now(), err})
	}
}

func (c *call) healthz() (any, error) {
	h := &c.server.health
	if failed := h.failed.Load(); failed != nil && time.Since(failed.at) < failureLife {
		return nil, failed.err
	}
	h.probing.Lock()
	defer h.probing.Unlock()
	if time.Since(h.probed) > probeLife {
		// Others share the result, so it must not hang on this caller staying.
		ctx, cancel := context.WithTimeout(context.WithoutCancel(c.Context()), probeTime)
		defer cancel()
		now := time.Now()
		probe := store.Commit{Now: now, Writes: []store.Write{{Key: "health", Value: "true", Expires: now.Add(time.Hour)}}}
		h.result = errors.Join(c.engine.Store.Commit(ctx, c.engine.Policy().Zone(), probe), c.engine.CheckDigestKey(ctx))
		h.probed = time.Now()
	}
	return unless(map[string]string{"status": "ok"}, h.result)
}
