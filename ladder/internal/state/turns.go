package state

import (
	"context"
	"sync"
	"sync/atomic"
)

// Turns lines up the changes to one session, in one process, once they have
// conflicted. Without it, of n rivals all but one would fail in each round. It
// only spares work: the commit's versions keep the state right.
type Turns struct {
	// busy counts the lines, so that a quiet engine takes no lock.
	busy  atomic.Int32
	mu    sync.Mutex
	lines map[string]*line
}

type line struct {
	front   chan struct{}
	waiting int
}

// A Turn is one change's place among its rivals. With no Turns it has none.
type Turn struct {
	Turns   *Turns
	session string
	held    *line
}

// Join names the session that a change is about, and waits if others in it are
// taking turns.
func (t *Turn) Join(ctx context.Context, session string) {
	if t.held == nil {
		t.session = session
	}
	if t.Turns != nil && t.Turns.busy.Load() > 0 {
		t.take(ctx, false)
	}
}

// take waits for the front of the session's line, which it starts if told to. It
// reports whether it had to get there.
func (t *Turn) take(ctx context.Context, start bool) bool {
	all := t.Turns
	if all == nil || t.session == "" || t.held != nil {
		return false
	}
	all.mu.Lock()
	l := all.lines[t.session]
	if l == nil && start {
		if all.lines == nil {
			all.lines = map[string]*line{}
		}
		l = &line{front: make(chan struct{}, 1)}
		all.lines[t.session] = l
		all.busy.Add(1)
	}
	if l == nil {
		all.mu.Unlock()
		return false
	}
	l.waiting++
	all.mu.Unlock()
	select {
	case l.front <- struct{}{}:
		t.held = l
	case <-ctx.Done():
		all.leave(t.session, l)
	}
	return t.held != nil
}

// Yield gives the turn up, as is needed before the host's code runs.
func (t *Turn) Yield() {
	if l := t.held; l != nil {
		t.held = nil
		<-l.front
		t.Turns.leave(t.session, l)
	}
}

func (all *Turns) leave(session string, l *line) {
	all.mu.Lock()
	defer all.mu.Unlock()
	l.waiting--
	if l.waiting == 0 {
		delete(all.lines, session)
		all.busy.Add(-1)
	}
}
