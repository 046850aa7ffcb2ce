package ladder

import (
	"context"
	"encoding/json"
	"sync"

	"github.com/rungs/rungs/record"
)

const maxQueued = 10_000

// A queue has what one listener is still to be told. Its goroutine runs only
// while there is some, so an engine needs no closing.
type queue struct {
	listener Listener

	mu       sync.Mutex
	waiting  []*delivery
	draining bool
	// last is the newest event that waits, which counts those that are dropped.
	last *Event
}

// A delivery is an event or, if reached is set, a mark for Flush.
type delivery struct {
	ctx     context.Context
	event   Event
	reached chan struct{}
}

func (q *queue) push(d *delivery) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if d.reached == nil {
		if len(q.waiting) >= maxQueued && q.last != nil {
			q.last.Dropped++
			return
		}
		q.last = &d.event
	}
	q.waiting = append(q.waiting, d)
	if !q.draining {
		q.draining = true
		go q.drain()
	}
}

func (q *queue) pop() (d *delivery, ok bool) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.draining = len(q.waiting) > 0
	if q.draining {
		d, q.waiting[0], q.waiting = q.waiting[0], nil, q.waiting[1:]
		if q.last == &d.event {
			q.last = nil
		}
	}
	return d, q.draining
}

func (q *queue) drain() {
	emptied := false
	// A listener that panics, or ends its goroutine, misses nothing else.
	defer func() {
		_ = recover()
		if !emptied {
			go q.drain()
		}
	}()
	for d, ok := q.pop(); ok; d, ok = q.pop() {
		if d.reached != nil {
			close(d.reached)
		} else {
			q.listener(d.ctx, withEntry(d.event))
		}
	}
	emptied = true
}

// withEntry adds what only the journal's entry says, off the decision's path.
func withEntry(e Event) Event {
	var entry struct {
		Would                   *record.Would
		Subject, Result, Review string
	}
	if json.Unmarshal([]byte(e.Entry), &entry) == nil {
		e.Would, e.Subject, e.Result, e.Review = entry.Would, entry.Subject, entry.Result, entry.Review
	}
	return e
}
