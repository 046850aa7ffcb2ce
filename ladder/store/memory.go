package store

import (
	"context"
	"sync"
	"time"
)

// defaultKeep is how many journal entries a namespace keeps in memory.
const defaultKeep = 10_000

// Memory is a [Store] that lasts as long as its process. It keeps the latest
// journal entries of each namespace, and every item until it has expired.
// Commits sweep expired items as they go, so Sweep need not be called.
type Memory struct {
	keep       int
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

// NewMemory returns an empty store.
func NewMemory(options ...MemoryOption) *Memory {
	m := &Memory{keep: defaultKeep}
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

// Scan implements [Store]. It visits only the keys that share the prefix's
// first segment, up to a slash.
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
		if !n.state.admits(&c) {
			return ErrConflict
		}
		n.state.apply(&c)
	}
	if c.Entry.ID != "" && m.keep > 0 {
		n.journal.append(&c.Entry, m.keep)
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
	n.state.hand = 0
	n.state.sweep(now, len(n.state.slots))
	return nil
}
