package store

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/rungs/rungs/record"
)

const (
	// defaultKeep is how many journal entries a namespace keeps in memory.
	defaultKeep     = 10_000
	defaultMaxBytes = 1 << 30
)

// ErrFull means that a [Memory] holds as much state as [MaxBytes] allows. It
// takes more once some has expired.
var ErrFull = errors.New("store: the memory store is full")

// Memory is a [Store] that lasts as long as its process. It keeps the latest
// journal entries of each namespace, and every item until it has expired.
// Commits sweep expired items as they go, so Sweep need not be called.
type Memory struct {
	keep       int
	maxBytes   int64
	bytes      atomic.Int64
	namespaces sync.Map // of string to *namespace
}

var _ Store = (*Memory)(nil)

// A namespace has two locks, so that a commit without state waits for none.
// The state's is taken first.
type namespace struct {
	state   state
	journal journal
}

// A MemoryOption changes how a [Memory] works.
type MemoryOption func(*Memory)

// KeepEntries sets how many journal entries each namespace keeps, in place of
// 10,000. The first committed are the first dropped. With zero, none is kept.
func KeepEntries(n int) MemoryOption {
	return func(m *Memory) { m.keep = n }
}

// MaxBytes sets how much state the store holds, in place of 1 GiB. Past that, a
// decision that would add a key fails with [ErrFull]. Reports, answers and other
// events go on to twice as much, so that what was begun can be finished.
func MaxBytes(n int64) MemoryOption {
	return func(m *Memory) { m.maxBytes = n }
}

// NewMemory returns an empty store.
func NewMemory(options ...MemoryOption) *Memory {
	m := &Memory{keep: defaultKeep, maxBytes: defaultMaxBytes}
	for _, option := range options {
		option(m)
	}
	return m
}

// forReading returns the namespace, or an empty one that is not kept.
func (m *Memory) forReading(name string) *namespace {
	if n, ok := m.namespaces.Load(name); ok {
		return n.(*namespace)
	}
	return new(namespace)
}

func (m *Memory) forWriting(name string) *namespace {
	n, ok := m.namespaces.Load(name)
	if !ok {
		n, _ = m.namespaces.LoadOrStore(name, new(namespace))
	}
	return n.(*namespace)
}

// Get implements [Store].
func (m *Memory) Get(ctx context.Context, namespace string, keys []string) ([]Item, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	items := make([]Item, len(keys))
	s := &m.forReading(namespace).state
	s.mu.Lock()
	defer s.mu.Unlock()
	for i, key := range keys {
		items[i] = s.get(key)
	}
	return items, nil
}

// Scan implements [Store].
func (m *Memory) Scan(ctx context.Context, namespace, prefix, after string, limit int) ([]Item, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	s := &m.forReading(namespace).state
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.scan(prefix, after, max(limit, 0)), nil
}

// Commit implements [Store].
func (m *Memory) Commit(ctx context.Context, namespace string, c Commit) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	n := m.forWriting(namespace)
	if len(c.Expect)+len(c.Writes)+len(c.Adds) > 0 {
		n.state.mu.Lock()
		defer n.state.mu.Unlock()
		if err := m.change(&n.state, &c); err != nil {
			return err
		}
	}
	if c.Entry.ID != "" && m.keep > 0 {
		n.journal.append(&c.Entry, m.keep)
	}
	return nil
}

// change applies c to a state whose lock is held.
func (m *Memory) change(s *state, c *Commit) error {
	if err := s.check(c); err != nil {
		return err
	}
	before := s.items.Bytes()
	defer func() { m.bytes.Add(s.items.Bytes() - before) }()
	held := m.bytes.Load()
	if c.Entry.ID != "" && c.Entry.Kind != record.KindDecision {
		held /= 2
	}
	full := held >= m.maxBytes && s.addsKey(c)
	if !full {
		s.apply(c)
	}
	s.sweepSome(c.Now, len(c.Writes)+len(c.Adds))
	if full {
		return fmt.Errorf("%w: it may hold %d bytes of state; raise store.MaxBytes, or use a database", ErrFull, m.maxBytes)
	}
	return nil
}

// Records implements [Store].
func (m *Memory) Records(ctx context.Context, namespace string, q Query) (Page, error) {
	if err := ctx.Err(); err != nil {
		return Page{}, err
	}
	return m.forReading(namespace).journal.page(&q)
}

// Sweep implements [Store].
func (m *Memory) Sweep(ctx context.Context, namespace string, now, recordsBefore time.Time) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	n := m.forReading(namespace)
	if !recordsBefore.IsZero() {
		n.journal.dropBefore(recordsBefore.UnixMicro())
	}
	n.state.mu.Lock()
	defer n.state.mu.Unlock()
	before := n.state.items.Bytes()
	n.state.hand = ""
	n.state.sweep(now, n.state.items.Len())
	m.bytes.Add(n.state.items.Bytes() - before)
	return nil
}
