package state

import (
	"time"

	"github.com/rungs/rungs/internal/jsonvalue"
	"github.com/rungs/rungs/record"
)

// SessionLife is how long a session's state lasts from its last change.
const SessionLife = 7 * 24 * time.Hour

// Key returns a key under the prefix for its kind. It is a hash, keyed by the
// secret if there is one, so that an action's text never is a key. Keys are
// part of the stored format.
func Key(kind string, secret []byte, parts ...any) string {
	return kind + "/" + jsonvalue.Sum(secret, parts)
}

// An Action is an action as it is stored. It is not held to the limits again,
// since one that was within them may be larger as JSON.
type Action record.Action
