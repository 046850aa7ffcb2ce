package record

import "github.com/rungs/rungs/internal/jsonvalue"

// Digests identify an action without giving away its content. Each is
// "sha256:" or, under a key, "hmac-sha256:", and 64 hex digits.
type Digests struct {
	// Call covers what a tool receives: args, scope and resource.
	Call string
	// Action covers Call, the ids of the principal and of those it acts for,
	// the name, the playbook and cwd. It is equal for the same action.
	Action string
}

// Digest returns the digests of a normalised action, keyed unless key is empty.
func Digest(a *Action, key []byte) Digests {
	prefix := hashPrefix
	if len(key) > 0 {
		prefix = keyedPrefix
	}
	h := jsonvalue.NewHasher(key)
	defer h.Release()
	var room [2 * (len(keyedPrefix) + 64)]byte

	h.List(3)
	h.Value(a.Args)
	h.Value(a.Scope)
	h.String(a.Resource)
	text := h.AppendSum(append(room[:0], prefix...))
	half := len(text)

	// The principals come last, so that no chain of them needs counting.
	h.Bytes(text)
	h.String(a.Name)
	h.String(a.Playbook)
	h.String(a.Cwd)
	for p := &a.Principal; p != nil; p = p.OnBehalfOf {
		h.String(p.ID)
	}
	both := string(h.AppendSum(append(text, prefix...)))
	return Digests{Call: both[:half], Action: both[half:]}
}

const (
	hashPrefix  = "sha256:"
	keyedPrefix = "hmac-sha256:"
)
