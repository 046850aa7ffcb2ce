package sqlstore

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"sync"
	"time"
)

const (
	// A group ends at either limit, to keep its statement and its wait short.
	maxGroup, maxGroupBytes = 256, 4 << 20
	// stalled is how long a group holds back the next. After that its
	// connection may be dead, and the next tries another.
	stalled = time.Second
)

// errLeft means that a caller's context ended while its group was running.
var errLeft = errors.New("it was under way")

// A grouper runs the calls that arrive together as one. Each namespace has one
// group under way, and the calls that come meanwhile make up the next. So
// nobody waits for company, and groups grow with the load.
type grouper[T any] struct {
	// run does the calls' jobs, and sets each one's err.
	run func(ctx context.Context, namespace string, calls []*call[T])

	mu sync.Mutex
	// waiting has a key for each namespace with a group under way.
	waiting map[string][]*call[T]
}

type call[T any] struct {
	ctx   context.Context
	job   T
	bytes int
	err   error
	done  chan struct{}

	// These are guarded by the grouper's lock.
	group *group
	left  bool
}

// A group is cancelled when the last of its callers has left.
type group struct {
	callers int
	cancel  context.CancelFunc
}

// do returns when the job is done or ctx ends. Since the job may then still be
// running, it must share no memory with the caller's arguments.
func (g *grouper[T]) do(ctx context.Context, namespace string, job T, bytes int) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	c := &call[T]{ctx: ctx, job: job, bytes: bytes}
	if !g.join(namespace, c) {
		// Callers that are ready to run get their chance to join. With none, this takes no time.
		runtime.Gosched()
		if !g.lead(namespace, c) {
			if g.runGroup(ctx, namespace, []*call[T]{c}) {
				g.handOn(namespace)
			}
			return c.err
		}
		g.handOn(namespace)
	}
	select {
	case <-c.done:
		return c.err
	case <-ctx.Done():
		return g.leave(c)
	}
}

// join puts c in line, unless nothing is under way and it can run at once.
func (g *grouper[T]) join(namespace string, c *call[T]) bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	line, busy := g.waiting[namespace]
	if busy {
		c.done = make(chan struct{})
		line = append(line, c)
	}
	if g.waiting == nil {
		g.waiting = map[string][]*call[T]{}
	}
	g.waiting[namespace] = line
	return busy
}

// lead puts c at the head of the line, if others have made one.
func (g *grouper[T]) lead(namespace string, c *call[T]) bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	line := g.waiting[namespace]
	if len(line) > 0 {
		c.done = make(chan struct{})
		g.waiting[namespace] = slices.Insert(line, 0, c)
	}
	return len(line) > 0
}

func (g *grouper[T]) leave(c *call[T]) error {
	g.mu.Lock()
	defer g.mu.Unlock()
	select {
	case <-c.done:
		return c.err
	default:
	}
	c.left = true
	if c.group == nil {
		return c.ctx.Err()
	}
	c.group.callers--
	if c.group.callers == 0 {
		c.group.cancel()
	}
	return fmt.Errorf("%w: %w", errLeft, c.ctx.Err())
}

// handOn starts a goroutine that runs groups until none is waiting.
func (g *grouper[T]) handOn(namespace string) {
	ctx, calls := g.next(namespace)
	if calls == nil {
		return
	}
	go func() {
		for calls != nil && g.runGroup(ctx, namespace, calls) {
			runtime.Gosched()
			ctx, calls = g.next(namespace)
		}
	}()
}

// next takes a group from the line. If there is none, the namespace is idle.
func (g *grouper[T]) next(namespace string) (ctx context.Context, calls []*call[T]) {
	g.mu.Lock()
	defer g.mu.Unlock()
	line, bytes := g.waiting[namespace], 0
	for ; len(line) > 0 && len(calls) < maxGroup && bytes < maxGroupBytes; line = line[1:] {
		if c := line[0]; !c.left {
			calls, bytes = append(calls, c), bytes+c.bytes
		}
	}
	if calls == nil {
		delete(g.waiting, namespace)
		return nil, nil
	}
	g.waiting[namespace] = line
	ctx, cancel := context.WithCancel(context.WithoutCancel(calls[0].ctx))
	shared := &group{len(calls), cancel}
	for _, c := range calls {
		c.group = shared
	}
	return ctx, calls
}

// runGroup reports whether it is still for its caller to start the next group.
func (g *grouper[T]) runGroup(ctx context.Context, namespace string, calls []*call[T]) (inTime bool) {
	overdue := time.AfterFunc(stalled, func() { g.handOn(namespace) })
	defer func() {
		// A driver's panic would otherwise end the process, or leave callers waiting.
		cause := recover()
		for _, c := range calls {
			if cause != nil {
				c.err = fmt.Errorf("%w: panic: %v", errLeft, cause)
			}
			if c.done != nil {
				close(c.done)
			}
		}
		if shared := calls[0].group; shared != nil {
			shared.cancel()
		}
		inTime = overdue.Stop()
	}()
	g.run(ctx, namespace, calls)
	return
}
