package record

import "github.com/rungs/rungs/internal/jsonvalue"

// Digests identify an action without giving away its content. Each is
// "sha256:" or, under a key, "hmac-sha256:", and 64 hex digits.
type Digests struct {
	// Call covers what a tool receives: args, scope and resource.
	Call string
	// Action also covers the ids of the principal and of those it acts for,
	// the name, the playbook and cwd. It is equal for the same action.
	Action string
}

// Digest returns the digests of a normalised action, keyed unless key is empty.
func Digest(a *Action, key []byte) Digests {
	h := hashCall(a, key)
	defer h.Release()
	var room [2 * longestDigest]byte
	text := appendDigest(room[:0], h, key)
	half := len(text)
	hashRest(h, a)
	both := string(appendDigest(text, h, key))
	return Digests{Call: both[:half], Action: both[half:]}
}

// ActionDigest returns Digest(a, key).Action, at less cost.
func ActionDigest(a *Action, key []byte) string {
	h := hashCall(a, key)
	defer h.Release()
	hashRest(h, a)
	var room [longestDigest]byte
	return string(appendDigest(room[:0], h, key))
}

func hashCall(a *Action, key []byte) *jsonvalue.Hasher {
	h := jsonvalue.NewHasher(key)
	h.List(3)
	h.Value(a.Args)
	h.Value(a.Scope)
	h.String(a.Resource)
	return h
}

// hashRest goes on from the call, so that the arguments are read only once. The
// principals come last, so that no chain of them needs counting.
func hashRest(h *jsonvalue.Hasher, a *Action) {
	h.String(a.Name)
	h.String(a.Playbook)
	h.String(a.Cwd)
	for p := &a.Principal; p != nil; p = p.OnBehalfOf {
		h.String(p.ID)
	}
}

func appendDigest(dst []byte, h *jsonvalue.Hasher, key []byte) []byte {
	if len(key) > 0 {
		return h.AppendSum(append(dst, keyedPrefix...))
	}
	return h.AppendSum(append(dst, hashPrefix...))
}

const (
	hashPrefix    = "sha256:"
	keyedPrefix   = "hmac-sha256:"
	longestDigest = len(keyedPrefix) + 64
)
