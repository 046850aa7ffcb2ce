package store

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"time"

	"github.com/rungs/rungs/record"
)

// spentGrace keeps an id past its expiry, for the replica whose clock is slow
// and still takes the signature as good.
const spentGrace = 10 * time.Minute

// SpentIDs keeps a verifier's spent ids in s, so that replicas which share the
// store accept each signed verdict once between them. Its keys start with
// "spent/", and the namespace may be an engine's own.
func SpentIDs(s Store, namespace string) record.SpentIDs { return spentIDs{s, namespace} }

type spentIDs struct {
	store     Store
	namespace string
}

func (s spentIDs) Spend(ctx context.Context, id string, now, expires time.Time) (first bool, err error) {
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
