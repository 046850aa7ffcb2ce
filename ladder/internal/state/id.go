package state

import (
	"encoding/binary"
	"math/rand/v2"
	"time"

	"github.com/rungs/rungs/internal/jsonvalue"
)

// NewID returns the prefix and 32 hex digits: 48 bits of milliseconds, 10 of
// microseconds and 70 random bits. Ids therefore sort by time, which keeps a
// database's index compact. An id is not a secret.
func NewID(prefix string, now time.Time) string { return string(AppendID(nil, prefix, now)) }

// AppendID appends a new id.
func AppendID(dst []byte, prefix string, now time.Time) []byte {
	var bits [16]byte
	binary.BigEndian.PutUint64(bits[:8], uint64(now.UnixMilli())<<16|uint64(now.Nanosecond()/1e3%1e3)<<6|rand.Uint64N(64))
	binary.BigEndian.PutUint64(bits[8:], rand.Uint64())
	return jsonvalue.AppendHex(append(dst, prefix...), bits[:])
}
