package record

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"golang.org/x/mod/sumdb/tlog"
)

// A Hash is a SHA-256 sum. In JSON it is a base64 string.
type Hash = tlog.Hash

// A Leaf is what a log keeps of an entry, also once the entry has been swept.
// It holds the time, so that an auditor can tell that a swept entry was old.
type Leaf struct {
	// Micros is the entry's time, in microseconds since 1970.
	Micros int64 `json:"micros"`
	// Digest is the SHA-256 of the entry as it is stored.
	Digest Hash `json:"digest"`
}

// NewLeaf returns the leaf of an entry's exact text.
func NewLeaf(at time.Time, entry Sealed) Leaf {
	return Leaf{at.UnixMicro(), sha256.Sum256([]byte(entry))}
}

// Hash returns the RFC 6962 hash of a leaf whose data is Micros, as eight
// big-endian bytes, and then Digest.
func (l Leaf) Hash() Hash {
	return tlog.RecordHash(append(binary.BigEndian.AppendUint64(nil, uint64(l.Micros)), l.Digest[:]...))
}

// A Proof shows that an entry is in a tree, or that one tree extends another.
type Proof struct {
	// Position is the entry's, or the size of the earlier tree.
	Position int64  `json:"position"`
	Hashes   []Hash `json:"hashes"`
}

// ErrProof means that a proof does not show what it was offered for.
var ErrProof = errors.New("the proof does not hold")

// VerifyInclusion checks that a trusted key signed c, and that the record or
// event is in its tree. The entry may have been indented or escaped anew.
func (v *Verifier) VerifyInclusion(c Checkpoint, entry Sealed, p Proof) error {
	if err := v.VerifyCheckpoint(c); err != nil {
		return err
	}
	stored, err := entry.AsStored()
	if err != nil {
		return err
	}
	var fields struct{ Time time.Time }
	if err := json.Unmarshal([]byte(stored), &fields); err != nil {
		return fmt.Errorf("%w: %w", ErrTampered, err)
	}
	if tlog.CheckRecord(p.Hashes, c.Size, c.Root, p.Position, NewLeaf(fields.Time, stored).Hash()) != nil {
		return fmt.Errorf("%w: the entry is not at position %d of the %d in the checkpoint", ErrProof, p.Position, c.Size)
	}
	return nil
}

// VerifyConsistency checks that trusted keys signed both checkpoints, and that
// the later one's log starts with all of the earlier one's, in the same order.
func (v *Verifier) VerifyConsistency(earlier, later Checkpoint, p Proof) error {
	if err := errors.Join(v.VerifyCheckpoint(earlier), v.VerifyCheckpoint(later)); err != nil {
		return err
	}
	if earlier.Namespace != later.Namespace {
		return fmt.Errorf("%w: the checkpoints are of the namespaces %q and %q", ErrProof, earlier.Namespace, later.Namespace)
	}
	if earlier.Size > 0 && tlog.CheckTree(p.Hashes, later.Size, later.Root, earlier.Size, earlier.Root) != nil {
		return fmt.Errorf("%w: the log of %d entries does not extend the log of %d", ErrProof, later.Size, earlier.Size)
	}
	return nil
}

// AsStored returns the text that Seal wrote, given that text or one that was
// indented, reordered or escaped anew. It does not check the hash.
func (s Sealed) AsStored() (Sealed, error) {
	text, err := canonicalForm([]byte(s))
	var fields map[string]json.RawMessage
	if err == nil {
		err = json.Unmarshal(text, &fields)
	}
	var tail []byte
	for _, key := range []string{hashKey, signatureKey} {
		if value, found := fields[key]; found {
			tail = fmt.Appendf(tail, ",%q:%s", key, value)
			delete(fields, key)
		}
	}
	if err == nil {
		text, err = json.Marshal(fields)
	}
	if err == nil {
		text, err = canonicalForm(text)
	}
	if err != nil {
		return "", fmt.Errorf("%w: %w", ErrTampered, err)
	}
	return Sealed(text[:len(text)-1]) + Sealed(tail) + "}", nil
}
