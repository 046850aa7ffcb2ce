package hook

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/rungs/rungs/ladder"
	"github.com/rungs/rungs/ladder/store"
	"github.com/rungs/rungs/record"
)

// The hook keeps its own notes in the engine's store, apart from any zone's.
const notesNamespace = "rungs hook"

// noteLife is as long as the engine remembers a refusal or awaits a report.
const noteLife = 24 * time.Hour

func noteKey(kind, session, subject string) string {
	return fmt.Sprintf("%s/%x/%s", kind, sha256.Sum256([]byte(session)), subject)
}

// digest is equal for two attempts that the engine takes for the same action.
func (h *host) digest(action *ladder.Action) string {
	return record.ActionDigest(action, h.engine.DigestKey)
}

// A note is a value in the store. Its Value is zero if there was none.
type note[T any] struct {
	Value   T
	key     string
	version int64
}

func readNote[T any](ctx context.Context, h *host, key string) (*note[T], error) {
	items, err := h.engine.Store.Get(ctx, notesNamespace, []string{key})
	if err != nil {
		return nil, err
	}
	n := &note[T]{key: key, version: items[0].Version}
	if items[0].Live(time.Now()) {
		err = json.Unmarshal([]byte(items[0].Value), &n.Value)
	}
	return n, err
}

// save keeps the note for a time, or with none for good. The error is
// store.ErrConflict if another process has changed it since it was read.
func (n *note[T]) save(ctx context.Context, h *host, life time.Duration) error {
	text, err := json.Marshal(n.Value)
	if err != nil {
		return err
	}
	now, write := time.Now(), store.Write{Key: n.key, Value: string(text)}
	if life > 0 {
		write.Expires = now.Add(life)
	}
	return h.engine.Store.Commit(ctx, notesNamespace, store.Commit{
		Now: now, Expect: []store.Expect{{Key: n.key, Version: n.version}}, Writes: []store.Write{write},
	})
}

// changeNote saves the note if change returns true, and starts again if another
// process came between: agents make several calls at once.
func changeNote[T any](ctx context.Context, h *host, key string, life time.Duration, change func(*T) bool) (value T, err error) {
	for {
		n, err := readNote[T](ctx, h, key)
		if err != nil {
			return value, err
		}
		if !change(&n.Value) {
			return n.Value, nil
		}
		if err := n.save(ctx, h, life); !errors.Is(err, store.ErrConflict) {
			return n.Value, err
		}
	}
}
