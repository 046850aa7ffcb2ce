// Package statetest gives tests of the engine's stages a store and a clock.
package statetest

import (
	"context"
	"testing"
	"time"

	"github.com/rungs/rungs/ladder/internal/state"
	"github.com/rungs/rungs/ladder/store"
)

// A World is a store in memory, and the time of its next transaction.
type World struct {
	T     testing.TB
	Store store.Store
	Now   time.Time
}

// New returns an empty World.
func New(t testing.TB) *World {
	return &World{t, store.NewMemory(), time.Date(2027, 1, 15, 10, 0, 0, 0, time.UTC)}
}

// Do commits what change does, or fails the test.
func (w *World) Do(change func(*state.Txn)) {
	w.T.Helper()
	var txn state.Txn
	txn.Begin(context.Background(), w.Store, "z", w.Now)
	change(&txn)
	if err := txn.Commit(); err != nil {
		w.T.Fatal(err)
	}
}
