package store

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"time"
)

// spentGrace keeps an id past its expiry, for the replica whose clock is slow
// and still takes the signature as good.
const spentGrace = 10 * time.Minute

// Spent keeps a verifier's spent ids in a [Store], so that replicas which
// share the store accept each signed verdict once between them.
type Spent struct {
	store     Store
	namespace string
}

// SpentIDs returns a [record.SpentIDs] that keeps its ids in s, under the
// prefix "spent/". The namespace may be an engine's own.
func SpentIDs(s Store, namespace string) *Spent { return &Spent{s, namespace} }

// Spend marks id as used until it expires, and reports whether this was its
// first use. It reports false whenever it returns an error.
func (s *Spent) Spend(ctx context.Context, id string, now, expires time.Time) (first bool, err error) {
	// An id may hold any bytes, and a key may not.
	digest := sha256.Sum256([]byte(id))
	key := "spent/" + hex.EncodeToString(digest[:])
	err = s.store.Commit(ctx, s.namespace, Commit{
		Now:    now,
		Expect: []Expect{{Key: key}},
		Writes: []Write{{Key: key, Value: "true", Expires: expires.Add(spentGrace)}},
	})
	if errors.Is(err, ErrConflict) {
		return false, nil
	}
	return err == nil, err
}
