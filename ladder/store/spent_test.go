package store_test

import (
	"context"
	"errors"
	"testing"
	"time"

	"github.com/rungs/rungs/ladder/store"
)

func TestSpentIDs(t *testing.T) {
	m := store.NewMemory()
	expires := start.Add(time.Minute)
	spend := func(namespace, id string, want bool) {
		t.Helper()
		if first, err := store.SpentIDs(m, namespace).Spend(t.Context(), id, start, expires); first != want || err != nil {
			t.Errorf("Spend(%q) in %s = %v, %v; want %v", id, namespace, first, err, want)
		}
	}
	sweep := func(now time.Time) {
		if err := m.Sweep(t.Context(), "shop", now, time.Time{}); err != nil {
			t.Fatal(err)
		}
	}
	spend("shop", "a", true)
	spend("shop", "a", false)
	spend("shop", "a\x00\xff", true)
	spend("bank", "a", true)

	// A replica with a fast clock must not free an id for one with a slow clock.
	sweep(expires.Add(5 * time.Minute))
	spend("shop", "a", false)
	sweep(expires.Add(time.Hour))
	spend("shop", "a", true)
}

func TestAnIDIsNotFirstWhenTheStoreFails(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	first, err := store.SpentIDs(store.NewMemory(), "shop").Spend(ctx, "a", start, start.Add(time.Minute))
	if first || !errors.Is(err, context.Canceled) {
		t.Errorf("Spend = %v, %v", first, err)
	}
}
