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
func NewID(namespace string, now time.Time, ticketless bool) string {
	var room [40]byte
	id := state.AppendID(room[:0], idPrefix, now)
	if ticketless {
		id = appendCheck(id[:len(id)-checkDigits], namespace)
	}
	return string(id)
}

func appendCheck(id []byte, namespace string) []byte {
	sum := crc(crc(0, namespace), id)
	return hex.AppendEncode(id, []byte{byte(sum >> 16), byte(sum >> 8), byte(sum)})
}

// crc is crc32.Update, which would move the text to the heap.
func crc[T string | []byte](sum uint32, text T) uint32 {
	for i := range len(text) {
		sum = crc32.IEEETable[byte(sum)^text[i]] ^ sum>>8
	}
	return sum
}

// Ticketless returns the time of a decision whose id has the check value.
func Ticketless(namespace, id string) (time.Time, bool) {
	if len(id) != len(idPrefix)+32 || string(appendCheck([]byte(id[:len(id)-checkDigits]), namespace)) != id {
		return time.Time{}, false
	}
	millis, err := strconv.ParseInt(id[len(idPrefix):][:12], 16, 64)
	return time.UnixMilli(millis), err == nil
}
