package tickets

import (
	"encoding/hex"
	"hash/crc32"
	"strconv"
	"time"

	"github.com/rungs/rungs/ladder/internal/state"
)

const (
	idPrefix    = "cns-"
	checkDigits = 6
)

// NewID returns the id of a decision. That of one which lets an action through
// with no ticket ends in a check value. It can then be reported after a store
// in memory has dropped its record, and costs no room until it is.
func NewID(now time.Time, ticketless bool) string {
	var room [40]byte
	id := state.AppendID(room[:0], idPrefix, now)
	if ticketless {
		id = appendCheck(id[:len(id)-checkDigits])
	}
	return string(id)
}

func appendCheck(id []byte) []byte {
	var sum uint32
	for _, b := range id { // crc32.Checksum would move the id to the heap
		sum = crc32.IEEETable[byte(sum)^b] ^ sum>>8
	}
	return hex.AppendEncode(id, []byte{byte(sum >> 16), byte(sum >> 8), byte(sum)})
}

// Ticketless returns the time of a decision whose id has the check value.
func Ticketless(id string) (time.Time, bool) {
	if len(id) != len(idPrefix)+32 || string(appendCheck([]byte(id[:len(id)-checkDigits]))) != id {
		return time.Time{}, false
	}
	millis, err := strconv.ParseInt(id[len(idPrefix):][:12], 16, 64)
	return time.UnixMilli(millis), err == nil
}
