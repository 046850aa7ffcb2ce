package state

import (
	"encoding/binary"
	"math/rand/v2"
	"time"

	"github.com/rungs/rungs/internal/jsonvalue"
)

// NewID returns the prefix and 32 hex digits: 48 bits of time, which keep a
// database's index compact, and 80 random bits. An id is not a secret.
func NewID(prefix string, now time.Time) string { return string(AppendID(nil, prefix, now)) }

// AppendID appends a new id.
func AppendID(dst []byte, prefix string, now time.Time) []byte {
	var bits [16]byte
	binary.BigEndian.PutUint64(bits[:8], uint64(now.UnixMilli())<<16|uint64(rand.Uint32()>>16))
	binary.BigEndian.PutUint64(bits[8:], rand.Uint64())
	return jsonvalue.AppendHex(append(dst, prefix...), bits[:])
}
