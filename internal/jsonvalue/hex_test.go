package jsonvalue

import (
	"encoding/hex"
	"testing"
)

func TestAppendHexAgreesWithTheStandardLibrary(t *testing.T) {
	for first := range 256 {
		src := []byte{byte(first), byte(first + 1), byte(255 - first), byte(first * 7), 0, 0x9a, 0xa9, 0xff}
		if got, want := string(AppendHex([]byte("x"), src)), "x"+hex.EncodeToString(src); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
