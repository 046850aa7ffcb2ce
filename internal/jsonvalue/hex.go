package jsonvalue

import "encoding/binary"

// AppendHex is hex.AppendEncode for whole words of four bytes. It is several
// times as fast, and each decision writes two digests and an id.
func AppendHex(dst, src []byte) []byte {
	const ones = 0x0101010101010101
	for ; len(src) > 0; src = src[4:] {
		// Each half of a byte moves to a byte of its own, and then becomes its digit.
		w := uint64(binary.BigEndian.Uint32(src))
		w = (w | w<<16) & 0x0000ffff0000ffff
		w = (w | w<<8) & 0x00ff00ff00ff00ff
		w = (w | w<<4) & (0x0f * ones)
		letters := (w + 6*ones) >> 4 & ones
		dst = binary.BigEndian.AppendUint64(dst, w+'0'*ones+letters*('a'-'0'-10))
	}
	return dst
}
