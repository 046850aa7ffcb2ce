// Package paging gives the stores one order for their journals, and one form
// of cursor.
package paging

import (
	"cmp"
	"encoding/base64"
	"encoding/binary"
)

// A Position is an entry's place in a journal.
type Position struct {
	// Micros is the entry's time, in microseconds since 1970.
	Micros int64
	// Seq grows with each commit.
	Seq int64
}

// Compare orders positions, oldest first.
func (p Position) Compare(q Position) int {
	return cmp.Or(cmp.Compare(p.Micros, q.Micros), cmp.Compare(p.Seq, q.Seq))
}

// Cursor returns p as text that is safe in a URL.
func (p Position) Cursor() string {
	b := binary.BigEndian.AppendUint64(nil, uint64(p.Micros))
	return base64.RawURLEncoding.EncodeToString(binary.BigEndian.AppendUint64(b, uint64(p.Seq)))
}

// Parse is the inverse of [Position.Cursor].
func Parse(cursor string) (p Position, ok bool) {
	b, err := base64.RawURLEncoding.Strict().DecodeString(cursor)
	if err != nil || len(b) != 16 {
		return Position{}, false
	}
	p = Position{int64(binary.BigEndian.Uint64(b)), int64(binary.BigEndian.Uint64(b[8:]))}
	return p, p.Seq > 0
}
