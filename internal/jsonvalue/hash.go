package jsonvalue

import (
	"bytes"
	"crypto/hmac"
	"crypto/sha256"
	"crypto/subtle"
	"encoding/json"
	"fmt"
	"hash"
	"strconv"
	"sync"
	"time"
)

// Sum returns 32 hex digits that identify a JSON value, under a key if there is
// one. It also takes []string, map[string]string and time.Time, at any depth.
func Sum(key []byte, v any) string {
	h := NewHasher(key)
	defer h.Release()
	h.Value(v)
	var room [2 * sha256.Size]byte
	return string(h.AppendSum(room[:0])[:32])
}

// A Hasher computes the SHA-256 or HMAC-SHA-256 of JSON values in one pass.
// Equal values give equal sums, and no others do.
//
// What it hashes gives lengths in place of quotes, so that no text is escaped:
// n, t and f; d, a number and a semicolon; s5:hello; l2: and two items; m2: and
// two keys, in byte order, each followed by its value.
type Hasher struct {
	hash, plain, keyed hash.Hash
	key                []byte // of keyed
	pending            []byte
}

const hashChunk = 8 << 10

var hashers = sync.Pool{New: func() any {
	return &Hasher{plain: sha256.New(), pending: make([]byte, 0, 2*hashChunk)}
}}

// NewHasher returns a Hasher, keyed unless key is empty. Release it after use.
func NewHasher(key []byte) *Hasher {
	h := hashers.Get().(*Hasher)
	h.hash = h.plain
	if len(key) > 0 {
		if subtle.ConstantTimeCompare(key, h.key) != 1 {
			h.key = bytes.Clone(key)
			h.keyed = hmac.New(sha256.New, h.key)
		}
		h.hash = h.keyed
	}
	h.hash.Reset()
	h.pending = h.pending[:0]
	return h
}

// Release lets h be used again by another caller.
func (h *Hasher) Release() {
	if cap(h.pending) <= 2*hashChunk {
		hashers.Put(h)
	}
}

// AppendSum appends the sum of all that was added so far, as 64 hex digits.
func (h *Hasher) AppendSum(dst []byte) []byte {
	h.flush()
	return AppendHex(dst, h.hash.Sum(h.pending))
}

func (h *Hasher) flush() {
	h.hash.Write(h.pending)
	h.pending = h.pending[:0]
}

func (h *Hasher) begin(tag byte, length int) { h.pending = appendHeader(h.pending, tag, length) }

func appendHeader(dst []byte, tag byte, length int) []byte {
	switch { // most are short, and strconv would cost more than the hashing
	case length < 10:
		return append(dst, tag, '0'+byte(length), ':')
	case length < 100:
		return append(dst, tag, '0'+byte(length/10), '0'+byte(length%10), ':')
	}
	return append(strconv.AppendInt(append(dst, tag), int64(length), 10), ':')
}

// List starts a list whose items are the next n values.
func (h *Hasher) List(n int) { h.begin('l', n) }

// String adds a string.
func (h *Hasher) String(s string) {
	h.begin('s', len(s))
	for len(h.pending)+len(s) > hashChunk {
		n := max(0, hashChunk-len(h.pending))
		h.pending, s = append(h.pending, s[:n]...), s[n:]
		h.flush()
	}
	h.pending = append(h.pending, s...)
}

// Value adds a value.
func (h *Hasher) Value(v any) {
	if len(h.pending) > hashChunk {
		h.flush()
	}
	switch t := v.(type) {
	case string:
		h.String(t)
	case nil:
		h.pending = append(h.pending, 'n')
	case bool:
		h.pending = append(h.pending, strconv.FormatBool(t)[0])
	case json.Number, float64, float32, int, int64, int32, int16, int8, uint, uint64, uint32, uint16, uint8:
		h.pending = append(AppendNumber(append(h.pending, 'd'), v), ';')
	case map[string]any:
		hashMap(h, t, (*Hasher).Value)
	case map[string]string:
		hashMap(h, t, (*Hasher).String)
	case []any:
		hashList(h, t, (*Hasher).Value)
	case []string:
		hashList(h, t, (*Hasher).String)
	case time.Time:
		h.String(t.UTC().Format(time.RFC3339Nano))
	default:
		normal, err := Normalize(v)
		if err != nil {
			h.pending = fmt.Appendf(h.pending, "?%T;", v) // equal to no JSON value
			return
		}
		h.Value(normal)
	}
}

func hashList[V any](h *Hasher, list []V, add func(*Hasher, V)) {
	h.List(len(list))
	for _, item := range list {
		add(h, item)
	}
}

func hashMap[V any](h *Hasher, m map[string]V, add func(*Hasher, V)) {
	var room [8]Member[V]
	h.begin('m', len(m))
	for _, member := range Members(room[:], m) {
		h.String(member.Key)
		add(h, member.Value)
	}
}
