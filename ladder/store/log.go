package store

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/rungs/rungs/record"
)

// ErrDamaged means that a journal's log lacks something that it once held.
var ErrDamaged = errors.New("store: the journal's log is damaged")

// A Log is a [Store] that gives each entry of a namespace the next position,
// from 0, as part of its commit, and keeps the entry's [record.NewLeaf] for
// good. An engine needs one for checkpoints and proofs. Its Records goes by
// every field of a Query.
type Log interface {
	Store

	// LogSize returns the number of leaves.
	LogSize(ctx context.Context, namespace string) (int64, error)

	// Leaves returns those at the positions from up to, but not including, to.
	// If one is missing, the error is ErrDamaged.
	Leaves(ctx context.Context, namespace string, from, to int64) ([]record.Leaf, error)

	// Position finds the entry with this id, if the journal still has it.
	Position(ctx context.Context, namespace, id string) (position int64, found bool, err error)
}

// A Pruner is a [Log] whose journal can be audited after a sweep, since it
// removes only what the engine has first put on record. Its commits must sweep
// expired state, since the engine's sweep of records does not.
type Pruner interface {
	Log

	// Prune removes the entries that are older than before and at positions
	// below size, but none of kind sweep. If there are any, it first calls
	// announce with their number, and removes nothing if that fails.
	Prune(ctx context.Context, namespace string, before time.Time, size int64, announce func(entries int64) error) error
}

var _ Log = (*Memory)(nil)

// LogSize implements [Log]. A namespace's log starts when it is first asked for,
// with the entries that are then kept, so that only its users pay for it. From
// then on each entry takes 40 bytes for as long as the process lasts.
func (m *Memory) LogSize(ctx context.Context, namespace string) (int64, error) {
	j := m.lockLog(namespace)
	defer j.mu.Unlock()
	return int64(len(j.leaves)), ctx.Err()
}

// Leaves implements [Log].
func (m *Memory) Leaves(ctx context.Context, namespace string, from, to int64) ([]record.Leaf, error) {
	j := m.lockLog(namespace)
	defer j.mu.Unlock()
	if from < 0 || from > to || to > int64(len(j.leaves)) {
		return nil, fmt.Errorf("%w: it has %d entries, and not those from %d to %d", ErrDamaged, len(j.leaves), from, to)
	}
	return append([]record.Leaf(nil), j.leaves[from:to]...), ctx.Err()
}

// Position implements [Log].
func (m *Memory) Position(ctx context.Context, namespace, id string) (position int64, found bool, err error) {
	j := m.lockLog(namespace)
	defer j.mu.Unlock()
	for i := range j.ring {
		if l := &j.ring[i]; l.ID == id {
			return l.leaf, true, ctx.Err()
		}
	}
	return 0, false, ctx.Err()
}

// lockLog returns the journal, locked and with its log started.
func (m *Memory) lockLog(namespace string) *journal {
	j := &m.forWriting(namespace).journal
	j.mu.Lock()
	if !j.logged {
		j.logged = true
		for i := range j.ring {
			j.log(&j.ring[(j.oldest+i)%len(j.ring)])
		}
	}
	return j
}

func (j *journal) log(l *line) {
	l.leaf = int64(len(j.leaves))
	j.leaves = append(j.leaves, record.NewLeaf(l.Time, l.Sealed))
}
